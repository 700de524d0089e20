// The reads that the viewer runs on other threads. Each throws Error.
#pragma once

#include <memory>
#include <vector>

#include "common/stage.hpp"
#include "viewer/source.hpp"

namespace tessera::viewer {

/// Each with the name of its material.
using Shaders = std::vector<std::pair<std::string, std::shared_ptr<const MaterialShader>>>;

Shaders compileShaders(const std::vector<app::MaterialOverride>& materials, FileWatch& files);

/// With a Renderer of its own, so that the scene before it stays on show until it has drawn its first frame.
struct LoadedScene {
  /// Compiles the options' shaders, unless it is given them.
  LoadedScene(const Device& device, const app::Options& source, const Shaders& known, Reading& reading);

  std::vector<std::string> warnings;
  app::Options options;
  FileWatch shaderFiles;
  Shaders shaders;
  app::Stage stage;
  Renderer renderer;
  float meteredEv100 = 0.0F;
};

struct LoadedEnvironment {
  std::filesystem::path file;
  std::shared_ptr<const HdrImage> image;
};

LoadedEnvironment loadEnvironment(const std::filesystem::path& file, Reading& reading);

}  // namespace tessera::viewer
