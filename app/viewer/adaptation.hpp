// Exposure that follows the view, as an eye does.
//
// Renderer::meterExposure knows best, but it waits for the GPU, so it is asked only when the view has come to rest.
// In between, the exposure follows how much brighter or darker the frames have become since.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace tessera::viewer {

class Adaptation {
 public:
  void metered(float ev100) {
    meteredEv100_ = wantedEv100_ = ev100;
    meteredNits_.reset();
  }

  void saw(float nits) {
    if (!meteredNits_) meteredNits_ = nits;
    const float stops = std::log2(nits / *meteredNits_);
    wantedEv100_ = meteredEv100_ + stops - std::clamp(stops, -surfaceStops, surfaceStops);
  }

  /// Where the exposure has come to after this time, in hundredths, as it is printed.
  float step(float ev100, double seconds) {
    const float stops = std::clamp(wantedEv100_, -64.0F, 64.0F) - ev100;
    moving_ = std::abs(stops) > (moving_ ? 0.005F : startStops);
    if (!moving_) return ev100;
    const double hundredths = std::max(std::round(100.0 * std::abs(stops) * -std::expm1(-seconds / lagSeconds)), 1.0);
    return static_cast<float>(std::round(100.0 * ev100 + std::copysign(hundredths, stops))) / 100.0F;
  }

  [[nodiscard]] bool moving() const { return moving_; }

 private:
  static constexpr double lagSeconds = 0.3;
  static constexpr float startStops = 0.25F;   // less is left alone, so that it does not hunt
  static constexpr float surfaceStops = 1.0F;  // this much is put down to lighter or darker surfaces, not to the light

  float meteredEv100_ = 0.0F;
  std::optional<float> meteredNits_;
  float wantedEv100_ = 0.0F;
  bool moving_ = false;
};

}  // namespace tessera::viewer
