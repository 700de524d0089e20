// Why a picture may have come out black.
#pragma once

#include <string>
#include <tessera/renderer.hpp>

namespace tessera::app {

/// Whether no pixel has any colour, or under a transparent background any alpha.
template <class Channel>
bool isBlank(const Pixels<Channel>& image, bool keepsAlpha) {
  for (std::size_t i = 0; i < image.rgba.size(); ++i) {
    if (image.rgba[i] != 0 && (i % 4 != 3 || keepsAlpha)) return false;
  }
  return true;
}

/// The likeliest cause, and what to try.
std::string causeOfDarkness(const Scene& scene, const RenderSettings& settings, const FrameStatistics& frame,
                            bool exposureGiven);

}  // namespace tessera::app
