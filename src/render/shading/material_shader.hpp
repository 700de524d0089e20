// What a custom material compiles to: the pixel shaders that stand in for Tessera's own.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <tessera/material_shader.hpp>
#include <vector>

namespace tessera {

/// What a material shader does about shadows.
enum class ShadowCode : std::uint8_t {
  none,
  reads,   ///< What the tracer found.
  traces,  ///< The same, and it traces the rays that found no room there. It is several times slower.
};

struct MaterialShader {
  /// Compiles a variant the first time that it is wanted. Any thread may call it.
  [[nodiscard]] std::span<const std::uint8_t> shading(bool transparent, ShadowCode shadows) const;

  struct Variant {
    std::mutex compiling;
    std::vector<std::uint8_t> code;
  };

  std::vector<std::uint8_t> alphaTest;
  std::function<std::vector<std::uint8_t>(bool, ShadowCode)> compileShading;
  mutable std::array<Variant, 6> variants;
};

}  // namespace tessera
