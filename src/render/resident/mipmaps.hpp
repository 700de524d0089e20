// Fills a texture's smaller mips from its first.
#pragma once

#include <map>

#include "gpu/context.hpp"
#include "render/resident/texture_use.hpp"

namespace tessera::render {

std::uint16_t fullMipCount(std::uint32_t width, std::uint32_t height);

/// It draws rather than dispatches, since only a render target can be written as sRGB.
class Mipmapper {
 public:
  explicit Mipmapper(ID3D12Device* device);

  /// `texture` allows render targets, and ends in gpu::shaderRead. `views` is room for a shader-visible
  /// descriptor for each mip, which must stay as it is until the frame completes.
  /// Overwrites the graphics state of the list.
  void generate(gpu::Context& context, gpu::Resource& texture, TextureUse use, const gpu::DescriptorHeap& heap,
                std::uint32_t views);

 private:
  ID3D12PipelineState* pipeline(ID3D12Device* device, DXGI_FORMAT format);

  Ref<ID3D12RootSignature> root_;
  gpu::DescriptorHeap target_;
  std::map<DXGI_FORMAT, Ref<ID3D12PipelineState>> pipelines_;
};

}  // namespace tessera::render
