// Photographic exposure, and metering.
#pragma once

#include <cmath>
#include <functional>
#include <tessera/renderer.hpp>

namespace tessera::render {

/// The factor that takes radiance to 1 where a sensor of ISO 100 saturates.
inline float exposureFactor(float ev100) {
  return 1.0F / (1.2F * std::exp2(ev100));
}

/// Gives a picture at a trial EV100, in the range of half floats. Red is its exposed luminance and green the
/// surface's albedo, both times an alpha that is 0 where a pixel should not count.
using TrialRender = std::function<HdrImage(float ev100)>;

/// The EV100 that suits a picture.
float meter(const Scene& scene, const RenderSettings& settings, const TrialRender& render);

}  // namespace tessera::render
