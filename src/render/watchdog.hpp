// Refuses frames that would keep the GPU busy until the system resets it as hung.
// `meteredSide` is 0, or the longer side of the picture that this frame meters: that picture is judged
// instead, so that its refusal does not wait for the metering.
#pragma once

#include <tessera/renderer.hpp>

#include "render/frame_view.hpp"
#include "render/gpu_lights.hpp"

namespace tessera::render {

/// A GPU takes seconds to draw this many, and the CPU driver many minutes.
inline constexpr std::uint64_t mostTrianglesDrawn = 4'000'000'000;

/// Throws Error if too many triangles are in view. `trianglesInScene` counts those of every object.
void refuseEndlessTriangles(const Scene& scene, std::uint64_t trianglesInScene, const FrameView& view,
                            Occlusion occlusion);

/// Throws Error if too many transparent objects lie behind one another. Their boxes are in eye space.
void refuseEndlessBlending(std::span<const Box> transparent, const FrameView& view, std::uint32_t meteredSide);

/// Throws Error if shading would evaluate too many lights. `lights` must be up to date with `scene`.
void refuseEndlessShading(const Scene& scene, const GpuLights& lights, const FrameView& view,
                          const RenderSettings& settings, std::uint32_t meteredSide);

}  // namespace tessera::render
