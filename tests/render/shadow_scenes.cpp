#include "render/shadow_scenes.hpp"

#include <algorithm>

#include "render/oracle.hpp"

namespace tessera::test {

CardScene::CardScene(const Material& cardMaterial, double metresPerUnit, const glm::dvec3& at)
    : unit(metresPerUnit), origin(at), camera(lookAt(place({0.2, -0.4, 2.5}), place({0, 0, 0}), 1.3F)) {
  const MeshHandle mesh = scene.addMesh(quad());
  const glm::vec3 size(static_cast<float>(unit));
  floor = scene.addMaterial(dielectric());
  scene.addObject(mesh, floor, placed(place({0, 0, 0}), 6.0F * size));
  material = scene.addMaterial(cardMaterial);
  card = scene.addObject(mesh, material, placed(place({0, 0, 3}), 0.5F * size));
}

std::vector<Light> lightsOver(const CardScene& stage) {
  const auto range = static_cast<float>(20 * stage.unit);
  const glm::dvec3 position = stage.place({0.3, 0.2, 6});
  return {sun({0.15F, 0.1F, -1.0F}), pointLight(position, range), pointLight(position, unlimited),
          spot(position, {0.05F, 0.0F, -1.0F}, 0.5F, range), spot(position, {1.0F, 0.3F, -1.0F}, 1.5F, range)};
}

Light spot(const glm::dvec3& position, const glm::vec3& direction, float outerRadians, float range) {
  return {.type = LightType::spot,
          .position = position,
          .direction = direction,
          .rangeMetres = range,
          .outerConeRadians = outerRadians};
}

Material halfCutAway() {
  Material leaf = dielectric();
  leaf.alphaMode = AlphaMode::mask;
  Texture& texture = leaf.texture(TextureSlot::baseColour);
  texture = textureOf(2, 1, {255, 255, 255, 255, 255, 255, 255, 0});
  texture.sampler = {.magnify = Filter::nearest, .minify = Filter::nearest, .mip = MipFilter::none};
  return leaf;
}

Material blended(float alpha) {
  Material material = dielectric();
  material.alphaMode = AlphaMode::blend;
  material.baseColour.a = alpha;
  return material;
}

Material glass(const glm::vec3& colour, float transmission) {
  Material material = dielectric(colour);
  material.transmission = transmission;
  return material;
}

RenderSettings withShadows(std::uint32_t side, std::uint32_t msaa) {
  RenderSettings settings = plainSettings(side, side, msaa);
  settings.shadows = true;
  return settings;
}

std::vector<float> litShares(const Scene& scene, const Camera& camera, RenderSettings settings) {
  const HdrImage shadowed = radiance(scene, camera, settings);
  settings.shadows = false;
  const HdrImage full = radiance(scene, camera, settings);
  std::vector<float> shares;
  for (std::size_t i = 0; i < full.rgba.size(); i += 4) shares.push_back(shadowed.rgba[i] / full.rgba[i]);
  return shares;
}

std::size_t countBetween(const std::vector<float>& shares, float low, float high) {
  return std::ranges::count_if(shares, [&](float share) { return share >= low && share <= high; });
}

std::size_t dimmedOnBall(const std::vector<float>& shares, const Camera& camera) {
  const auto side = static_cast<std::uint32_t>(std::sqrt(shares.size()));
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < shares.size(); ++i) {
    const Ray ray = rayThrough(camera, i % side, i / side, side, side);
    count += glm::length(glm::cross(ray.origin, glm::normalize(ray.direction))) < 0.97 && shares[i] < 0.999F ? 1 : 0;
  }
  return count;
}

}  // namespace tessera::test
