#include <cmath>
#include <nlohmann/json.hpp>

#include "command/report.hpp"

namespace tessera::app {
namespace {

using Json = nlohmann::ordered_json;

/// One line of ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string serialize(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

double rounded(double value) {
  return std::round(value * 1e4) / 1e4;
}

Json point(const glm::dvec3& position) {
  return {position.x, position.y, position.z};
}

Json passTimes(const FrameStatistics& frame) {
  Json times = Json::object();
  for (const PassTime& pass : frame.gpuPasses) {
    const std::string key(pass.name);
    times[key] = rounded(times.value(key, 0.0) + pass.milliseconds);
  }
  times["total"] = rounded(frame.gpuMilliseconds);
  return times;
}

}  // namespace

std::string toJson(const FrameReport& report) {
  const FrameStatistics& frame = report.statistics;
  Json json;
  json["adapter"] = report.adapter.name;
  json["width"] = report.settings.width;
  json["height"] = report.settings.height;
  json["msaa"] = report.settings.msaa;
  json["exposure_ev100"] = report.settings.exposureEv100.value_or(frame.exposureEv100);
  json["occlusion"] = nameOf(frame.occlusion);
  json["objects"] = frame.objects;
  json["objects_in_frustum"] = frame.objectsInFrustum;
  json["objects_drawn"] = frame.objectsDrawn;
  json["triangles_drawn"] = frame.trianglesDrawn;
  json["lights"] = frame.lights;
  json["lights_per_pixel"] = rounded(frame.lightsPerPixel);
  json["shadow_beams"] = frame.shadowBeams;
  json["shadow_rays"] = frame.shadowRays;
  json["gpu_ms"] = passTimes(frame);
  json["cpu_ms"] = rounded(frame.cpuMilliseconds);
  if (const auto& bench = report.bench) {
    json["frames"] = bench->frames;
    json["frame_ms"] = rounded(bench->frameMilliseconds);
    json["worst_frame_ratio"] = rounded(bench->worstSpike);
    json["load_ms"] = rounded(bench->loadMilliseconds);
    json["peak_rss_mb"] = rounded(mebibytes(bench->peakResidentBytes));
    json["gpu_memory_mb"] = rounded(mebibytes(frame.gpuMemoryBytes));
  }
  return serialize(json);
}

std::string toJson(const SceneReport& report) {
  Json json;
  json["generator"] = report.info.generator;
  json["extensions"] = report.info.extensions;
  json["scenes"] = report.info.scenes;
  json["nodes"] = report.info.nodes;
  json["objects"] = report.objects;
  json["meshes"] = report.meshes;
  json["triangles"] = report.triangles;
  json["bounds"] = nullptr;
  if (!report.bounds.empty()) json["bounds"] = {{"min", point(report.bounds.low)}, {"max", point(report.bounds.high)}};
  json["lights"] = report.pointLights + report.spotLights + report.directionalLights;
  json["point_lights"] = report.pointLights;
  json["spot_lights"] = report.spotLights;
  json["directional_lights"] = report.directionalLights;
  json["lights_without_range"] = report.lightsWithoutRange;
  json["images"] = report.info.images;
  json["materials"] = report.materials;
  json["cameras"] = Json::array();
  for (const NamedCamera& named : report.cameras) {
    json["cameras"].push_back({{"name", named.name},
                               {"projection", nameOf(named.camera.projection)},
                               {"position", point(named.camera.position)}});
  }
  json["animations"] = Json::array();
  for (const AnimationClip& clip : report.animations) {
    json["animations"].push_back({{"name", clip.name}, {"seconds", clip.seconds}});
  }
  return serialize(json);
}

std::string toJson(const std::vector<Adapter>& adapters) {
  Json list = Json::array();
  for (const Adapter& adapter : adapters) {
    list.push_back({{"name", adapter.name},
                    {"kind", nameOf(adapter.kind)},
                    {"memory_mb", rounded(mebibytes(adapter.memoryBytes))}});
  }
  return serialize({{"adapters", list}});
}

}  // namespace tessera::app
