#pragma once

#include <mutex>
#include <set>
#include <tessera/gltf.hpp>

#include "files/gltf/container.hpp"
#include "files/gltf/json.hpp"
#include "files/gltf/uri.hpp"

namespace tessera::files {

/// Bytes that are made when they are first asked for, by whichever thread asks.
class LazyBytes {
 public:
  template <class Make>
  ByteSpan get(Make make) {
    const std::scoped_lock lock(mutex_);
    if (!bytes_) bytes_ = make();
    return *bytes_;
  }

 private:
  std::mutex mutex_;
  std::optional<Bytes> bytes_;
};

/// An open glTF file: its JSON, and its binary data, which is read only when something uses it.
/// Any thread may call it. Errors name the element and the cause, not the file.
class Document {
  // These come first because the lists below are made from them.
  Budget budget_;
  Bytes file_;
  Container container_;
  JsonDocument json_;

 public:
  /// Refuses a file of another version, or one that requires an extension that we lack.
  Document(const std::filesystem::path& file, const GltfOptions& options);

  const Json root;
  const JsonList accessors{root["accessors"], "accessors"};
  const JsonList buffers{root["buffers"], "buffers"};
  const JsonList bufferViews{root["bufferViews"], "buffer views"};
  const JsonList cameras{root["cameras"], "cameras"};
  const JsonList images{root["images"], "images"};
  const JsonList lights{root.extension("KHR_lights_punctual")["lights"], "lights"};
  const JsonList materials{root["materials"], "materials"};
  const JsonList meshes{root["meshes"], "meshes"};
  const JsonList nodes{root["nodes"], "nodes"};
  const JsonList samplers{root["samplers"], "samplers"};
  const JsonList scenes{root["scenes"], "scenes"};
  const JsonList skins{root["skins"], "skins"};
  const JsonList textures{root["textures"], "textures"};

  /// The bytes of the buffer view that `reference` names, decompressed.
  ByteSpan view(const Json& reference);
  Bytes readUri(const Json& uri);
  /// Where a sparse accessor keeps its elements once they are laid out in full.
  LazyBytes& denseElements(std::size_t accessor) { return denseElements_[accessor]; }

  /// Call it before allocating memory whose size the file dictates. Throws Error past the limit.
  void spend(std::uint64_t bytes, const Json& spender);
  Budget& budget() { return budget_; }

  /// A message is kept once, however often it is given.
  void warn(std::string message);
  /// For use once the threads have finished.
  [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

 private:
  void checkExtensions();
  ByteSpan buffer(const Json& reference);
  ByteSpan slice(const Json& view);
  Bytes decodeMeshopt(const Json& compressed);

  UriReader uris_;
  std::vector<LazyBytes> bufferBytes_{buffers.size()};
  std::vector<LazyBytes> decodedViews_{bufferViews.size()};
  std::vector<LazyBytes> denseElements_{accessors.size()};
  std::mutex warningsMutex_;
  std::set<std::string> warnings_;
};

}  // namespace tessera::files
