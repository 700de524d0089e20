#include "common/stage.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <tessera/image_file.hpp>
#include <tessera/material_shader.hpp>

#include "common/stopwatch.hpp"
#include "common/terminal.hpp"

namespace tessera::app {
namespace {

// From here on, a frame takes about ten times as long as most.
constexpr double manyLightsOnAPixel = 128.0;

/// An error that says what the scene has instead of `wanted`.
Error notFound(const std::string& sceneName, const std::string& kind, const std::string& wanted,
               const std::vector<std::string>& names) {
  constexpr std::size_t shown = 8;
  std::string message = sceneName + ": no " + kind + " '" + wanted + "'; it has " + (names.empty() ? "none" : "");
  for (std::size_t i = 0; i < std::min(shown, names.size()); ++i) message += (i == 0 ? "'" : ", '") + names[i] + "'";
  if (names.size() > shown) message += " and " + std::to_string(names.size() - shown) + " more";
  return Error{message};
}

/// The index of the item with this name, or else with this index.
template <class Item>
std::size_t findItem(std::span<const Item> items, const std::string& wanted, const std::string& kind,
                     const std::string& sceneName) {
  const auto named = std::ranges::find_if(items, [&](const Item& item) { return isNamed(item, wanted); });
  if (named != items.end()) return static_cast<std::size_t>(named - items.begin());
  std::vector<std::string> names;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (std::to_string(index) == wanted) return index;
    names.push_back(items[index].name.empty() ? std::to_string(index) : items[index].name);
  }
  throw notFound(sceneName, kind, wanted, names);
}

std::vector<MaterialHandle> findMaterials(const Scene& scene, const std::string& wanted, const std::string& sceneName) {
  const Table<Material>& materials = scene.materials();
  std::vector<MaterialHandle> matches;
  std::vector<std::string> names;
  for (std::uint32_t slot = 0; slot < materials.slotCount(); ++slot) {
    if (!materials.alive(slot)) continue;
    names.push_back(materials[slot].name);
    if (materials[slot].name == wanted) matches.push_back(materials.handle(slot));
  }
  if (!matches.empty()) return matches;
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  throw notFound(sceneName, "material", wanted, names);
}

/// About the vertical through `centre`.
Camera turned(Camera camera, const glm::dvec3& centre, double radians) {
  if (radians == 0.0) return camera;
  const glm::dquat turn = glm::angleAxis(radians, glm::dvec3(0.0, 1.0, 0.0));
  camera.position = centre + turn * (camera.position - centre);
  camera.orientation = glm::quat(turn) * camera.orientation;
  return camera;
}

}  // namespace

bool isNamed(const AnimationClip& clip, const std::string& name) {
  return clip.name == name;
}

bool isNamed(const NamedCamera& camera, const std::string& name) {
  return camera.name == name || camera.cameraName == name;
}

Stage::Stage(const Options& options)
    : name_(options.sceneFile.empty() ? "the built-in city" : printablePath(options.sceneFile)),
      settings_(options.settings) {
  const Stopwatch stopwatch;
  if (!options.environmentFile.empty()) {
    settings_.environmentImage = std::make_shared<const HdrImage>(readHdrImage(options.environmentFile));
  }
  if (options.sceneFile.empty()) {
    city_.emplace();
  } else {
    model_.emplace(options.sceneFile, options.gltf);
    if (!options.animation.empty()) {
      animation_ = findItem(animations(), options.animation, "animation", name_);
      model_->selectAnimation(*animation_);
      model_->pose(0.0);
    }
  }
  for (const MaterialOverride& material : options.materials) {
    findMaterials(scene(), material.name, name_);  // a wrong name is told before the slow compiler runs
    setShader(material.name, compileMaterialShader(material.shaderFile));
  }
  if (options.heightFollowsCamera) {
    const std::span<const NamedCamera> own = cameras();
    const std::size_t chosen = options.camera.name.empty() ? 0 : findItem(own, options.camera.name, "camera", name_);
    const bool replaced = own.empty() || options.camera.eye || options.camera.target;
    if (!replaced && own[chosen].camera.aspect > 0.0F)
      settings_.height = heightFor(settings_.width, own[chosen].camera.aspect);
  }
  setCamera(options.camera);
  setAddedLights(options.addedLights);
  loadMilliseconds_ = stopwatch.milliseconds();
}

void Stage::forEachMoment(const std::function<void()>& visit) {
  constexpr int steps = 8;
  const double before = seconds_;
  const double length = model_ ? model_->playingSeconds() : 0.0;
  for (int step = 0; step <= (length > 0.0 ? steps : 0); ++step) {
    setTime(length * step / steps);
    visit();
  }
  setTime(before);
}

