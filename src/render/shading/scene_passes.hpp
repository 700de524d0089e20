// Draws sets of the scene's objects: into depth, or shaded.
#pragma once

#include <tessera/light_culler.hpp>

#include "render/shading/scene_pipelines.hpp"
#include "render/shading/shading_layout.h"
#include "render/visibility/visibility.hpp"

namespace tessera::render {

class ScenePasses {
 public:
  ScenePasses(gpu::Context& context, GpuScene& scene, Visibility& visibility, Targets& targets)
      : context_(context), scene_(scene), visibility_(visibility), targets_(targets), pipelines_(context.device()) {}

  /// Once a frame, after the GpuScene's update.
  void begin(const FrameView& view, const RenderSettings& settings, float exposure, bool metering);

  void drawDepth(DrawSet set);
  void shade(DrawSet set, const LightGrid& grid);
  void drawGhosts();

 private:
  void draw(ScenePass pass, DrawSet set, const LightGrid& grid);
  void bind(ScenePass pass, const Batch& batch);

  gpu::Context& context_;
  GpuScene& scene_;
  Visibility& visibility_;
  Targets& targets_;
  ScenePipelines pipelines_;
  gpu::Constants constants_ = 0;
};

}  // namespace tessera::render
