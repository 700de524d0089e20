#include "render/lighting/scene_casters.hpp"

#include "render/resident/gpu_objects.hpp"
#include "scene/parallel.hpp"

namespace tessera::render {
namespace {

// Fewer are not worth starting threads for.
constexpr std::size_t trianglesForThreads = 16384;

template <class Vector>
std::span<const float> floatsOf(const std::vector<Vector>& values, bool wanted = true) {
  return {reinterpret_cast<const float*>(values.data()), wanted ? values.size() * Vector::length() : 0};
}

CasterGeometry geometryOf(const Mesh& mesh, std::uint8_t reads) {
  return {floatsOf(mesh.positions),
          mesh.indices,
          floatsOf(mesh.normals),
          floatsOf(mesh.uv0, (reads & CasterSurfaces::readsUv0) != 0),
          floatsOf(mesh.uv1, (reads & CasterSurfaces::readsUv1) != 0),
          floatsOf(mesh.colours, (reads & CasterSurfaces::readsColours) != 0)};
}

}  // namespace

SceneCasters::SceneCasters(const Scene& scene) : casters(parallelFor) {
  scene.meshes().changesSince(meshCursor_);
}

bool SceneCasters::follows(const Scene& scene) const {
  ChangeCursor now;
  scene.meshes().changesSince(now);
  return now.table == meshCursor_.table;
}

void SceneCasters::update(const Scene& scene) {
  if (surfaces_.update(scene, casters)) objectCursor_ = {};
  meshes_.resize(scene.meshes().slotCount());
  scene.meshes().forEach(scene.meshes().changesSince(meshCursor_),
                         [&](std::uint32_t slot) { followMesh(scene, slot); });

  const Table<Object>& objects = scene.objects();
  const Changes changes = objects.changesSince(objectCursor_);
  objects.forEach(changes, [&](std::uint32_t slot) {
    if (!casts(scene, slot)) return;
    KnownMesh& mesh = meshes_[objects[slot].mesh.slot];
    const std::uint8_t reads = mesh.reads | surfaces_.roleOf(objects[slot].material.slot).reads;
    if (std::exchange(mesh.reads, reads) != reads || !mesh.built) makeStale(objects[slot].mesh.slot);
  });
  buildStale(scene);
  objects.forEach(changes, [&](std::uint32_t slot) {
    anyFlagged_ = anyFlagged_ || (objects.alive(slot) && !objects[slot].castsShadows);
    if (!casts(scene, slot)) return casters.removeInstance(slot);
    casters.setInstance(slot, objects[slot].mesh.slot, objects[slot].material.slot, instanceOf(objects[slot]));
  });
  for (const std::uint32_t slot : std::exchange(gone_, {})) {
    if (!meshes_[slot].built) casters.removeMesh(slot);
  }
}

bool SceneCasters::casts(const Scene& scene, std::uint32_t slot) const {
  const Object& object = scene.objects()[slot];
  return scene.objects().alive(slot) && object.castsShadows && surfaces_.roleOf(object.material.slot).casts &&
         scene.meshes()[object.mesh.slot].triangleCount() != 0;
}

void SceneCasters::followMesh(const Scene& scene, std::uint32_t slot) {
  KnownMesh& mesh = meshes_[slot];
  if (!mesh.built) return;
  if (mesh.generation == scene.meshes().handle(slot).generation) return makeStale(slot);
  mesh = {};
  gone_.push_back(slot);
}

void SceneCasters::makeStale(std::uint32_t slot) {
  if (!std::exchange(meshes_[slot].stale, true)) stale_.push_back(slot);
}

// A mesh that is much of the work gets all threads, and the others one each.
void SceneCasters::buildStale(const Scene& scene) {
  const auto trianglesOf = [&](std::uint32_t slot) { return scene.meshes()[slot].triangleCount(); };
  const auto build = [&](std::uint32_t slot, const ParallelFor& threads) {
    KnownMesh& mesh = meshes_[slot];
    const CasterGeometry geometry = geometryOf(scene.meshes()[slot], mesh.reads);
    mesh.built = mesh.built ? mesh.built->deformed(geometry, threads) : CasterMesh(geometry, threads);
    mesh.generation = scene.meshes().handle(slot).generation;
    mesh.stale = false;
  };
  std::size_t left = 0;
  for (const std::uint32_t slot : stale_) left += trianglesOf(slot);
  std::ranges::sort(stale_, std::greater{}, trianglesOf);
  std::size_t next = 0;
  for (; next < stale_.size(); ++next) {
    const std::size_t triangles = trianglesOf(stale_[next]);
    if (left >= trianglesForThreads && (triangles < left / 8 || triangles < 4 * trianglesForThreads)) break;
    build(stale_[next], parallelFor);
    left -= triangles;
  }
  parallelFor(stale_.size() - next, [&](std::size_t i) { build(stale_[next + i], {}); });
  for (const std::uint32_t slot : std::exchange(stale_, {})) casters.setMesh(slot, *meshes_[slot].built);
}

}  // namespace tessera::render
