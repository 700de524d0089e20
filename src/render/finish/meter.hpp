// Photographic exposure, and all metering: from small trial pictures before a first frame, and from a sample of a
// finished frame for an exposure that adapts.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "gpu/readback.hpp"
#include "render/shading/shading.hpp"

namespace tessera::render {

/// The factor that takes radiance to 1 where a sensor of ISO 100 saturates.
inline float exposureFactor(float ev100) {
  return 1.0F / (1.2F * std::exp2(ev100));
}

/// meter.hlsl
extern const SurfaceProgram meterProgram;

/// Renders with meterProgram into half floats, and waits for the picture.
using TrialRender = std::function<HdrImage(const RenderSettings& trial, float ev100)>;

/// The EV100 that suits a picture. None if nothing in it is lit, and there is no environment.
std::optional<float> meterByTrials(const Scene& scene, const RenderSettings& settings, const TrialRender& render);

/// Answers Inspection::meter, frames later and without a stall.
class FrameMeter {
 public:
  FrameMeter();

  /// Once the picture is resolved, as it spoils the colour buffer. Records nothing unless the settings ask.
  void sample(const Recording& frame, const GpuScene& scene, Shading& shading, const Draws& opaque);
  /// For a frame that has completed.
  void report(FrameStatistics& statistics) const;

 private:
  std::array<std::optional<gpu::Kernel>, 2> kernels_;
  gpu::Resource luminances_;
  gpu::Readback readback_;
};

}  // namespace tessera::render
