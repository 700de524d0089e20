// What a custom material compiles to: the pixel shaders that stand in for Tessera's own.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <tessera/material_shader.hpp>
#include <tuple>
#include <vector>

namespace tessera {

/// What a material shader does about shadows.
enum class ShadowCode : std::uint8_t {
  none,
  reads,   ///< What the tracer found.
  traces,  ///< The same, and it traces the rays that found no room there. It is several times slower.
};

struct MaterialShader {
  /// Compiles a variant of a SurfaceProgram the first time that it is wanted. Any thread may call it.
  [[nodiscard]] std::span<const std::uint8_t> shading(const char* file, bool transparent, ShadowCode shadows) const;

  struct Variant {
    std::mutex compiling;
    std::vector<std::uint8_t> code;
  };

  std::vector<std::uint8_t> alphaTest;
  std::function<std::vector<std::uint8_t>(const char*, bool, ShadowCode)> compileShading;
  mutable std::mutex finding;
  mutable std::map<std::tuple<std::string_view, bool, ShadowCode>, Variant> variants;
};

}  // namespace tessera
