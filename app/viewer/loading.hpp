// The reads that the viewer runs on other threads. Each throws Error.
#pragma once

#include <memory>
#include <vector>

#include "common/stage.hpp"
#include "viewer/source.hpp"

namespace tessera::viewer {

/// With a Renderer of its own, so that the scene before it stays on show until it has drawn its first frame.
struct LoadedScene {
  LoadedScene(const Device& device, const app::Options& source, Reading& reading);

  std::vector<std::string> warnings;
  app::Options options;
  app::Stage stage;
  Renderer renderer;
  float meteredEv100 = 0.0F;
};

using Shaders = std::vector<std::pair<std::string, std::shared_ptr<const MaterialShader>>>;

/// Each with the name of its material.
Shaders compileShaders(const std::vector<app::MaterialOverride>& materials, Reading& reading);
/// Adds the shaders, and the files beside them that they might include.
void watchShaders(const std::vector<app::MaterialOverride>& materials, FileWatch& files);

struct LoadedEnvironment {
  std::filesystem::path file;
  std::shared_ptr<const HdrImage> image;
};

LoadedEnvironment loadEnvironment(const std::filesystem::path& file, Reading& reading);

}  // namespace tessera::viewer
