// Draws sets of the scene's objects: into depth, or shaded.
#pragma once

#include <optional>
#include <tessera/shadow_tracer.hpp>

#include "gpu/platform.hpp"
#include "render/environment/prefilter.hpp"
#include "render/shading/scene_pipelines.hpp"
#include "render/shading/shading_layout.h"
#include "render/shading/shading_textures.hpp"
#include "render/visibility/visibility.hpp"

namespace tessera::render {

/// What a frame's lights and shadows give its shaders.
struct LightLists {
  LightGrid grid;
  std::optional<ShadowGrid> shadows;
  bool everyRay = false;
};

class ScenePasses {
 public:
  ScenePasses(gpu::Context& context, GpuScene& scene, Visibility& visibility, Targets& targets,
              EnvironmentMaps& environment)
      : context_(context),
        scene_(scene),
        visibility_(visibility),
        targets_(targets),
        environment_(environment),
        pipelines_(context.device()),
        predicates_(gpu::supportsPredication(context.device())) {}

  /// Once a frame, after the GpuScene's update.
  void begin(const FrameView& view, const RenderSettings& settings, float exposure, bool metering);

  void drawDepth(DrawSet set);
  void drawReceivers(const ShadowReceivers& receivers);
  void shade(DrawSet set, const LightLists& lights);
  void drawGhosts();

 private:
  void shade(DrawSet set, const LightLists& lights, ShadowCode shadows);
  void bindScene(ScenePass pass);
  void draw(ScenePass pass, DrawSet set);
  void bindMaterial(const Batch& batch);
  void readyTransparent(const MaterialTraits& traits);
  void bind(ScenePass pass, const Batch& batch);

  gpu::Context& context_;
  GpuScene& scene_;
  Visibility& visibility_;
  Targets& targets_;
  EnvironmentMaps& environment_;
  ScenePipelines pipelines_;
  AlbedoTable albedos_;
  Backdrop backdrop_;
  bool refracts_ = false;  // whether this frame has a backdrop
  bool backdropCopied_ = false;
  bool depthWritable_ = false;
  gpu::Constants constants_ = 0;
  ShadowCode shadows_ = ShadowCode::none;
  bool predicates_;
};

}  // namespace tessera::render
