#include "common/surface_samples.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace tessera::app {
namespace {

struct MeshAreas {
  std::vector<double> runningTotal;  ///< One for each triangle.
  glm::dvec3 projected{0.0};         ///< The total as seen along each axis.
};

glm::dvec3 corner(const Mesh& mesh, std::size_t triangle, std::size_t index) {
  return mesh.positions[mesh.indices[3 * triangle + index]];
}

MeshAreas measure(const Mesh& mesh) {
  MeshAreas areas;
  double total = 0.0;
  for (std::size_t triangle = 0; triangle < mesh.triangleCount(); ++triangle) {
    const glm::dvec3 first = corner(mesh, triangle, 0);
    const glm::dvec3 normal = glm::cross(corner(mesh, triangle, 1) - first, corner(mesh, triangle, 2) - first);
    total += glm::length(normal);
    areas.runningTotal.push_back(total);
    areas.projected += glm::abs(normal);
  }
  return areas;
}

/// Exact under a uniform scale, and for stretched boxes.
double worldArea(const MeshAreas& areas, const glm::dmat3& linear) {
  const double projected = glm::dot(areas.projected, glm::dvec3(1.0));
  if (projected == 0.0) return 0.0;
  const glm::dvec3 stretch(glm::length(glm::cross(linear[1], linear[2])), glm::length(glm::cross(linear[2], linear[0])),
                           glm::length(glm::cross(linear[0], linear[1])));
  return areas.runningTotal.back() * glm::dot(areas.projected, stretch) / projected;
}

glm::dvec3 samplePoint(const Mesh& mesh, const MeshAreas& areas, Random& random) {
  const auto found = std::ranges::lower_bound(areas.runningTotal, random.unit() * areas.runningTotal.back());
  const auto triangle = static_cast<std::size_t>(found - areas.runningTotal.begin());
  const glm::dvec3 onEdge = glm::mix(corner(mesh, triangle, 1), corner(mesh, triangle, 2), double{random.unit()});
  return glm::mix(corner(mesh, triangle, 0), onEdge, std::sqrt(double{random.unit()}));
}

}  // namespace

std::vector<glm::dvec3> sampleSurfaces(const Scene& scene, std::size_t count, Random& random) {
  const Table<Object>& objects = scene.objects();
  std::vector<MeshAreas> meshAreas(scene.meshes().slotCount());
  for (std::uint32_t slot = 0; slot < meshAreas.size(); ++slot) meshAreas[slot] = measure(scene.meshes()[slot]);

  std::vector<double> runningTotal(objects.slotCount());
  double total = 0.0;
  for (std::uint32_t slot = 0; slot < objects.slotCount(); ++slot) {
    const Object& object = objects[slot];
    const bool isLit = objects.alive(slot) && !scene.materials()[object.material].unlit;
    if (isLit) total += worldArea(meshAreas[object.mesh.slot], object.worldFromObject.linear);
    runningTotal[slot] = total;
  }

  std::vector<glm::dvec3> points;
  for (std::size_t i = 0; i < count && total > 0.0; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    const auto slot = std::ranges::lower_bound(runningTotal, share * total) - runningTotal.begin();
    const Object& object = objects[static_cast<std::uint32_t>(slot)];
    const glm::dvec3 point = samplePoint(scene.meshes()[object.mesh], meshAreas[object.mesh.slot], random);
    points.push_back(glm::dmat3(object.worldFromObject.linear) * point + object.worldFromObject.translation);
  }
  return points;
}

}  // namespace tessera::app
