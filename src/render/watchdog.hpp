// Refuses frames that would keep the GPU busy until the system resets it as hung.
#pragma once

#include <tessera/renderer.hpp>

#include "render/frame_view.hpp"
#include "render/gpu_lights.hpp"

namespace tessera::render {

/// Throws Error if shading would evaluate too many lights. `lights` must be up to date with `scene`.
/// `meteredSide` is 0, or the longer side of the picture that this frame meters: that picture is judged
/// instead, so that its refusal does not wait for the metering.
void refuseEndlessShading(const Scene& scene, const GpuLights& lights, const FrameView& view,
                          const RenderSettings& settings, std::uint32_t meteredSide);

}  // namespace tessera::render
