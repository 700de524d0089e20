// Refuses frames that would keep the GPU busy until the system resets it as hung.
// `meteredSide` is 0, or the longer side of the picture that this frame meters: that picture is judged
// instead, so that its refusal does not wait for the metering.
#pragma once

#include <tessera/renderer.hpp>

#include "render/frame_view.hpp"
#include "render/gpu_lights.hpp"
#include "render/lighting/light_load.hpp"

namespace tessera::render {

/// Throws Error if too many triangles are in view. `trianglesInScene` counts those of every object.
void refuseEndlessTriangles(const Scene& scene, std::uint64_t trianglesInScene, const FrameView& view,
                            Occlusion occlusion);

/// How many times these boxes in eye space cover the picture, closely enough to compare with `about`.
double layersOf(std::span<const Box> boxes, const FrameView& view, double about);

/// Throws Error if too many transparent objects lie behind one another. Their boxes are in eye space.
void refuseEndlessBlending(std::span<const Box> transparent, const std::optional<LightLoad>& load,
                           const FrameView& view, std::uint32_t meteredSide);

/// Throws Error if shading would evaluate too many lights, or trace too many rays. `lights` must be up to date with
/// `scene`. A frame has a `load` if it has shadows.
void refuseEndlessShading(const Scene& scene, const GpuLights& lights, const std::optional<LightLoad>& load,
                          const FrameView& view, const RenderSettings& settings, std::uint32_t meteredSide);

}  // namespace tessera::render
