// Estimates about a whole scene come from a sample of it.
#pragma once

#include <glm/geometric.hpp>
#include <random>

#include "render/resident/gpu_lights.hpp"

namespace tessera::render {

/// Visits one slot out of each `stride`, at a random place so that no pattern in the scene's order can mislead.
template <class Item, class Visit>
void forSample(const Table<Item>& items, std::uint32_t stride, Visit visit) {
  std::minstd_rand random;  // Never seeded: the same frame must get the same answer.
  for (std::uint64_t first = 0; first < items.slotCount(); first += stride) {
    const auto slot = static_cast<std::uint32_t>(first + random() % stride);
    if (slot < items.slotCount() && items.alive(slot)) visit(items[slot]);
  }
}

/// By its cone, and a range from rangeOf().
inline bool reaches(const Light& light, double range, const glm::dvec3& point) {
  const glm::dvec3 offset = point - light.position;
  const double squared = glm::dot(offset, offset);
  return (range < 0.0 || squared < range * range) &&
         (light.type != LightType::spot ||
          glm::dot(offset, glm::dvec3(light.direction)) > std::sqrt(squared) * std::cos(light.outerConeRadians));
}

}  // namespace tessera::render
