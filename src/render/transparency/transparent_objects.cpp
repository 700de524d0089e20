#include "render/transparency/transparent_objects.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "render/common/frustum.hpp"

namespace tessera::render {

void TransparentObjects::follow(const Scene& scene) {
  const Table<Material>& materials = scene.materials();
  materials_.resize(materials.slotCount());
  materials.forEach(materials.changesSince(materialCursor_), [&](std::uint32_t slot) {
    const KnownMaterial now{materials.handle(slot).generation, materials[slot].transparent()};
    const KnownMaterial before = std::exchange(materials_[slot], now);
    if (before.generation == now.generation && before.transparent != now.transparent) objectCursor_ = {};
  });
  const Table<Object>& objects = scene.objects();
  const Changes changes = objects.changesSince(objectCursor_);
  if (changes.everything) all_.clear();
  objects.forEach(changes, [&](std::uint32_t slot) {
    const Object& object = objects[slot];
    if (objects.alive(slot) && materials_[object.material.slot].transparent &&
        !scene.meshes()[object.mesh.slot].indices.empty()) {
      all_.insert(slot);
    } else {
      all_.erase(slot);
    }
  });
}

void TransparentObjects::update(const Scene& scene, const FrameView& cullingView, const FrameView& view) {
  follow(scene);
  const Frustum frustum(cullingView);
  sorted_.clear();
  for (const std::uint32_t slot : all_) {
    const Object& object = scene.objects()[slot];
    if (!frustum.touches(scene, object)) continue;
    const Bounds<double> box = scene.bounds(object);
    const glm::dvec3 offset = (box.low + box.high) / 2.0 - cullingView.camera.position;
    sorted_.push_back({static_cast<float>(glm::dot(glm::dvec3(cullingView.forward), offset)), slot, object.serial});
  }
  std::ranges::sort(sorted_, {}, [](const Sorted& item) { return std::pair(-item.distance, item.serial); });
  slots_.clear();
  boxes_.clear();
  for (const Sorted& item : sorted_) {
    const Bounds<double> box = paddedBounds(scene, scene.objects()[item.slot]);
    slots_.push_back(item.slot);
    boxes_.push_back(
        {plain(glm::vec3(box.low - view.camera.position)), plain(glm::vec3(box.high - view.camera.position))});
  }
}

}  // namespace tessera::render
