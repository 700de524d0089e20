// Draws sets of the scene's objects: into depth, or shaded.
#pragma once

#include <tessera/light_culler.hpp>

#include "render/environment/prefilter.hpp"
#include "render/shading/scene_pipelines.hpp"
#include "render/shading/shading_layout.h"
#include "render/shading/shading_textures.hpp"
#include "render/visibility/visibility.hpp"

namespace tessera::render {

/// The root arguments for shadows.hlsli.
struct ShadowBindings {
  bool any = false;  ///< Whether a light may cast.
  gpu::Constants constants = 0;
  D3D12_GPU_DESCRIPTOR_HANDLE table{};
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
        pipelines_(context.device()) {}

  /// Once a frame, after the GpuScene's update.
  void begin(const FrameView& view, const RenderSettings& settings, float exposure, bool metering);

  void drawDepth(DrawSet set);
  void shade(DrawSet set, const LightGrid& grid);
  void drawGhosts();

  /// For this frame's shading.
  void setShadows(const ShadowBindings& shadows) { shadows_ = shadows; }
  /// Sets the root signature, and then the viewport and the view, for drawing into one face of a shadow map.
  void beginCasting();
  void castFrom(const glm::dvec3& origin, const glm::mat4& clipFromOrigin, const Viewport& viewport);
  /// Both sides cast, unless `frontsOnly`.
  void bindCaster(ScenePass pass, const Batch& batch, bool frontsOnly);

 private:
  void draw(ScenePass pass, DrawSet set, const LightGrid& grid);
  void bindScene(ScenePass pass);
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
  ShadowBindings shadows_;
};

}  // namespace tessera::render
