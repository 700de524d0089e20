#include "gpu/binding.hpp"

#include <algorithm>

namespace tessera::gpu {
namespace {

UINT elementCount(const ViewDesc& view) {
  // A buffer that was given room to grow may be longer than a view can be.
  const std::uint64_t rest = view.resource->GetDesc().Width / view.stride - view.first;
  return view.count != 0 ? view.count : static_cast<UINT>(std::min(rest, mostBufferElements));
}

// The format in which shaders read a texture; unknown for a depth format that is not typeless.
DXGI_FORMAT readableFormat(DXGI_FORMAT format) {
  switch (format) {
    case DXGI_FORMAT_R32_TYPELESS:
      return DXGI_FORMAT_R32_FLOAT;
    case DXGI_FORMAT_R16_TYPELESS:
      return DXGI_FORMAT_R16_UNORM;
    case DXGI_FORMAT_R24G8_TYPELESS:
      return DXGI_FORMAT_R24_UNORM_X8_TYPELESS;
    case DXGI_FORMAT_R32G8X24_TYPELESS:
      return DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS;
    case DXGI_FORMAT_D16_UNORM:
    case DXGI_FORMAT_D24_UNORM_S8_UINT:
    case DXGI_FORMAT_D32_FLOAT:
    case DXGI_FORMAT_D32_FLOAT_S8X24_UINT:
      return DXGI_FORMAT_UNKNOWN;
    default:
      return format;
  }
}

}  // namespace

Binding texture(Bindable texture, std::uint32_t firstMip, std::uint32_t mips) {
  if (texture.resource == nullptr) return {{nullptr, ViewDesc::Kind::texture, DXGI_FORMAT_R8G8B8A8_UNORM}};
  const D3D12_RESOURCE_DESC desc = texture.resource->GetDesc();
  const auto kind = desc.SampleDesc.Count > 1 ? ViewDesc::Kind::multisampled : ViewDesc::Kind::texture;
  return {{texture.resource, kind, readableFormat(desc.Format), 0, firstMip, mips}, texture.tracked};
}

Binding layers(Resource& texture) {
  Binding binding = gpu::texture(texture);
  binding.view.kind = ViewDesc::Kind::array;
  return binding;
}

void writeReadView(ID3D12Device* device, const ViewDesc& view, D3D12_CPU_DESCRIPTOR_HANDLE where) {
  D3D12_SHADER_RESOURCE_VIEW_DESC desc{.Format = view.format,
                                       .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  const UINT mips = view.count != 0 ? view.count : ~0U;
  switch (view.kind) {
    case ViewDesc::Kind::buffer:
      desc.ViewDimension = D3D12_SRV_DIMENSION_BUFFER;
      desc.Buffer = {view.first, elementCount(view)};
      break;
    case ViewDesc::Kind::texture:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D;
      desc.Texture2D = {view.first, mips};
      break;
    case ViewDesc::Kind::multisampled:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMS;
      break;
    case ViewDesc::Kind::cube:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBE;
      desc.TextureCube = {view.first, mips};
      break;
    case ViewDesc::Kind::array:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY;
      desc.Texture2DArray = {view.first, mips, 0, view.resource->GetDesc().DepthOrArraySize};
      break;
  }
  device->CreateShaderResourceView(view.resource, &desc, where);
}

void writeWriteView(ID3D12Device* device, const ViewDesc& view, D3D12_CPU_DESCRIPTOR_HANDLE where) {
  D3D12_UNORDERED_ACCESS_VIEW_DESC desc{.Format = view.format};
  if (view.kind == ViewDesc::Kind::buffer) {
    desc.ViewDimension = D3D12_UAV_DIMENSION_BUFFER;
    desc.Buffer = {view.first, elementCount(view)};
  } else if (view.kind == ViewDesc::Kind::texture) {
    desc.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2D;
    desc.Texture2D = {view.first};
  } else {
    desc.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2DARRAY;
    desc.Texture2DArray = {view.first, 0, view.resource->GetDesc().DepthOrArraySize};
  }
  device->CreateUnorderedAccessView(view.resource, nullptr, &desc, where);
}

}  // namespace tessera::gpu
