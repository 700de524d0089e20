#include "city/materials.hpp"

#include "city/textures.hpp"

namespace tessera::app::city {
namespace {

using glm::vec3;

Material plain(const char* name, float roughness, float metallic = 0.0F) {
  return {.name = name, .metallic = metallic, .roughness = roughness};
}

Material textured(const char* name, const SurfaceTextures& images, float tileMetres) {
  Material material = plain(name, 1.0F);
  const glm::mat3x2 scale(1.0F / tileMetres);
  material.texture(TextureSlot::baseColour) = {.image = images.colour, .textureFromUv = scale};
  material.texture(TextureSlot::metallicRoughness) = {.image = images.roughness, .textureFromUv = scale};
  material.texture(TextureSlot::normal) = {.image = images.normal, .textureFromUv = scale};
  return material;
}

Glow addGlow(Scene& scene, const char* name, const vec3& colour, float nits) {
  Material material = plain(name, 0.6F);
  material.baseColour = {0.0F, 0.0F, 0.0F, 1.0F};
  material.emissive = nits * colour;
  return {scene.addMaterial(material), colour};
}

}  // namespace

Materials::Materials(Scene& scene)
    : metal(scene.addMaterial(plain("metal", 0.42F, 0.6F))),
      matte(scene.addMaterial(plain("matte", 0.85F))),
      warm(addGlow(scene, "warm_lamp", {1.0F, 0.62F, 0.28F}, 9.0F)),
      white(addGlow(scene, "white_lamp", {1.0F, 0.93F, 0.82F}, 40.0F)),
      red(addGlow(scene, "red_neon", {1.0F, 0.04F, 0.025F}, 2.4F)),
      amber(addGlow(scene, "amber_neon", {1.0F, 0.42F, 0.04F}, 2.4F)),
      green(addGlow(scene, "green_neon", {0.06F, 1.0F, 0.35F}, 1.7F)),
      cyan(addGlow(scene, "cyan_neon", {0.04F, 0.62F, 1.0F}, 2.3F)),
      pink(addGlow(scene, "pink_neon", {1.0F, 0.07F, 0.42F}, 2.4F)),
      violet(addGlow(scene, "violet_neon", {0.42F, 0.14F, 1.0F}, 2.8F)) {
  const SurfaceTextures road = asphaltTextures();
  asphalt = scene.addMaterial(textured("asphalt", road, 16.0F));
  roadPaint = scene.addMaterial(textured("road_paint", road, 16.0F));
  paving = scene.addMaterial(textured("paving", slabTextures(8, 8, 0.0F, 0.38F), 6.0F));
  masonry = scene.addMaterial(textured("masonry", slabTextures(8, 16, 0.5F, 0.8F), 4.0F));

  Material hazy = plain("distant_masonry", 0.7F);
  hazy.emissive = {0.014F, 0.016F, 0.04F};
  distantMasonry = scene.addMaterial(hazy);

  Material rooms = plain("windows", 0.22F);
  rooms.baseColour = {0.03F, 0.04F, 0.06F, 1.0F};
  rooms.emissive = vec3(4.2F);
  rooms.texture(TextureSlot::emissive).image = roomsTexture();
  windows = scene.addMaterial(rooms);

  Material lacquer = plain("car_paint", 0.4F, 0.1F);
  lacquer.clearcoat = 1.0F;
  lacquer.clearcoatRoughness = 0.16F;
  carPaint = scene.addMaterial(lacquer);

  Material pane = plain("glass", 0.15F);
  pane.baseColour = {0.25F, 0.35F, 0.4F, 0.2F};
  pane.alphaMode = AlphaMode::blend;
  pane.doubleSided = true;
  glass = scene.addMaterial(pane);

  Material leaf = plain("leaves", 0.6F);
  leaf.doubleSided = true;
  leaves = scene.addMaterial(leaf);

  Material backdrop = plain("sky", 1.0F);
  backdrop.unlit = true;
  backdrop.texture(TextureSlot::baseColour) = {.image = skyTexture(), .sampler = {.wrapV = Wrap::clamp}};
  sky = scene.addMaterial(backdrop);
}

}  // namespace tessera::app::city
