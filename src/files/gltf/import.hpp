#pragma once

#include "files/gltf/rig.hpp"

namespace tessera::files {

/// All that a Model keeps of its file.
struct Imported {
  Scene scene;
  ModelInfo info;
  Animations animations;
  Rig rig;
  std::vector<std::string> lightNames;  ///< By the light's slot.
  std::vector<std::string> warnings;
};

/// The result is whole once its rig has been posed. Throws Error with the element and the cause.
Imported importGltf(const std::filesystem::path& file, const GltfOptions& options);

}  // namespace tessera::files
