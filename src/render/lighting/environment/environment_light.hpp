// The light from all around the scene.
#pragma once

#include <tessera/renderer.hpp>

#include "render/lighting/environment/prefilter.hpp"

namespace tessera::render {

class EnvironmentLight {
 public:
  /// Prefilters the environment if it differs from the last frame's.
  void update(gpu::Context& context, const Scene& scene, const RenderSettings& settings);

  [[nodiscard]] Environment kind() const { return kind_; }
  /// Empty without an environment.
  EnvironmentMaps& maps() { return maps_; }
  /// The image as it was given, if there is one, and its brightest finite value.
  gpu::Resource& panorama() { return panorama_; }
  [[nodiscard]] float peak() const { return peak_; }

 private:
  Environment kind_ = Environment::none;
  std::shared_ptr<const HdrImage> image_;
  float peak_ = 0.0F;
  gpu::Resource panorama_;
  EnvironmentMaps maps_;
};

}  // namespace tessera::render
