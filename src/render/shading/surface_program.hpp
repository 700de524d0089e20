// The pixel shaders that colour the scene's surfaces: for the lit picture, for a meter, or for a diagnostic view.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/pipeline.hpp"
#include "render/shading/material_shader.hpp"

namespace tessera::render {

/// See scene_bindings.hlsli.
struct ShaderVariant {
  std::uint32_t tier;
  bool transparent;
  bool ambient;
  ShadowCode shadows;
  gpu::Bytecode code;
};

/// What a program does about the rays that found no room in the tracer's pools.
enum class LeftRays {
  ignores,
  traces,          ///< With ShadowCode::traces, unless the CPU knows that there are none.
  tracesIfAnyAre,  ///< The GPU chooses between the variants. That is faster, but both must be compiled.
};

struct SurfaceProgram {
  const char* file;                         ///< Under src/render. Custom materials are compiled with it.
  std::span<const ShaderVariant> variants;  ///< The cheapest first. A draw takes the first that can do all it needs.
  LeftRays leftRays;
  bool showsTheNearest = false;  ///< Of the transparent surfaces, as if it were opaque.
};

/// shade.hlsl
extern const SurfaceProgram litProgram;

/// Draws objects in one colour, whatever their materials.
struct Overlay {
  gpu::Bytecode pixelShader;
  bool throughWalls;  ///< Blended over all that they cover. Otherwise in place of what shows of them.
};

}  // namespace tessera::render
