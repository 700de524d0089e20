// What a command line asks to see: a scene, its added lights, a camera and the settings, at some time.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <tessera/gltf.hpp>
#include <tessera/renderer.hpp>

#include "city/city.hpp"
#include "common/added_lights.hpp"
#include "common/options.hpp"

namespace tessera::app {

inline float aspectOf(const RenderSettings& settings) {
  return static_cast<float>(settings.width) / static_cast<float>(settings.height);
}

class Stage {
 public:
  /// Loads what the options name, and stands at time 0 whatever their time is. The added lights are fitted
  /// there and the camera to the whole shot, so that every part of a range of frames has the same. Throws Error.
  explicit Stage(const Options& options);

  /// Poses objects, lights and the camera. The result depends on `seconds` alone.
  void setTime(double seconds);
  /// These three leave it as if its options had asked for that. They throw Error.
  void setCamera(const CameraOptions& wanted);
  void setAddedLights(std::uint32_t count);
  void setShader(const std::string& materialName, const std::shared_ptr<const MaterialShader>& shader);

  /// The exposure for the whole shot: that of its brightest moment, of a few fixed ones.
  float meter(Renderer& renderer);

  /// Runs `work`, and puts the scene's name before an Error that it throws.
  template <class Work>
  auto named(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw error.reworded(name_ + ": " + error.what());
    }
  }

  /// Warns if lights with no range made this frame slow.
  void warnOfCost(const FrameStatistics& frame) const;

  [[nodiscard]] const Scene& scene() const { return model_ ? model_->scene() : city_->scene(); }
  /// The scene's own cameras.
  [[nodiscard]] std::span<const NamedCamera> cameras() const { return model_ ? model_->cameras() : city_->cameras(); }
  /// Which of them the options chose, if any.
  [[nodiscard]] std::optional<std::size_t> sceneCamera() const { return sceneCamera_; }
  [[nodiscard]] std::span<const AnimationClip> animations() const;
  /// Which of them the options chose to play alone, if any.
  [[nodiscard]] std::optional<std::size_t> animation() const { return animation_; }
  /// Empty unless the light is of a file that names it.
  [[nodiscard]] std::string lightName(LightHandle light) const { return model_ ? model_->lightName(light) : ""; }
  /// The camera that the options chose.
  [[nodiscard]] Camera camera() const;
  /// What that camera looks at, at time 0.
  [[nodiscard]] glm::dvec3 target() const { return target_; }
  [[nodiscard]] const RenderSettings& settings() const { return settings_; }
  [[nodiscard]] RenderSettings& settings() { return settings_; }
  [[nodiscard]] double loadMilliseconds() const { return loadMilliseconds_; }

 private:
  Scene& editScene() { return model_ ? model_->scene() : city_->scene(); }
  /// Poses the scene at each of those moments for `visit`, and then as it was.
  void forEachMoment(const std::function<void()>& visit);
  void fitCamera(const CameraOptions& wanted);

  std::string name_;
  std::optional<Model> model_;
  std::optional<City> city_;
  AddedLights addedLights_;
  RenderSettings settings_;
  CameraOptions cameraOptions_;
  std::optional<std::size_t> sceneCamera_;
  std::optional<std::size_t> animation_;
  Camera ownCamera_;
  glm::dvec3 target_{0.0};
  double seconds_ = 0.0;
  double loadMilliseconds_ = 0.0;
};

/// Whether a command line finds it by this name.
bool isNamed(const AnimationClip& clip, const std::string& name);
bool isNamed(const NamedCamera& camera, const std::string& name);

}  // namespace tessera::app
