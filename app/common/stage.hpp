// What a command line asks to see: a scene, its added lights, a camera and the settings, at some time.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <tessera/gltf.hpp>
#include <tessera/renderer.hpp>

#include "city/city.hpp"
#include "common/added_lights.hpp"
#include "common/options.hpp"

namespace tessera::app {

class Stage {
 public:
  /// Loads what the options name, and stands at time 0 whatever their time is. The framing and the added
  /// lights are fitted there, so that every part of a range of frames has the same. Throws Error.
  explicit Stage(const Options& options);

  /// Poses objects, lights and the camera. The result depends on `seconds` alone.
  void setTime(double seconds);

  [[nodiscard]] const Scene& scene() const { return model_ ? model_->scene() : city_->scene(); }
  /// The scene's own cameras.
  [[nodiscard]] std::span<const NamedCamera> cameras() const { return model_ ? model_->cameras() : city_->cameras(); }
  /// The camera that the options chose.
  [[nodiscard]] Camera camera() const;
  /// What that camera looks at, at time 0.
  [[nodiscard]] glm::dvec3 target() const { return target_; }
  [[nodiscard]] const RenderSettings& settings() const { return settings_; }
  [[nodiscard]] RenderSettings& settings() { return settings_; }
  [[nodiscard]] double loadMilliseconds() const { return loadMilliseconds_; }

 private:
  Scene& editScene() { return model_ ? model_->scene() : city_->scene(); }
  void chooseCamera(const std::string& sceneName);

  std::optional<Model> model_;
  std::optional<City> city_;
  AddedLights addedLights_;
  RenderSettings settings_;
  CameraOptions cameraOptions_;
  std::optional<std::size_t> sceneCamera_;
  Camera ownCamera_;
  glm::dvec3 target_{0.0};
  double seconds_ = 0.0;
  double loadMilliseconds_ = 0.0;
};

/// The number of point and spot lights with no range, which reach every pixel.
std::size_t countLightsWithoutRange(const Scene& scene);

}  // namespace tessera::app
