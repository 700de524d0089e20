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
#include "render/lighting/scene_casters.hpp"
#include "render/targets.hpp"

namespace tessera::render {

/// What the frame is expected to hold. It sizes pools and chooses shortcuts, and changes no pixel.
struct ShadowLoad {
  float lightsReaching = 0.0F;  ///< A pixel, by range and cone.
  float lightsSeen = 0.0F;
  float transparentLayers = 0.0F;  ///< Above 0 if there is any transparent surface.
};

class Shadows {
 public:
  Shadows(ID3D12Device* device, Heaps& heaps, std::uint32_t poolEntries)
      : device_(device), descriptors_(heaps.takeRange(ShadowTracer::descriptorCount)), poolEntries_(poolEntries) {}

  /// Whether a frame with these settings has any use for them.
  static bool areWanted(const Scene& scene, const RenderSettings& settings);

  /// Once a frame. Returns the casters, or null if no shadows are wanted: then nothing is built.
  Casters* update(const FrameClock& clock, const Scene& scene, const RenderSettings& settings);
  [[nodiscard]] bool active() const { return active_; }

  /// These three are ShadowTracer's, for an active frame.
  ShadowReceivers begin(gpu::Context& context, const FrameView& view, Targets& targets, GpuLights& lights,
                        Lighting lighting, const ShadowLoad& load);
  HiddenLights findHidden(gpu::Context& context, const ShadowLoad& load);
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
  bool active_ = false;
  std::unique_ptr<SceneCasters> casters_;
  std::vector<Retired> retired_;
  std::optional<ShadowTracer> tracer_;
};

}  // namespace tessera::render
