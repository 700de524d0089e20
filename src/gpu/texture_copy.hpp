// Moves a texture's first mip between the GPU and tightly packed rows in memory.
#pragma once

#include <cstddef>
#include <span>

#include "gpu/context.hpp"

namespace tessera::gpu {

/// Leaves the texture in COPY_DEST.
void uploadTexture(Context& context, Resource& texture, std::span<const std::byte> texels);

class TextureReadback {
 public:
  /// Records a copy of the texture, which it leaves in COPY_SOURCE. The GPU must have run it before read()
  /// is called, and before this is destroyed.
  void record(Context& context, Resource& texture);
  void read(std::span<std::byte> texels) const;

 private:
  Resource buffer_;
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout_{};
};

}  // namespace tessera::gpu
