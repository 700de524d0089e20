// One frame, from the scene to the finished image: the passes, and all that they keep on the GPU.
#pragma once

#include <tessera/light_culler.hpp>
#include <tessera/renderer.hpp>

#include "gpu/timer.hpp"
#include "render/clears.hpp"
#include "render/environment/environment_light.hpp"
#include "render/finish.hpp"
#include "render/inspector.hpp"
#include "render/lighting/shadows.hpp"
#include "render/shading/scene_passes.hpp"

namespace tessera::render {

enum class Output {
  display,   ///< Eight bits of sRGB.
  radiance,  ///< Floats, from a colour buffer of floats.
  metering,  ///< Floats, from a colour buffer of half floats.
};

struct FrameRequest {
  const Scene& scene;
  const Camera& camera;
  const RenderSettings& settings;
  Output output = Output::display;
  float exposure = 1.0F;  ///< Multiplies radiance.
  /// The longer side of the picture that is metered, which is judged in its place.
  std::uint32_t meteredSide = 0;
};

class Frame {
 public:
  Frame(const Device& device, const RendererOptions& options);

  /// Leaves the picture in image(). After an exception, the states that it tracks are wrong: discard it.
  void record(ID3D12GraphicsCommandList* list, const FrameClock& clock, const FrameRequest& request);

  gpu::Context& context() { return context_; }
  gpu::Resource& image() { return targets_.image; }

  /// Fills in what is known once the frame is recorded.
  void reportRecorded(FrameStatistics& statistics) const;
  /// Fills in what the GPU measured, for a frame that has completed and is one of the last three.
  void reportCompleted(FrameStatistics& statistics) const;

 private:
  void update(const FrameRequest& request, const FrameView& view, const FrameView& culling);
  void drawDepth(DrawSet set, std::string_view name);
  void redrawDepth(const FrameRequest& request, const FrameView& view);
  LightLists listLights(const FrameView& view, const FrameView& culling, const RenderSettings& settings);
  LightGrid cullLights(const FrameView& view, const FrameView& culling, const RenderSettings& settings,
                       const HiddenLights& hidden);
  void shade(const LightLists& lights, const FrameRequest& request, const FrameView& view);

  Heaps heaps_;
  gpu::Context context_;
  gpu::Timer timer_;
  Targets targets_;
  Clears clears_;
  GpuScene scene_;
  Visibility visibility_;
  LightCuller lightCuller_;
  EnvironmentLight environment_;
  ScenePasses passes_;
  Shadows shadows_;
  Finish finish_;
  Inspector inspector_;
};

}  // namespace tessera::render
