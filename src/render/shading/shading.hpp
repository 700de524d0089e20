// Draws the objects that visibility chose: into depth, or shaded.
#pragma once

#include <optional>
#include <string_view>

#include "render/lighting/lighting.hpp"
#include "render/resident/draws.hpp"
#include "render/shading/albedo_table.hpp"
#include "render/shading/background.hpp"
#include "render/shading/scene_pipelines.hpp"
#include "render/transparency/transparent_layers.hpp"

namespace tessera::render {

class Shading {
 public:
  Shading(ID3D12Device* device, GpuScene& scene, EnvironmentLight& environment, TransparentLayers& layers);

  /// Once a frame, after the GpuScene, the environment and the targets are up to date.
  void begin(const Recording& frame, const SurfaceProgram& program);
  /// Whether this frame readies the pipelines of transparent objects, even if none is in view.
  [[nodiscard]] bool warmsTransparent() const { return cold_ && !scene_.order.batches(true).empty(); }

  /// `lap` names its time, and is a literal.
  void drawDepth(const Recording& frame, const FrameView& view, const Draws& draws, std::string_view lap);
  /// Does nothing for no receivers.
  void drawReceivers(const Recording& frame, const Draws& transparent, const std::optional<ShadowReceivers>& receivers);
  /// With the background, so that every sample has a colour.
  void drawOpaque(const Recording& frame, const Draws& draws, const LightLists& lights);
  Composite drawTransparent(const Recording& frame, const Draws& draws, const LightLists& lights,
                            const Footprint& footprint);
  void drawOverlay(const Recording& frame, const Draws& draws, const Overlay& overlay);

 private:
  struct Pass {
    const Recording& frame;
    ScenePass pipelines;
    bool transparent = false;
    LayerTarget layers{};
  };

  void shade(Pass pass, const Draws& draws, const LightLists& lights);
  void drawBands(Pass pass, const Draws& draws, const LightLists& lights);
  void shadeWith(Pass pass, ShadowCode shadows, const Draws& draws, const LightLists& lights);
  void bindScene(const Pass& pass, const FrameView& view);
  void draw(const Pass& pass, const Draws& draws);
  void warmPipelines(const Pass& pass);
  void bind(const Pass& pass, const Batch& batch);

  GpuScene& scene_;
  EnvironmentLight& environment_;
  TransparentLayers& layers_;
  ScenePipelines pipelines_;
  bool predicates_;
  AlbedoTable albedos_;
  BackgroundPass background_;
  const SurfaceProgram* program_ = nullptr;
  TargetDesc targets_;
  bool cold_ = true;  // some batch may not have been drawn with this frame's pipelines
};

}  // namespace tessera::render
