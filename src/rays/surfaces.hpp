// The casters' surfaces and textures, and their copies on the GPU.
#pragma once

#include <tessera/casters.hpp>
#include <vector>

#include "gpu/mirror.hpp"
#include "gpu/range_allocator.hpp"
#include "tessera/rays/caster_layout.h"

namespace tessera::rays {

class Surfaces {
 public:
  /// No bytes remove the texture.
  void setTexture(std::uint32_t id, std::uint32_t width, std::uint32_t height, std::span<const std::uint8_t> bytes);
  void set(std::uint32_t id, const CasterSurface& surface);
  /// Makes sure that there is a surface with this id.
  void reach(std::uint32_t id);

  /// tesseraSurfaceSolid and so on.
  [[nodiscard]] std::uint32_t flags(std::uint32_t id) const;

  /// Whether any may let a part of the light through.
  [[nodiscard]] bool anyTints() const { return tinting_ != 0; }

  void upload(gpu::Context& context);

  gpu::Mirror records{"the casters' surfaces"};
  gpu::Resource texels;

 private:
  using Record = std::array<hlsl::uint4, hlsl::tesseraSurfaceRows>;

  struct Texture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t users = 0;
    gpu::Range rows;
    std::vector<std::uint8_t> unwritten;  // in blocks
  };

  [[nodiscard]] Record pack(const CasterSurface& surface) const;

  std::vector<Texture> textures_;
  gpu::RangeAllocator rows_;
  std::vector<CasterSurface> surfaces_;
  std::vector<std::uint32_t> editedTextures_, editedSurfaces_;
  std::uint32_t tinting_ = 0;
};

}  // namespace tessera::rays
