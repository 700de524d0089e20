// Shadows for the lights that matter most: cascades for directional lights, an atlas for points and spots.
// See docs/shadows.md.
#pragma once

#include "render/shadows/light_ranking.hpp"
#include "render/shadows/map_validity.hpp"
#include "render/shadows/shadow_atlas.hpp"

namespace tessera::render {

class Shadows {
 public:
  Shadows(ID3D12Device* device, Heaps& heaps, GpuScene& gpuScene, Visibility& visibility, ScenePasses& passes);

  /// The slots of the lights that cast in this frame, points and spots first, for GpuLights::update.
  /// The maps suit a picture whose longer side is at least `leastSide`.
  std::span<const std::uint32_t> choose(const Scene& scene, const FrameView& view, const RenderSettings& settings,
                                        std::uint32_t leastSide);

  /// Brings the maps up to date, once the depth is finished. Follows each choose().
  ShadowBindings draw(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const FrameView& view,
                      Targets& targets);

  /// Fills in what the GPU counted, for one of the last three frames, once it has completed.
  void report(FrameStatistics& statistics) const;

 private:
  // One frame's maps, and the layers that they have.
  struct Plan {
    std::uint32_t faceTexels = 0;
    std::vector<CascadeSlice> slices;
    std::vector<ShadowMap> cascades, locals;
    std::vector<std::uint32_t> stillLayers, localLayers;
    std::vector<std::uint32_t> movingLayers;  // of the same cascades; none while nothing moves
  };

  [[nodiscard]] Plan plan(const Scene& scene, const FrameView& view) const;
  [[nodiscard]] std::size_t localLightsIn(const Scene& scene) const;
  void place(gpu::Context& context, const Scene& scene, Plan& plan);
  void decide(gpu::Context& context, const Scene& scene, const FrameView& view, Targets& targets, const Plan& plan);
  void drawStale(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const Plan& plan);
  void drawCascades(gpu::Context& context, const Plan& plan);
  void writeTable(gpu::Context& context, const Scene& scene, const FrameView& view, const Plan& plan);
  [[nodiscard]] hlsl::ShadowConstants constants(const FrameView& view, const Plan& plan) const;

  GpuScene& gpuScene_;
  Visibility& visibility_;
  LightRanking ranking_;
  Movers movers_;
  Casters casters_;
  ShadowAtlas stillCascades_, movingCascades_, locals_;
  MapValidity validity_;
  bool enabled_ = false;
  const ObjectTree* tree_ = nullptr;  // while a light casts
  std::uint32_t cascadeTexels_ = 0;
  float cutoffLux_ = 0.0F;
  std::vector<std::uint32_t> chosen_;
  std::uint32_t stamp_ = 0;
  gpu::Resource table_;
  Ref<ID3D12QueryHeap> texelCounter_;
  gpu::Readback texelsWritten_{sizeof(std::uint64_t)};
};

}  // namespace tessera::render
