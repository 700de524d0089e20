// The light from all around the scene, and the sky that shows it.
#pragma once

#include <map>
#include <tessera/renderer.hpp>

#include "render/environment/prefilter.hpp"
#include "render/frame_view.hpp"
#include "render/targets.hpp"

namespace tessera::render {

class EnvironmentLight {
 public:
  /// Prefilters the environment if it differs from the last frame's.
  void update(gpu::Context& context, const Scene& scene, const RenderSettings& settings);

  /// Empty without an environment.
  EnvironmentMaps& maps() { return maps_; }

  [[nodiscard]] bool showsSky(const RenderSettings& settings) const;
  /// Fills the samples that the depth passes left empty.
  void drawSky(gpu::Context& context, Targets& targets, const FrameView& view, const RenderSettings& settings,
               float exposure);

 private:
  ID3D12PipelineState* skyPipeline(ID3D12Device* device, const TargetDesc& targets);

  Environment kind_ = Environment::none;
  std::shared_ptr<const HdrImage> image_;
  float peak_ = 0.0F;
  gpu::Resource panorama_;
  EnvironmentMaps maps_;
  Ref<ID3D12RootSignature> skyRoot_;
  std::map<std::tuple<Environment, std::uint32_t, DXGI_FORMAT>, Ref<ID3D12PipelineState>> skyPipelines_;
};

}  // namespace tessera::render
