// What a custom material compiles to: the pixel shaders that stand in for Tessera's own.
#pragma once

#include <array>
#include <cstdint>
#include <tessera/material_shader.hpp>
#include <vector>

namespace tessera {

struct MaterialShader {
  std::vector<std::uint8_t> alphaTest;
  /// By whether it is transparent, and then by whether it has shadows.
  std::array<std::array<std::vector<std::uint8_t>, 2>, 2> shading;
};

}  // namespace tessera
