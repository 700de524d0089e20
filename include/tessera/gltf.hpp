// glTF 2.0 import. A Model owns the Scene that a file describes, and the node tree that poses it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <tessera/camera.hpp>
#include <tessera/error.hpp>
#include <tessera/scene.hpp>
#include <vector>

namespace tessera {

struct GltfOptions {
  std::string scene;                ///< A name or an index. Empty: the file's default, else its first.
  std::filesystem::path assetRoot;  ///< A folder that URIs may lead into, besides the file's own.
  MessageCallback onMessage;        ///< Called on the loading thread only.
  /// Names of materials whose meshes get tangents though glTF needs none, as for a custom shader.
  std::vector<std::string> materialsWithTangents;
  /// A file whose own bytes, buffers, meshes, images and objects come to more than this is refused.
  std::uint64_t maxDecodedBytes = std::uint64_t{16} << 30U;
  /// Hears of each file that a URI names, before it is read, on any thread. It may not exist.
  std::function<void(const std::filesystem::path&)> onFile;
  /// Hears which part of the images and meshes has been decoded, from 0 to 1, on any thread.
  std::function<void(double)> onProgress;
};

struct NamedCamera {
  std::string name;  ///< Of its node, else of the camera.
  Camera camera;
  std::string cameraName;  ///< Of the camera itself, which exporters often name otherwise than its node.
};

struct AnimationClip {
  std::string name;
  double seconds = 0.0;
};

/// What a file holds beyond its Scene.
struct ModelInfo {
  std::string generator;
  std::vector<std::string> scenes;  ///< Their names.
  std::vector<std::string> extensions;
  std::size_t nodes = 0;
  std::size_t images = 0;
};

class Model {
 public:
  /// Reads a .gltf or .glb file, on all cores, and poses it at time 0.
  /// Throws Error with one line that names the file, the element and the cause.
  explicit Model(const std::filesystem::path& file, const GltfOptions& options = {});
  Model(Model&&) noexcept;
  Model& operator=(Model&&) noexcept;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model();

  /// May be edited: a pose skips what has been removed.
  [[nodiscard]] Scene& scene();
  [[nodiscard]] const Scene& scene() const;
  [[nodiscard]] const ModelInfo& info() const;
  /// One for each camera node of the scene, in the order of the file's cameras, as last posed.
  [[nodiscard]] std::span<const NamedCamera> cameras() const;
  [[nodiscard]] std::span<const AnimationClip> animations() const;
  /// The name of the light's node, else of the light. Empty for a light that is not the file's.
  [[nodiscard]] std::string lightName(LightHandle light) const;

  /// Plays this clip alone from the next pose on.
  /// Until then, the first clip plays with those that share no target with it.
  void selectAnimation(std::size_t index);

  /// Until the last key of the clips that play; 0 if there are none.
  [[nodiscard]] double playingSeconds() const;

  /// Moves objects, lights and cameras, and deforms meshes. Clips hold their first and last keys.
  /// The result depends on `seconds` alone, and the cost on what is animated.
  void pose(double seconds);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
