// Photographic exposure, and metering.
#pragma once

#include <cmath>
#include <functional>
#include <tessera/image.hpp>

namespace tessera::render {

/// The factor that takes radiance to 1 where a sensor of ISO 100 saturates.
inline float exposureFactor(float ev100) {
  return 1.0F / (1.2F * std::exp2(ev100));
}

/// The EV100 that suits a picture. `render` gives it at a trial EV100, exposed, in the range of half floats,
/// with an alpha of 0 where it should not count.
float meter(const std::function<HdrImage(float ev100)>& render);

}  // namespace tessera::render
