// The frame's shadows: the scene's casters, and the tracer that finds what each pixel sees of them.
#pragma once

#include <memory>
#include <optional>
#include <tessera/renderer.hpp>
#include <tessera/shadow_tracer.hpp>
#include <vector>

#include "render/frame_view.hpp"
#include "render/gpu_lights.hpp"
#include "render/heaps.hpp"
#include "render/lighting/light_load.hpp"
#include "render/lighting/scene_casters.hpp"
#include "render/targets.hpp"

namespace tessera::render {

class Shadows {
 public:
  Shadows(ID3D12Device* device, Heaps& heaps, std::uint32_t poolEntries)
      : device_(device), descriptors_(heaps.takeRange(ShadowTracer::descriptorCount)), poolEntries_(poolEntries) {}

  /// Once a frame. Nothing is built unless the frame has a use for shadows.
  void update(const FrameClock& clock, const Scene& scene, const FrameView& view, const RenderSettings& settings);
  [[nodiscard]] bool active() const { return load_.has_value(); }
  /// None unless it is active.
  [[nodiscard]] const std::optional<LightLoad>& load() const { return load_; }

  /// These three are ShadowTracer's, for an active frame.
  ShadowReceivers begin(gpu::Context& context, const FrameView& view, Targets& targets, GpuLights& lights,
                        Lighting lighting, float transparentLayers);
  HiddenLights findHidden(gpu::Context& context);
  ShadowGrid trace(gpu::Context& context, const LightGrid& grid);

  /// For a frame that has completed. None if it had no shadows.
  [[nodiscard]] std::optional<ShadowStatistics> statistics(std::uint64_t frame) const;

 private:
  struct Retired {
    std::uint64_t frame = 0;
    std::unique_ptr<SceneCasters> casters;
  };

  ID3D12Device* device_;
  DescriptorRange descriptors_;
  std::uint32_t poolEntries_;
  std::optional<LightLoad> load_;
  std::unique_ptr<SceneCasters> casters_;
  std::vector<Retired> retired_;
  std::optional<ShadowTracer> tracer_;
};

}  // namespace tessera::render
