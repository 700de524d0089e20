#include "render/churn.hpp"

#include <cstdlib>
#include <glm/common.hpp>
#include <string>

namespace tessera::test {
namespace {
constexpr float halfSize = 8.0F;
// Enough triangles to be culled in two parts.
constexpr std::uint32_t denseRings = 24;
}  // namespace

Churn::Churn(std::uint64_t seed, bool unbounded)
    : random(seed), halfBox_(unbounded ? 0x1p17F : 1.0F), objects_(120), owned_(6), lights_(100) {
  meshes_ = {addMesh(cube()), addMesh(sphere(9)), addMesh(quad()), addMesh(sphere(denseRings))};
  for (int i = 0; i < 5; ++i) materials_.push_back(scene.addMaterial(randomMaterial()));
  for (int i = 0; i < 150; ++i) {
    editObject();
    editLight();
  }
  camera = lookAt({0, 1, 12}, target_);
}

// Two vertices that no triangle has set its box. The middle, by which transparent objects are sorted, stays exact.
MeshHandle Churn::addMesh(Mesh mesh) {
  const glm::vec3 corner(halfBox_, halfBox_, mesh.indices.size() == 6 && halfBox_ == 1.0F ? 0.0F : halfBox_);
  mesh.positions.insert(mesh.positions.end(), {-corner, corner});
  mesh.normals.resize(mesh.positions.size());
  if (!mesh.tangents.empty()) mesh.tangents.resize(mesh.positions.size());
  if (!mesh.uv0.empty()) mesh.uv0.resize(mesh.positions.size());
  return scene.addMesh(std::move(mesh));
}

Material Churn::randomMaterial() {
  Material material = dielectric(randomPoint(random, 0.4F) + 0.5F);
  const std::uint32_t kind = random.below(6);
  material.doubleSided = kind == 1;
  if (kind == 1) {
    std::vector<std::uint8_t> texels(std::size_t{4} * 5 * 3);
    for (std::uint8_t& texel : texels) texel = static_cast<std::uint8_t>(random.below(256));
    material.texture(TextureSlot::baseColour) = textureOf(5, 3, texels);
    material.alphaMode = AlphaMode::mask;
  } else if (kind == 2) {
    material.baseColour.a = 0.4F;
    material.alphaMode = AlphaMode::blend;
  }
  return material;
}

Transform Churn::randomPlace() {
  // Many lie flat in one plane, where only the order of drawing decides what is seen.
  glm::vec3 position = randomPoint(random, halfSize);
  if (random.chance(0.2F)) return placed({position.x, position.y, 2.0}, {2.0F, 2.0F, 1e-3F});
  glm::vec3 scale = (randomPoint(random, 0.5F) + 0.52F) * (random.chance(0.1F) ? 5.0F : 1.0F);
  if (random.chance(0.15F)) scale.y = -scale.y;
  const glm::vec3 axis = randomDirection(random);
  return placed(position, scale, random.between(0.0F, 3.0F), axis);
}

void Churn::editObject() {
  ObjectHandle& object = objects_[random.below(120)];
  if (!object) {
    const MeshHandle mesh = meshes_[random.below(16) / 5];
    const MaterialHandle material = materials_[random.below(5)];
    object = scene.addObject(mesh, material, randomPlace());
  } else if (random.chance(0.3F)) {
    scene.removeObject(std::exchange(object, {}));
  } else {
    scene.moveObject(object, randomPlace());
  }
}

void Churn::editOwned() {
  Owned& owned = owned_[random.below(6)];
  if (!owned.object) {
    owned.mesh = addMesh(sphere(random.chance(0.2F) ? denseRings : 3 + random.below(9)));
    owned.material = scene.addMaterial(randomMaterial());
    owned.object = scene.addObject(owned.mesh, owned.material, randomPlace());
  } else if (random.chance(0.5F)) {
    scene.removeObject(std::exchange(owned.object, {}));
    scene.removeMesh(owned.mesh);
    scene.removeMaterial(owned.material);
  } else {
    Mesh mesh = scene.meshes()[owned.mesh];
    const glm::vec3 shift = glm::round(randomPoint(random, 16.0F)) / 16.0F;
    for (glm::vec3& position : mesh.positions) position += shift;
    scene.deformMesh(owned.mesh, mesh.positions, mesh.normals, mesh.tangents);
  }
}

void Churn::editLight() {
  const std::uint32_t index = random.below(100);
  LightHandle& handle = lights_[index];
  Light light = pointLight(randomPoint(random, halfSize), 5.0F, 5.0F);
  light.direction = randomDirection(random);
  light.type = index == 0 ? LightType::directional : random.chance(0.4F) ? LightType::spot : LightType::point;
  if (index < 2) light.rangeMetres = std::numeric_limits<float>::infinity();
  if (!handle) {
    handle = scene.addLight(light);
  } else if (random.chance(0.2F)) {
    scene.removeLight(std::exchange(handle, {}));
  } else if (random.chance(0.2F)) {
    scene.setLight(handle, light);
  } else {
    scene.moveLight(handle, light.position);
  }
}

void Churn::advance() {
  for (std::uint32_t edits = random.below(4); edits > 0; --edits) editObject();
  for (std::uint32_t edits = random.below(4); edits > 0; --edits) editLight();
  if (random.chance(0.2F)) editOwned();
  if (random.chance(0.03F)) {
    const MaterialHandle material = materials_[random.below(5)];
    scene.setMaterial(material, randomMaterial());
  }
  const bool cut = random.chance(0.1F);
  const glm::dvec3 step = randomPoint(random, cut ? 1.5F * halfSize : 0.2F);
  if (cut) target_ = randomPoint(random, 3.0F);
  camera = lookAt(cut ? step : camera.position + step, target_);
}

std::uint32_t framesFrom(const char* variable, std::uint32_t usual) {
  const char* value = std::getenv(variable);
  return value != nullptr ? static_cast<std::uint32_t>(std::stoul(value)) : usual;
}

}  // namespace tessera::test
