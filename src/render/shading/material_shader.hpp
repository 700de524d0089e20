// What a custom material compiles to: the pixel shaders that stand in for Tessera's own.
#pragma once

#include <cstdint>
#include <tessera/material_shader.hpp>
#include <vector>

namespace tessera {

struct MaterialShader {
  std::vector<std::uint8_t> alphaTest, opaque, transparent;
};

}  // namespace tessera
