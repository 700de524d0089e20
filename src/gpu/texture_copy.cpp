#include "gpu/texture_copy.hpp"

#include <cstring>

namespace tessera::gpu {
namespace {

D3D12_PLACED_SUBRESOURCE_FOOTPRINT layoutOf(ID3D12Device* device, const Resource& texture) {
  const D3D12_RESOURCE_DESC desc = texture.get()->GetDesc();
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout{};
  device->GetCopyableFootprints(&desc, 0, 1, 0, &layout, nullptr, nullptr, nullptr);
  return layout;
}

std::uint64_t bytesOf(const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& layout) {
  return std::uint64_t{layout.Footprint.RowPitch} * layout.Footprint.Height;
}

D3D12_TEXTURE_COPY_LOCATION inBuffer(ID3D12Resource* buffer, const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& layout) {
  D3D12_TEXTURE_COPY_LOCATION location{buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
  location.PlacedFootprint = layout;
  return location;
}

}  // namespace

void uploadTexture(Context& context, Resource& texture, std::span<const std::byte> texels) {
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout = layoutOf(context.device(), texture);
  const Upload upload = context.allocate(bytesOf(layout));
  const std::size_t rowBytes = texels.size() / layout.Footprint.Height;
  for (std::size_t row = 0; row < layout.Footprint.Height; ++row) {
    std::memcpy(&upload.bytes[row * layout.Footprint.RowPitch], &texels[row * rowBytes], rowBytes);
  }
  layout.Offset = upload.offset;
  const D3D12_TEXTURE_COPY_LOCATION from = inBuffer(upload.buffer, layout);
  const D3D12_TEXTURE_COPY_LOCATION to{texture.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  context.transition(texture, D3D12_RESOURCE_STATE_COPY_DEST);
  context.list()->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
}

void TextureReadback::record(Context& context, Resource& texture) {
  layout_ = layoutOf(context.device(), texture);
  if (buffer_.bytes() < bytesOf(layout_)) {
    buffer_ = createBuffer(context.device(), bytesOf(layout_), "the image's readback", D3D12_HEAP_TYPE_READBACK);
  }
  const D3D12_TEXTURE_COPY_LOCATION from{texture.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  const D3D12_TEXTURE_COPY_LOCATION to = inBuffer(buffer_.get(), layout_);
  context.transition(texture, D3D12_RESOURCE_STATE_COPY_SOURCE);
  context.list()->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
}

void TextureReadback::read(std::span<std::byte> texels) const {
  const std::span<const std::byte> rows = buffer_.map();
  const std::size_t rowBytes = texels.size() / layout_.Footprint.Height;
  for (std::size_t row = 0; row < layout_.Footprint.Height; ++row) {
    std::memcpy(&texels[row * rowBytes], &rows[row * layout_.Footprint.RowPitch], rowBytes);
  }
  const D3D12_RANGE nothingWritten{};
  buffer_.get()->Unmap(0, &nothingWritten);
}

}  // namespace tessera::gpu
