// Gives each pixel its list of lights: from the light culler, or where that could save nothing, one list for all.
#pragma once

#include <tessera/light_culler.hpp>
#include <tessera/renderer.hpp>

#include "render/frame_view.hpp"
#include "render/gpu_lights.hpp"
#include "render/heaps.hpp"
#include "render/targets.hpp"

namespace tessera::render {

class LightLists {
 public:
  LightLists(ID3D12Device* device, Heaps& heaps, std::uint32_t poolEntries);

  /// Once the depth is finished. `transparent` is in the eye space of `culling`.
  LightGrid build(gpu::Context& context, GpuLights& lights, Targets& targets, std::span<const Box> transparent,
                  const FrameView& view, const FrameView& culling, const RenderSettings& settings);

  /// The lights that every pixel of the frame just recorded evaluates.
  [[nodiscard]] std::uint32_t lightsEverywhere() const { return lightsEverywhere_; }
  /// Adds the lengths of the lists that were culled, once that frame has completed and its objects are counted.
  void report(FrameStatistics& statistics) const;

 private:
  LightGrid listForAll(gpu::Context& context, std::vector<std::uint32_t> indices);

  LightCuller culler_;
  std::uint32_t lightsEverywhere_ = 0;
  std::vector<std::uint32_t> listed_;  // what indices_ holds
  gpu::Resource records_, indices_;
};

}  // namespace tessera::render
