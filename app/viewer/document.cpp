#include "viewer/document.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "common/terminal.hpp"

namespace tessera::viewer {
namespace {

// For what moves without end: the city, added lights and an orbit.
constexpr double endlessSeconds = 120.0;

std::string titleOf(const std::filesystem::path& file) {
  return file.empty() ? "Built-in city" : printablePath(file.filename());
}

/// The word by which a command line finds this item: its name, unless that would find another.
template <class Item>
std::string wordFor(std::span<const Item> items, std::size_t index) {
  const std::string& name = items[index].name;
  const bool usable =
      !name.empty() && name == printable(name) &&
      std::ranges::none_of(items.first(index), [&](const Item& item) { return app::isNamed(item, name); });
  return usable ? name : std::to_string(index);
}

}  // namespace

Document::Document(Device device, app::Options first) : options(std::move(first)), device_(std::move(device)) {
  if (!options.environmentFile.empty()) environment_.files.add(options.environmentFile);
  loadScene(options, false);
}

void Document::open(const std::filesystem::path& file) {
  if (app::isEnvironmentFile(file)) {
    environment_.read(titleOf(file), [file](Reading& reading) { return loadEnvironment(file, reading); });
    return;
  }
  // All that names a part of the old scene goes with it.
  app::Options wanted = options;
  wanted.sceneFile = file;
  wanted.gltf.scene = wanted.animation = "";
  wanted.gltf.materialsWithTangents.clear();
  wanted.materials.clear();
  wanted.camera = {};
  wanted.seconds = 0.0;
  loadScene(std::move(wanted), false);
}

void Document::selectAnimation(std::optional<std::size_t> index) {
  app::Options wanted = options;
  wanted.animation = index ? wordFor(stage().animations(), *index) : "";
  loadScene(std::move(wanted), true);
}

void Document::loadScene(app::Options wanted, bool keepsView) {
  keepsView_ = keepsView;
  // The file may have lost its camera, which is no reason to refuse it.
  if (keepsView) wanted.camera = {};
  const Shaders known = keepsView ? loaded_->shaders : Shaders();
  scene_.read(titleOf(wanted.sceneFile), [device = device_, wanted, known](Reading& reading) {
    return std::make_unique<LoadedScene>(device, wanted, known, reading);
  });
}

template <class Result>
bool Document::receive(Source<Result>& source) {
  try {
    std::optional<Result> result = source.poll();
    if (!result) return false;
    source.error.clear();
    adopt(std::move(*result));
    ++revision_;
  } catch (const std::exception& error) {
    if (!loaded_) throw;
    source.error = printable(app::explained(error));
    app::printMessage(Severity::warning, source.error);
  }
  return true;
}

bool Document::poll() {
  if (scene_.outdated()) loadScene(options, true);
  if (shaders_.outdated()) {
    shaders_.read("shaders", [materials = options.materials](Reading& reading) {
      reading.step = "Compiling";
      return compileShaders(materials, reading.files);
    });
  }
  if (options.settings.environment == Environment::image && environment_.outdated()) open(options.environmentFile);
  bool news = receive(scene_);
  // Shaders that are ready wait for a scene that is being read, or it would bring the old ones back.
  news |= !scene_.busy() && receive(shaders_);
  news |= loaded_ && receive(environment_);
  return news;
}

void Document::adopt(ScenePointer scene) {
  const std::optional<Pose> before = keepsView_ ? std::optional(pose()) : std::nullopt;
  const app::Options& wanted = scene->options;
  options.animation = wanted.animation;
  if (!keepsView_) {
    options.sceneFile = wanted.sceneFile;
    options.gltf = wanted.gltf;
    options.materials = wanted.materials;
    options.camera = wanted.camera;
    options.seconds = wanted.seconds;
    if (loaded_ || !options.settings.exposureEv100) options.settings.exposureEv100 = scene->meteredEv100;
    shaders_.error.clear();
    shaders_.files.take(scene->shaderFiles, false);
  }
  if (!options.settings.environmentImage) options.settings.environmentImage = scene->stage.settings().environmentImage;
  addedLights_ = wanted.addedLights;
  loaded_ = std::move(scene);
  adoptCamera(before);
}

void Document::adoptCamera(const std::optional<Pose>& before) {
  app::CameraOptions camera = options.camera;
  if (before) {
    try {
      setCamera(camera);
    } catch (const Error&) {
      setPose(*before);
    }
  }
  if (stage().sceneCamera() || (options.camera.eye && options.camera.target)) return;
  // What was fitted to the scene is spelt out, so that it stays when the window or the file changes.
  const Camera fitted = stage().camera();
  const double orbit = camera.orbitRadiansPerSecond;
  camera = before.value_or(Pose{fitted.position, stage().target(), fitted.yFovRadians}).options();
  camera.orbitRadiansPerSecond = orbit;
  setCamera(camera);
}

void Document::adopt(const Shaders& shaders) {
  if (options.materials.empty()) return;  // another scene has been opened meanwhile
  for (const auto& [material, shader] : shaders) loaded_->stage.setShader(material, shader);
  loaded_->shaders = shaders;
}

void Document::adopt(const LoadedEnvironment& environment) {
  options.environmentFile = environment.file;
  options.settings.environmentImage = environment.image;
  options.settings.environment = Environment::image;
}

void Document::applyOptions() {
  if (addedLights_ != options.addedLights) {
    loaded_->stage.setAddedLights(options.addedLights);
    addedLights_ = options.addedLights;
  }
  loaded_->stage.setTime(options.seconds);
}

void Document::setCamera(const app::CameraOptions& camera) {
  loaded_->stage.setCamera(camera);
  options.camera = camera;
}

Pose Document::pose() const {
  const Camera camera = stage().camera();
  if (stage().sceneCamera())
    return Pose::closestTo(widenedFor(camera, app::aspectOf(options.settings)), stage().scene());
  return {camera.position, stage().target(), camera.yFovRadians};
}

void Document::setPose(const Pose& pose) {
  setCamera(pose.options());
}

void Document::selectCamera(std::size_t index) {
  setCamera({.name = wordFor(stage().cameras(), index)});
}

void Document::setFieldOfView(float yFovRadians) {
  app::CameraOptions camera = options.camera;
  camera.yFovRadians = yFovRadians;
  setCamera(camera);
}

void Document::frameAll() {
  setPose(Pose::closestTo(frameScene(stage().scene(), app::aspectOf(options.settings), pose().yFovRadians),
                          stage().scene()));
}

double Document::durationSeconds() const {
  const std::span<const AnimationClip> clips = stage().animations();
  double seconds = 0.0;
  for (std::size_t clip = 0; clip < clips.size(); ++clip) {
    if (stage().animation().value_or(clip) == clip) seconds = std::max(seconds, clips[clip].seconds);
  }
  const bool endless =
      options.sceneFile.empty() || options.addedLights != 0 || options.camera.orbitRadiansPerSecond != 0.0;
  return seconds == 0.0 && endless ? endlessSeconds : seconds;
}

std::string Document::title() const {
  return titleOf(options.sceneFile);
}

const Reading* Document::reading() const {
  for (const Reading* running : {scene_.reading(), shaders_.reading(), environment_.reading()}) {
    if (running != nullptr) return running;
  }
  return nullptr;
}

std::vector<std::string> Document::errors() const {
  std::vector<std::string> lines;
  for (const std::string& error : {scene_.error, shaders_.error, environment_.error}) {
    if (!error.empty() && std::ranges::find(lines, error) == lines.end()) lines.push_back(error);
  }
  return lines;
}

void Document::dismissErrors() {
  scene_.error = shaders_.error = environment_.error = "";
}

}  // namespace tessera::viewer
