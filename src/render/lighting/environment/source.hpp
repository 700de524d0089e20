// Which environment a frame has, and how bright it is.
#pragma once

#include <tessera/renderer.hpp>

namespace tessera::render {

/// Never Environment::automatic. Throws Error for a missing or malformed image.
Environment environmentOf(const Scene& scene, const RenderSettings& settings);

/// In nits. The defaults are the studio's.
struct Brightness {
  float peak = 16.0F;  ///< Of any channel, where it is finite.
  float white = 1.0F;  ///< The luminance of a matt white surface on the lit side.
};

/// Reads all of an equirectangular image.
Brightness brightnessOf(const HdrImage& image);

}  // namespace tessera::render
