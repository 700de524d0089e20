// The command line, as docs/command.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <tessera/device.hpp>
#include <tessera/gltf.hpp>
#include <tessera/renderer.hpp>
#include <vector>

namespace tessera::app {

enum class Command { render, view, bench, info };

struct MaterialOverride {
  std::string name;
  std::filesystem::path shaderFile;
};

struct CameraOptions {
  std::string name;  ///< Or an index. Empty: the scene's first.
  std::optional<glm::dvec3> eye;
  std::optional<glm::dvec3> target;
  std::optional<float> yFovRadians;
  double orbitRadiansPerSecond = 0.0;
};

/// Both ends are included.
struct FrameRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// Of a picture with this width ÷ height.
std::uint32_t heightFor(std::uint32_t width, float aspect);

struct Options {
  Command command = Command::render;

  std::filesystem::path sceneFile;  ///< Empty: the built-in city.
  GltfOptions gltf;
  std::string animation;
  std::vector<MaterialOverride> materials;
  std::uint32_t addedLights = 0;
  CameraOptions camera;
  double seconds = 0.0;

  DeviceOptions device;
  RenderSettings settings;  ///< Without the environment's image, which a Stage reads from `environmentFile`.
  std::filesystem::path environmentFile;
  bool heightFollowsCamera = false;  ///< The settings have that of 16:9 until a Stage knows better.

  std::filesystem::path outputFile;
  std::filesystem::path statisticsFile;
  std::optional<FrameRange> frames;
  double framesPerSecond = 30.0;
  bool skipExisting = false;
  std::uint32_t benchFrames = 0;  ///< 0: as many as take a second or two.
  bool json = false;
};

/// Reads the arguments that follow the program's name; the first is the command.
/// Returns nothing after it has printed the help or the version. Throws UsageError.
std::optional<Options> parseCommandLine(const std::vector<std::string>& arguments);

/// A file's extension with its dot, in lower case.
std::string extensionOf(const std::filesystem::path& file);
/// Whether its extension is that of an environment's image.
bool isEnvironmentFile(const std::filesystem::path& file);

}  // namespace tessera::app