float Stage::meter(Renderer& renderer) {
  std::optional<float> brightest;
  const int turns = cameraOptions_.orbitRadiansPerSecond != 0.0 ? 4 : 1;
  forEachMoment([&] {
    for (int turn = 0; turn < turns; ++turn) {
      const Camera view = turned(camera(), target_, turn * std::numbers::pi / 2);
      brightest = std::max(brightest, named([&] { return renderer.tryMeterExposure(scene(), view, settings_); }));
    }
  });
  return brightest.value_or(0.0F);
}

void Stage::warnOfCost(const FrameStatistics& frame) const {
  const double unranged = std::min(frame.lightsPerPixel, static_cast<double>(frame.lightsWithoutRange));
  if (unranged <= manyLightsOnAPixel || settings_.lighting == Lighting::brute) return;
  printMessage(Severity::warning, name_ + ": a pixel evaluates " + std::to_string(std::lround(frame.lightsPerPixel)) +
                                      " lights, as they have no range; --light-cutoff LUX gives them one");
}

void Stage::setShader(const std::string& materialName, const std::shared_ptr<const MaterialShader>& shader) {
  for (const MaterialHandle handle : findMaterials(scene(), materialName, name_)) {
    Material material = scene().materials()[handle];
    material.shader = shader;
    editScene().setMaterial(handle, std::move(material));
  }
}

void Stage::setAddedLights(std::uint32_t count) {
  const double seconds = seconds_;
  setTime(0.0);
  addedLights_.remove(editScene());
  addedLights_ = named([&] { return AddedLights(editScene(), count); });
  setTime(seconds);
}

std::span<const AnimationClip> Stage::animations() const {
  return model_ ? model_->animations() : std::span<const AnimationClip>();
}

void Stage::setCamera(const CameraOptions& wanted) {
  // A viewer comes here in every frame, and this case needs no look at the scene.
  if (wanted.eye && wanted.target) {
    ownCamera_ = lookAt(*wanted.eye, *wanted.target);
    target_ = *wanted.target;
    sceneCamera_.reset();
    cameraOptions_ = wanted;
    return;
  }
  const double seconds = seconds_;
  setTime(0.0);
  fitCamera(wanted);
  setTime(seconds);
}

void Stage::fitCamera(const CameraOptions& wanted) {
  const Bounds<double> bounds = scene().bounds();
  glm::dvec3 centre = bounds.empty() ? glm::dvec3(0.0) : 0.5 * (bounds.low + bounds.high);
  const bool orbits = wanted.orbitRadiansPerSecond != 0.0;
  if (!wanted.name.empty()) {
    sceneCamera_ = findItem(cameras(), wanted.name, "camera", name_);
  } else if (!cameras().empty()) {
    sceneCamera_ = 0;
  } else {
    Framing framing;
    forEachMoment([&] { framing.include(scene()); });
    const float fov = wanted.yFovRadians.value_or(framingFovRadians);
    ownCamera_ = orbits ? framing.orbitingCamera(aspectOf(settings_), fov) : framing.camera(aspectOf(settings_), fov);
    centre = framing.centre();
  }

  cameraOptions_ = wanted;
  const Camera start = camera();
  const glm::dvec3 forward = start.orientation * glm::vec3(0.0F, 0.0F, -1.0F);
  if (wanted.eye || wanted.target) {
    target_ = wanted.target.value_or(centre);
    ownCamera_ = lookAt(wanted.eye.value_or(start.position), target_);
    sceneCamera_.reset();
  } else {
    // An orbiting camera of our own looks at the vertical through the centre.
    const glm::dvec3 across = orbits && !sceneCamera_ ? glm::dvec3(forward.x, 0.0, forward.z) : forward;
    target_ =
        start.position + forward * std::abs(glm::dot(centre - start.position, across) / glm::dot(forward, across));
  }
}

void Stage::setTime(double seconds) {
  if (seconds == seconds_) return;
  if (model_) model_->pose(seconds);
  if (city_) city_->pose(seconds);
  addedLights_.pose(editScene(), seconds);
  seconds_ = seconds;
}

Camera Stage::camera() const {
  Camera camera = sceneCamera_ ? cameras()[*sceneCamera_].camera : ownCamera_;
  if (camera.projection == Projection::perspective && cameraOptions_.yFovRadians) {
    camera.yFovRadians = *cameraOptions_.yFovRadians;
    camera.aspect = 0.0F;
  }
  return turned(camera, target_, cameraOptions_.orbitRadiansPerSecond * seconds_);
}

}  // namespace tessera::app
