// Which lights each pixel evaluates, and what it sees of each: light culling and shadows.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <tessera/shadow_tracer.hpp>
#include <vector>

#include "render/common/heaps.hpp"
#include "render/common/recording.hpp"
#include "render/lighting/light_load.hpp"
#include "render/lighting/scene_casters.hpp"
#include "render/resident/gpu_lights.hpp"

namespace tessera::render {

/// What a frame's lights and shadows give its shaders.
struct LightLists {
  LightGrid grid;
  std::optional<ShadowGrid> shadows;
};

class FrameLighting {
 public:
  FrameLighting(ID3D12Device* device, Heaps& heaps, GpuLights& lights, const RendererOptions& options);

  /// Builds the casters on the CPU and estimates the frame's load, if it has a use for shadows. Touches no GPU memory.
  std::optional<LightLoad> plan(const Scene& scene, const FrameView& view, const RenderSettings& settings);

  /// The others follow plan(), once each and in this order. `transparent` are boxes in eye space.
  void update(const Recording& frame);
  /// What transparent surfaces must then announce themselves to, if they get shadows. With `expectsTransparent` it
  /// makes ready for them although none is in view.
  std::optional<ShadowReceivers> beginShadows(const Recording& frame, std::span<const Box> transparent,
                                              bool expectsTransparent);
  LightGrid cullLights(const Recording& frame, std::span<const Box> transparent);
  LightLists trace(const Recording& frame, const LightGrid& grid);

  /// For a frame that has completed. Adds to the global lights that `lightsPerPixel` holds.
  void report(FrameStatistics& statistics) const;

 private:
  struct Retired {
    std::uint64_t frame = 0;
    std::unique_ptr<SceneCasters> casters;
  };

  ID3D12Device* device_;
  GpuLights& lights_;
  LightCuller culler_;
  DescriptorRange tracerDescriptors_;
  std::uint32_t tracerPoolEntries_;
  std::optional<ShadowTracer> tracer_;
  std::optional<LightLoad> load_;  // if the frame has shadows
  std::unique_ptr<SceneCasters> casters_;
  std::unique_ptr<SceneCasters> nextCasters_;  // of another scene, whose frame may yet be refused
  std::vector<Retired> retired_;
};

}  // namespace tessera::render
