// Which lights each pixel sees, against Embree. A custom material turns the lights into bits of the picture.
#include "render/embree.hpp"

#include <fstream>
#include <glm/geometric.hpp>
#include <random>
#include <tessera/gltf.hpp>
#include <tessera/material_shader.hpp>

#include "render/shadow_scenes.hpp"

namespace tessera::test {
namespace {

constexpr std::uint32_t bitsInChannel = 20;
constexpr std::uint32_t lightsInPicture = 3 * bitsInChannel;

std::shared_ptr<const MaterialShader> bitShader() {
  const auto file =
      std::filesystem::path(testing::TempDir()) / ("bits" + std::to_string(std::random_device()()) + ".hlsl");
  std::ofstream(file) << "float3 customResponse(Surface surface, IncomingLight light) { return floor(light.colour); }";
  static const auto shader = compileMaterialShader(file);
  std::filesystem::remove(file);
  return shader;
}

// All lights shine and cast in each picture, but only those from `first` on show.
HdrImage bitsFrom(Scene& scene, std::uint32_t first, const Camera& camera, const RenderSettings& settings) {
  for (std::uint32_t slot = 0; slot < scene.lights().slotCount(); ++slot) {
    Light light = scene.lights()[slot];
    light.intensity = 1.0F;
    light.colour = glm::vec3(0.5F);
    if (const std::uint32_t bit = slot - first; bit < lightsInPicture) {
      light.colour[static_cast<int>(bit / bitsInChannel)] += static_cast<float>(1U << bit % bitsInChannel);
    }
    scene.setLight(scene.lights().handle(slot), light);
  }
  return radiance(scene, camera, settings);
}

// Counts the pairs in which the light reaches the pixel's triangle from its front: the others are dark anyway.
void expectEmbreesVisibility(Scene& scene, const Camera& camera, std::uint32_t width, std::uint32_t height) {
  for (std::uint32_t slot = 0; slot < scene.materials().slotCount(); ++slot) {
    Material material = scene.materials()[slot];
    material.shader = bitShader();
    // Embree sees a mask in full detail.
    material.texture(TextureSlot::baseColour).sampler.mip = MipFilter::none;
    scene.setMaterial(scene.materials().handle(slot), material);
  }
  RenderSettings settings = plainSettings(width, height);
  settings.shadows = true;
  const Embree embree(scene);
  double pairs = 0.0;
  double dark = 0.0;
  double agreeing = 0.0;
  for (std::uint32_t first = 0; first < scene.lights().slotCount(); first += lightsInPicture) {
    const HdrImage image = bitsFrom(scene, first, camera, settings);
    for (std::uint32_t pixel = 0; pixel < width * height; ++pixel) {
      const std::optional<Embree::Hit> hit =
          embree.seen(rayThrough(camera, pixel % width, pixel / width, width, height));
      for (std::uint32_t bit = 0; hit && bit < std::min(lightsInPicture, scene.lights().slotCount() - first); ++bit) {
        const Light& light = scene.lights()[first + bit];
        const Incoming arriving = incoming(light, hit->position);
        if (arriving.illuminance.r <= 0.0 || glm::dot(arriving.toLight, hit->normal) <= 0.0) continue;
        // A light that lies in a surface shines to both sides of it.
        const double end =
            light.type == LightType::directional ? 1e30 : 0.9995 * glm::distance(light.position, hit->position);
        const bool blocked = embree.isBlocked({hit->position + 2e-5 * hit->normal, arriving.toLight}, end);
        const auto bits = static_cast<std::uint32_t>(image.rgba[4 * pixel + bit / bitsInChannel]);
        ++pairs;
        dark += blocked ? 1 : 0;
        agreeing += blocked == ((bits >> bit % bitsInChannel & 1U) == 0) ? 1 : 0;
      }
    }
  }
  std::printf("%.3f%% of %.0f pairs agree; %.0f%% are shadowed\n", 100 * agreeing / pairs, pairs, 100 * dark / pairs);
  EXPECT_GT(pairs, 1e5);
  EXPECT_GT(dark / pairs, 0.1);
  EXPECT_GT(agreeing / pairs, 0.999);
}

TEST(Embree, AgreesOnRandomScenes) {
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    Scene scene;
    addRandomObjects(scene, random, 150, 8.0F);
    for (std::uint32_t slot = 0; slot < scene.materials().slotCount(); ++slot) {
      // Embree knows nothing of a light and a camera that look through the same back.
      Material material = scene.materials()[slot];
      material.doubleSided = true;
      scene.setMaterial(scene.materials().handle(slot), material);
    }
    scene.addLight(sun(randomDirection(random)));
    addRandomLights(scene, random, 239, 9.0F, seed == 1 ? unlimited : 9.0F);
    expectEmbreesVisibility(scene, lookAt(12.0F * randomDirection(random), {}), 160, 120);
  }
}

TEST(Embree, AgreesOnSponza) {
  const std::filesystem::path file = TESSERA_SOURCE_DIR "/../shared/assets/scenes/Sponza/Sponza.gltf";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "../shared/assets is absent";
  Model model(file);
  Random random(4);
  model.scene().addLight(sun({0.1F, -1.0F, 0.15F}));
  for (int i = 0; i < 59; ++i) {
    const glm::vec3 position = randomPoint(random, 1.0F) * glm::vec3(11, 3.5, 4.5) + glm::vec3(0, 3.7, 0);
    model.scene().addLight(pointLight(position, 5.0F));
  }
  // A ray starts 1/64 of a pixel off its surface, which tells in leaves and folds that are a few pixels wide.
  expectEmbreesVisibility(model.scene(), lookAt({-9, 1.8, -0.3}, {9, 3, -0.3}, 1.05F), 800, 450);
}

}  // namespace
}  // namespace tessera::test
