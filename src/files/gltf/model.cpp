#include <cmath>
#include <tessera/gltf.hpp>

#include "files/gltf/import.hpp"
#include "files/text.hpp"

namespace tessera {
namespace {

template <class State>
State& held(const std::unique_ptr<State>& state) {
  if (!state) throw Error("the Model has been moved from", ErrorKind::misuse);
  return *state;
}

}  // namespace

struct Model::State : files::Imported {
  std::filesystem::path file;
};

Model::Model(const std::filesystem::path& file, const GltfOptions& options) {
  files::aboutFile(file, [&] {
    state_ = std::make_unique<State>(State{files::importGltf(file, options), file});
    state_->rig.play(state_->animations.defaultChannels());
  });
  pose(0.0);
  for (const std::string& warning : std::exchange(state_->warnings, {})) {
    if (options.onMessage) options.onMessage(Severity::warning, printablePath(file) + ": " + warning);
  }
}

Model::Model(Model&&) noexcept = default;
Model& Model::operator=(Model&&) noexcept = default;
Model::~Model() = default;

Scene& Model::scene() {
  return held(state_).scene;
}

const Scene& Model::scene() const {
  return held(state_).scene;
}

const ModelInfo& Model::info() const {
  return held(state_).info;
}

std::span<const NamedCamera> Model::cameras() const {
  return held(state_).rig.cameras;
}

std::span<const AnimationClip> Model::animations() const {
  return held(state_).animations.clips;
}

std::string Model::lightName(LightHandle light) const {
  // The file's lights were the first in their slots.
  const bool fromFile = light.generation == 1 && light.table == held(state_).scene.lights().identity() &&
                        light.slot < held(state_).lightNames.size();
  return fromFile ? held(state_).lightNames[light.slot] : std::string();
}

void Model::selectAnimation(std::size_t index) {
  files::aboutFile(held(state_).file, [&] {
    const auto& clips = held(state_).animations.channels;
    if (index >= clips.size()) files::fail("there is no animation {}; the file has {}", index, clips.size());
    held(state_).rig.play(clips[index]);
  });
}

double Model::playingSeconds() const {
  return held(state_).rig.playingSeconds();
}

void Model::pose(double seconds) {
  if (std::isnan(seconds)) throw Error("the time of a pose is not a number", ErrorKind::misuse);
  files::aboutFile(held(state_).file, [&] {
    try {
      held(state_).rig.pose(seconds, held(state_).scene);
    } catch (const Error& error) {
      throw error.reworded(fmt::format("the pose at {} s: {}", seconds, error.what()));
    }
  });
}

}  // namespace tessera
