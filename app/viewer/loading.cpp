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

LoadedScene::LoadedScene(const Device& device, const app::Options& source, Reading& reading)
    : options(source), stage(reporting(source, reading, warnings)), renderer(device) {
  reading.step = "Uploading";
  reading.progress = partDecoded;
  // This first frame also uploads the scene and compiles its pipelines.
  meteredEv100 = renderer.meterExposure(stage.scene(), stage.camera(), stage.settings());
  renderer.finish();
}

void watchShaders(const std::vector<app::MaterialOverride>& materials, FileWatch& files) {
  for (const app::MaterialOverride& material : materials) {
    files.add(material.shaderFile);
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(fs::absolute(material.shaderFile).parent_path(), unreadable)) {
      const std::string extension = app::extensionOf(entry.path());
      if (extension == ".hlsl" || extension == ".hlsli" || extension == ".h") files.add(entry.path());
    }
  }
}

Shaders compileShaders(const std::vector<app::MaterialOverride>& materials, Reading& reading) {
  reading.step = "Compiling";
  watchShaders(materials, reading.files);
  Shaders shaders;
  for (const app::MaterialOverride& material : materials) {
    shaders.emplace_back(material.name, compileMaterialShader(material.shaderFile));
    reading.progress = static_cast<double>(shaders.size()) / static_cast<double>(materials.size());
  }
  return shaders;
}

LoadedEnvironment loadEnvironment(const fs::path& file, Reading& reading) {
  reading.files.add(file);
  return {file, std::make_shared<const HdrImage>(readHdrImage(file))};
}

}  // namespace tessera::viewer
