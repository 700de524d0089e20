#include "render/common/targets.hpp"

namespace tessera::render {
namespace {
constexpr UINT writableView = 0;
constexpr UINT readOnlyView = 1;
}  // namespace

Targets::Targets(ID3D12Device* device)
    : colourView_(device, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1), depthViews_(device, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 2) {}

void Targets::resize(gpu::Context& context, const TargetDesc& desc) {
  if (desc == desc_) return;
  desc_ = desc;
  ID3D12Device* device = context.device();
  const auto replace = [&](gpu::Resource& texture, DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags, UINT samples,
                           std::string_view name) {
    context.retire(std::move(texture));
    texture = gpu::createTexture(device, {desc.width, desc.height, format, flags, samples}, name);
  };
  replace(depth, DXGI_FORMAT_R32_TYPELESS, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, desc.samples, "the depth buffer");
  replace(colour, desc.colourFormat, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, desc.samples, "the colour buffer");
  replace(image, desc.imageFormat, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, 1, "the image");

  device->CreateRenderTargetView(colour.get(), nullptr, colourView_.cpu(0));
  D3D12_DEPTH_STENCIL_VIEW_DESC view{
      DXGI_FORMAT_D32_FLOAT, desc.samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS : D3D12_DSV_DIMENSION_TEXTURE2D};
  device->CreateDepthStencilView(depth.get(), &view, depthViews_.cpu(writableView));
  view.Flags = D3D12_DSV_FLAG_READ_ONLY_DEPTH;
  device->CreateDepthStencilView(depth.get(), &view, depthViews_.cpu(readOnlyView));
}

void Targets::clearDepth(gpu::Context& context) {
  context.transition(depth, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  context.list()->ClearDepthStencilView(depthViews_.cpu(writableView), D3D12_CLEAR_FLAG_DEPTH, 0.0F, 0, 0, nullptr);
}

void Targets::clearColour(gpu::Context& context) {
  constexpr std::array<float, 4> nothing{};
  context.transition(colour, D3D12_RESOURCE_STATE_RENDER_TARGET);
  context.list()->ClearRenderTargetView(colourView_.cpu(0), nothing.data(), 0, nullptr);
}

void Targets::bindDepthToWrite(gpu::Context& context) {
  context.transition(depth, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  bind(context, 0, writableView);
}

void Targets::bindDepthToTest(gpu::Context& context) {
  context.transition(depth, D3D12_RESOURCE_STATE_DEPTH_READ);
  bind(context, 0, readOnlyView);
}

void Targets::bindColour(gpu::Context& context) {
  context.transition(colour, D3D12_RESOURCE_STATE_RENDER_TARGET);
  context.transition(depth, D3D12_RESOURCE_STATE_DEPTH_READ);
  bind(context, 1, readOnlyView);
}

void Targets::bindColourAndDepth(gpu::Context& context) {
  context.transition(colour, D3D12_RESOURCE_STATE_RENDER_TARGET);
  context.transition(depth, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  bind(context, 1, writableView);
}

ID3D12Resource* Targets::readableDepth(gpu::Context& context) {
  // Never together with DEPTH_READ: vkd3d would give the image a layout that its shader views do not expect.
  context.transition(depth, gpu::computeRead);
  context.list();
  return depth.get();
}

D3D12_CPU_DESCRIPTOR_HANDLE Targets::readOnlyDepthView() const {
  return depthViews_.cpu(readOnlyView);
}

void Targets::bind(gpu::Context& context, UINT colourTargets, UINT depthView) {
  const D3D12_CPU_DESCRIPTOR_HANDLE colourHandle = colourView_.cpu(0);
  const D3D12_CPU_DESCRIPTOR_HANDLE depthHandle = depthViews_.cpu(depthView);
  context.list()->OMSetRenderTargets(colourTargets, colourTargets != 0 ? &colourHandle : nullptr, FALSE, &depthHandle);
  gpu::setViewport(context.list(), desc_.whole());
}

}  // namespace tessera::render
