#include <atomic>
#include <glm/common.hpp>
#include <random>
#include <tessera/scene.hpp>

#include "scene/checks.hpp"

namespace tessera {

std::uint64_t newTableIdentity() {
  // A plugin has a counter of its own, which must not give the same numbers.
  static std::atomic<std::uint64_t> last{(std::uint64_t{std::random_device()()} + 1) * 0x9E3779B97F4A7C15U};
  return ++last;
}

MeshHandle Scene::addMesh(Mesh mesh) {
  prepareMesh(mesh);
  meshUsers_.resize(std::size_t{meshes_.slotCount()} + 1);
  return meshes_.add(std::move(mesh));
}

void Scene::deformMesh(MeshHandle mesh, std::vector<glm::vec3> positions, std::vector<glm::vec3> normals,
                       std::vector<glm::vec4> tangents) {
  const Mesh& current = meshes_[mesh];
  require(positions.size() == current.positions.size() && normals.size() == current.normals.size() &&
              tangents.size() == current.tangents.size(),
          "a deformation changes the length of a mesh's attribute");
  Mesh posed{.topology = current.topology,
             .positions = std::move(positions),
             .normals = std::move(normals),
             .tangents = std::move(tangents)};
  prepareVertices(posed, current.indices);

  Mesh& target = meshes_.edit(mesh);
  target.positions = std::move(posed.positions);
  target.normals = std::move(posed.normals);
  target.tangents = std::move(posed.tangents);
  target.bounds = posed.bounds;
}

void Scene::removeMesh(MeshHandle mesh) {
  require(!meshes_.contains(mesh) || meshUsers_[mesh.slot] == 0, "an object still uses the mesh", ErrorKind::misuse);
  meshes_.remove(mesh);
}

MaterialHandle Scene::addMaterial(Material material) {
  checkMaterial(material);
  materialUsers_.resize(std::size_t{materials_.slotCount()} + 1);
  return materials_.add(std::move(material));
}

void Scene::setMaterial(MaterialHandle handle, Material material) {
  checkMaterial(material);
  materials_.edit(handle) = std::move(material);
}

void Scene::removeMaterial(MaterialHandle material) {
  require(!materials_.contains(material) || materialUsers_[material.slot] == 0, "an object still uses the material",
          ErrorKind::misuse);
  materials_.remove(material);
}

void Scene::reserveObjects(std::size_t count) {
  objects_.reserve(count);
}

ObjectHandle Scene::addObject(MeshHandle mesh, MaterialHandle material, const Transform& worldFromObject) {
  require(meshes_.contains(mesh), "the mesh's handle is empty, stale or another scene's", ErrorKind::misuse);
  require(materials_.contains(material), "the material's handle is empty, stale or another scene's", ErrorKind::misuse);
  checkTransform(worldFromObject);
  const ObjectHandle handle = objects_.add({mesh, material, worldFromObject, objectsAdded_});
  ++objectsAdded_;
  ++meshUsers_[mesh.slot];
  ++materialUsers_[material.slot];
  triangleCount_.value += meshes_[mesh.slot].triangleCount();
  return handle;
}

void Scene::moveObject(ObjectHandle object, const Transform& worldFromObject) {
  checkTransform(worldFromObject);
  objects_.edit(object).worldFromObject = worldFromObject;
}

void Scene::removeObject(ObjectHandle object) {
  const Object removed = objects_[object];
  objects_.remove(object);
  --meshUsers_[removed.mesh.slot];
  --materialUsers_[removed.material.slot];
  triangleCount_.value -= meshes_[removed.mesh.slot].triangleCount();
}

LightHandle Scene::addLight(const Light& light) {
  ++lightEdits_;
  return lights_.add(preparedLight(light));
}

void Scene::setLight(LightHandle handle, const Light& light) {
  const Light prepared = preparedLight(light);
  lights_.edit(handle) = prepared;
  ++lightEdits_;
}

void Scene::removeLight(LightHandle light) {
  lights_.remove(light);
  ++lightEdits_;
}

Bounds<double> Scene::bounds(const Object& object) const {
  const Bounds<float>& box = meshes_[object.mesh].bounds;
  if (box.empty()) return {};
  Bounds<double> world{object.worldFromObject.translation, object.worldFromObject.translation};
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 column(object.worldFromObject.linear[axis]);
    const glm::dvec3 fromLow = column * static_cast<double>(box.low[axis]);
    const glm::dvec3 fromHigh = column * static_cast<double>(box.high[axis]);
    world.low += glm::min(fromLow, fromHigh);
    world.high += glm::max(fromLow, fromHigh);
  }
  return world;
}

Bounds<double> Scene::bounds() const {
  Bounds<double> all;
  for (std::uint32_t slot = 0; slot < objects_.slotCount(); ++slot) {
    if (!objects_.alive(slot)) continue;
    const Bounds<double> box = bounds(objects_[slot]);
    all.low = glm::min(all.low, box.low);
    all.high = glm::max(all.high, box.high);
  }
  return all;
}

}  // namespace tessera
