#include <cmath>
#include <cstdio>

#include "command/commands.hpp"
#include "command/report.hpp"
#include "common/stage.hpp"

namespace tessera::app {
namespace {

template <class Item, class Visit>
void forEachAlive(const Table<Item>& table, Visit visit) {
  for (std::uint32_t slot = 0; slot < table.slotCount(); ++slot) {
    if (table.alive(slot)) visit(table[slot]);
  }
}

SceneReport describe(const Model& model) {
  const Scene& scene = model.scene();
  SceneReport report{.info = model.info(),
                     .objects = scene.objects().size(),
                     .meshes = scene.meshes().size(),
                     .bounds = scene.bounds(),
                     .cameras = {model.cameras().begin(), model.cameras().end()},
                     .animations = {model.animations().begin(), model.animations().end()}};
  forEachAlive(scene.objects(),
               [&](const Object& object) { report.triangles += scene.meshes()[object.mesh].triangleCount(); });
  forEachAlive(scene.lights(), [&](const Light& light) {
    if (light.type == LightType::point) ++report.pointLights;
    if (light.type == LightType::spot) ++report.spotLights;
    if (light.type == LightType::directional) ++report.directionalLights;
    if (light.type != LightType::directional && std::isinf(light.rangeMetres)) ++report.lightsWithoutRange;
  });
  forEachAlive(scene.materials(), [&](const Material& material) { report.materials.push_back(material.name); });
  return report;
}

}  // namespace

void runInfo(const Options& options) {
  const auto print = [&](const auto& report) {
    std::fputs((options.json ? toJson(report) : toText(report)).c_str(), stdout);
  };
  if (options.sceneFile.empty()) return print(listAdapters());
  print(describe(Model(options.sceneFile, options.gltf)));
}

}  // namespace tessera::app
