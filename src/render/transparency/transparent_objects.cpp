#include "render/transparency/transparent_objects.hpp"

#include <algorithm>
#include <glm/common.hpp>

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
  if (changes.everything) slots_.clear();
  bool changed = scene.meshes().changesSince(meshCursor_).any() || changes.everything;
  objects.forEach(changes, [&](std::uint32_t slot) {
    const Object& object = objects[slot];
    if (objects.alive(slot) && materials_[object.material.slot].transparent &&
        !scene.meshes()[object.mesh.slot].indices.empty()) {
      slots_.insert(slot);
      changed = true;
    } else {
      changed = slots_.erase(slot) != 0 || changed;
    }
  });
  if (!changed) return;
  all_.clear();
  for (const std::uint32_t slot : slots_) {
    const Mesh& mesh = scene.meshes()[objects[slot].mesh.slot];
    const std::size_t primitives = mesh.topology == Topology::triangles ? mesh.triangleCount() : mesh.indices.size();
    all_.push_back({paddedBounds(scene, objects[slot]), static_cast<std::uint32_t>(primitives)});
  }
}

void TransparentObjects::update(const Scene& scene, const FrameView& cullingView, const FrameView& view) {
  // More seldom leave much of the picture free, and take time to measure.
  constexpr std::size_t mostMeasured = 256;
  follow(scene);
  const Frustum frustum(cullingView);
  boxes_.clear();
  glm::uvec2 low(~0U);
  glm::uvec2 high(0U);
  double fragments = 0.0;
  for (const auto& [bounds, primitives] : all_) {
    if (!frustum.touches(bounds)) continue;
    const Box& box = boxes_.emplace_back(plain(glm::vec3(bounds.low - view.camera.position)),
                                         plain(glm::vec3(bounds.high - view.camera.position)));
    const Viewport area = boxes_.size() <= mostMeasured ? rectangleOf(box, view) : view.passView.viewport;
    low = glm::min(low, {area.x, area.y});
    high = glm::max(high, {area.x + area.width, area.y + area.height});
    // A triangle that is clipped becomes several, which can share a pixel.
    fragments += 2.0 * primitives * area.width * area.height;
  }
  footprint_ = {};
  if (fragments != 0.0)
    footprint_ = {{low.x, low.y, high.x - low.x, high.y - low.y},
                  static_cast<std::uint64_t>(std::min(fragments, 1e18))};
}

}  // namespace tessera::render
