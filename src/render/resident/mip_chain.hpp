// The barriers for compute shaders that make each mip of a texture from those before it.
#pragma once

#include "gpu/context.hpp"

namespace tessera::render {

/// Calls `write(mip)` for each in turn, with that mip writable and the larger ones readable. It must bind the
/// texture by its pointer, untracked. The texture ends in gpu::shaderRead.
template <class Write>
void writeMips(gpu::Context& context, gpu::Resource& texture, Write write) {
  constexpr auto writable = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
  const D3D12_RESOURCE_DESC desc = texture.get()->GetDesc();
  context.transition(texture, writable);
  for (std::uint32_t mip = 0; mip < desc.MipLevels; ++mip) {
    write(mip);
    for (std::uint32_t layer = 0; layer < desc.DepthOrArraySize; ++layer) {
      context.transition(texture.get(), writable, gpu::shaderRead, mip + layer * desc.MipLevels);
    }
  }
  texture.state = gpu::shaderRead;
  context.list();
}

}  // namespace tessera::render
