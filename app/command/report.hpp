// The commands' results, as text for people (report_text.cpp) and as JSON (report_json.cpp).
// Both are safe to print, whatever the names in a file are.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tessera/device.hpp>
#include <tessera/gltf.hpp>
#include <tessera/renderer.hpp>
#include <vector>

namespace tessera::app {

struct BenchFigures {
  std::uint32_t frames = 0;
  double frameMilliseconds = 0.0;  ///< The median wall time.
  double worstSpike = 1.0;  ///< The most that a frame's time exceeds the median of its neighbours by, as a ratio.
  double loadMilliseconds = 0.0;
  std::uint64_t peakResidentBytes = 0;
};

struct FrameReport {
  Adapter adapter;
  RenderSettings settings;
  FrameStatistics statistics;  ///< Its CPU time includes posing the scene.
  std::optional<BenchFigures> bench;
};

struct SceneReport {
  ModelInfo info;
  std::uint64_t objects = 0;
  std::uint64_t triangles = 0;  ///< Of all objects, so a mesh counts as often as it is used.
  std::uint64_t meshes = 0;
  std::uint64_t pointLights = 0;
  std::uint64_t spotLights = 0;
  std::uint64_t directionalLights = 0;
  std::uint64_t lightsWithoutRange = 0;
  Bounds<double> bounds;
  std::vector<std::string> materials;
  std::vector<NamedCamera> cameras;
  std::vector<AnimationClip> animations;
};

std::string toText(const FrameReport& report);
std::string toText(const SceneReport& report);
std::string toText(const std::vector<Adapter>& adapters);

std::string toJson(const FrameReport& report);
std::string toJson(const SceneReport& report);
std::string toJson(const std::vector<Adapter>& adapters);

/// One line of a terminal, for `done` frames out of `total` after this much time.
std::string progressBar(std::uint64_t done, std::uint64_t total, double milliseconds);

const char* nameOf(Occlusion mode);
const char* nameOf(AdapterKind kind);
const char* nameOf(Projection projection);

inline double mebibytes(std::uint64_t bytes) {
  return static_cast<double>(bytes) / (1024.0 * 1024.0);
}

}  // namespace tessera::app
