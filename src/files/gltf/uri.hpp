#pragma once

#include <tessera/gltf.hpp>

#include "files/file_io.hpp"
#include "files/gltf/budget.hpp"

namespace tessera::files {

/// Reads what a scene's URIs name: embedded data, or regular files within the permitted folders.
class UriReader {
 public:
  /// Throws Error if the options' asset root is not a folder.
  UriReader(const std::filesystem::path& sceneFile, const GltfOptions& options);

  /// Any thread may call it. Throws Error with the URI and the cause.
  [[nodiscard]] Bytes read(std::string_view uri, Budget& budget) const;

 private:
  [[nodiscard]] std::filesystem::path locate(std::string_view uri) const;
  [[nodiscard]] std::filesystem::path resolve(std::string name) const;

  std::filesystem::path folder_;
  std::filesystem::path assetRoot_;
  decltype(GltfOptions::onFile) onFile_;
};

}  // namespace tessera::files
