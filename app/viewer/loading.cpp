#include "viewer/loading.hpp"

#include <tessera/image_file.hpp>
#include <tessera/material_shader.hpp>

#include "common/terminal.hpp"

namespace tessera::viewer {
namespace {

namespace fs = std::filesystem;

// Of the whole wait: decoding runs from the first to the second.
constexpr double partRead = 0.1;
constexpr double partDecoded = 0.8;

app::Options reporting(app::Options options, Reading& reading, std::vector<std::string>& warnings) {
  if (!options.sceneFile.empty()) reading.files.add(options.sceneFile);
  if (options.settings.environmentImage) options.environmentFile.clear();
  options.materials.clear();
  options.gltf.onFile = [&reading](const fs::path& file) { reading.files.add(file); };
  options.gltf.onProgress = [&reading](double part) {
    reading.step = "Decoding";
    reading.progress = partRead + part * (partDecoded - partRead);
  };
  options.gltf.onMessage = [&warnings](Severity severity, std::string_view text) {
    app::printMessage(severity, text);
    warnings.emplace_back(text);
  };
  return options;
}

}  // namespace

LoadedScene::LoadedScene(const Device& device, const app::Options& source, const Shaders& known, Reading& reading)
    : options(source),
      shaders(known.empty() ? compileShaders(source.materials, shaderFiles) : known),
      stage(reporting(source, reading, warnings)),
      renderer(device) {
  for (const auto& [material, shader] : shaders) stage.setShader(material, shader);
  reading.step = "Uploading";
  reading.progress = partDecoded;
  // This first frame also uploads the scene and compiles its pipelines.
  meteredEv100 = stage.meter(renderer);
  renderer.finish();
}

Shaders compileShaders(const std::vector<app::MaterialOverride>& materials, FileWatch& files) {
  Shaders shaders;
  const auto watch = [&files](const fs::path& file) { files.add(file); };
  for (const auto& [name, file] : materials) shaders.emplace_back(name, compileMaterialShader(file, watch));
  return shaders;
}

LoadedEnvironment loadEnvironment(const fs::path& file, Reading& reading) {
  reading.files.add(file);
  return {file, std::make_shared<const HdrImage>(readHdrImage(file))};
}

}  // namespace tessera::viewer
