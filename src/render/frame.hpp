// One frame, from the scene to the finished image: the stages, and all that they keep on the GPU.
#pragma once

#include <tessera/renderer.hpp>

#include "render/finish/finish.hpp"
#include "render/finish/meter.hpp"
#include "render/inspect/inspector.hpp"
#include "render/transparency/transparent_objects.hpp"
#include "render/visibility/visibility.hpp"
#include "render/watchdog/watchdog.hpp"

namespace tessera::render {

enum class Output {
  display,   ///< Eight bits of sRGB.
  radiance,  ///< Floats, from a colour buffer of floats.
  metering,  ///< Floats, from meterProgram and a colour buffer of half floats.
};

/// Whether the colour buffer must be of 32-bit floats.
bool needsFloats(const RenderSettings& settings, Output output);

class Frame {
 public:
  Frame(const Device& device, const RendererOptions& options);

  /// The CPU's work that the watchdog needs. It records nothing, and the frame may then be given up.
  Workload plan(const Scene& scene, const Camera& camera, const RenderSettings& settings);
  /// Follows plan(), and leaves the picture in image(). `exposure` multiplies radiance. After an exception, the states
  /// that it tracks are wrong: discard it.
  void record(ID3D12GraphicsCommandList* list, const FrameClock& clock, const Workload& work, Output output,
              float exposure);

  gpu::Context& context() { return context_; }
  gpu::Resource& image() { return targets_.image; }

  /// Fills in what is known once the frame is recorded.
  void reportRecorded(FrameStatistics& statistics) const;
  /// Fills in what the GPU measured, for a frame that has completed and is one of the last three.
  void reportCompleted(FrameStatistics& statistics) const;

 private:
  void update(const Recording& frame, Output output);

  Heaps heaps_;
  gpu::Context context_;
  gpu::Timer timer_;
  Targets targets_;
  GpuScene scene_;
  TransparentObjects transparent_;
  TransparentLayers layers_;
  Visibility visibility_;
  FrameLighting lighting_;
  EnvironmentLight environment_;
  Shading shading_;
  Finish finish_;
  FrameMeter meter_;
  Inspector inspector_;
};

}  // namespace tessera::render
