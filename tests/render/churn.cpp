#include "render/churn.hpp"

#include <cstdlib>
#include <string>

namespace tessera::test {
namespace {
constexpr float halfSize = 8.0F;
}

Churn::Churn(std::uint64_t seed) : random(seed), objects_(120), owned_(6), lights_(100) {
  meshes_ = {scene.addMesh(cube()), scene.addMesh(sphere(9)), scene.addMesh(quad())};
  for (int i = 0; i < 5; ++i) materials_.push_back(scene.addMaterial(randomMaterial()));
  for (int i = 0; i < 150; ++i) {
    editObject();
    editLight();
  }
  camera = lookAt({0, 1, 12}, target_);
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
    const MeshHandle mesh = meshes_[random.below(3)];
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
    owned.mesh = scene.addMesh(sphere(3 + random.below(9)));
    owned.material = scene.addMaterial(randomMaterial());
    owned.object = scene.addObject(owned.mesh, owned.material, randomPlace());
  } else if (random.chance(0.5F)) {
    scene.removeObject(std::exchange(owned.object, {}));
    scene.removeMesh(owned.mesh);
    scene.removeMaterial(owned.material);
  } else {
    Mesh mesh = scene.meshes()[owned.mesh];
    const glm::vec3 shift = randomPoint(random, 1.0F);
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
