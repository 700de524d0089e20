// What a material does with an image, which decides how it is stored and how its mips are made.
#pragma once

#include <cstdint>
#include <tessera/material.hpp>
#include <vector>

namespace tessera::render {

struct TextureUse {
  enum class Kind : std::uint8_t {
    data,
    colour,   ///< sRGB.
    normals,  ///< Alpha is 1 less the standard deviation of the normals that a texel stands for.
    blended,  ///< sRGB colour times alpha, so that no filter takes in the colour of an empty texel.
    masked,   ///< The same. Below the first mip, alpha is the share of texels that reach the cutoff.
  };

  TextureUse() = default;
  TextureUse(const Material& material, TextureSlot slot);

  [[nodiscard]] bool isSrgb() const { return kind != Kind::data && kind != Kind::normals; }

  Kind kind = Kind::data;
  std::uint16_t cutoff = 0;  ///< The least byte of alpha that a mask keeps.

  friend auto operator<=>(const TextureUse&, const TextureUse&) = default;
};

/// The first mip as `use` wants it. Empty if the image will do as it is.
std::vector<std::uint8_t> firstMipOf(const Image& image, TextureUse use);

}  // namespace tessera::render
