// Radiance against the formulas, and tiled lighting against brute force.
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "render/expectations.hpp"
#include "render/oracle.hpp"
#include "render/scenes.hpp"

namespace tessera::test {
namespace {

constexpr float unlimited = std::numeric_limits<float>::infinity();

TEST(Lighting, RadianceFollowsTheFormulasForEveryKindOfLight) {
  Random random(1);
  for (const auto& [metallic, roughness] : {std::pair{0.0F, 1.0F}, {0.0F, 0.3F}, {1.0F, 0.1F}, {0.5F, 0.6F}}) {
    Material material = dielectric({0.9F, 0.5F, 0.1F}, roughness);
    material.metallic = metallic;
    material.emissive = {0.001F, 0.002F, 0.0F};
    Scene scene = wall(material);
    addRandomLights(scene, random, 60, 3.0F, 3.0F);
    // Vertices snap to 1/256 of a pixel, which moves the wall by a share of such a light's height.
    for (std::uint32_t slot = 0; slot < 60; ++slot) {
      if (std::abs(scene.lights()[slot].position.z) < 0.3) scene.removeLight(scene.lights().handle(slot));
    }
    scene.addLight(sun({0.3F, -0.4F, -1.0F}, 0.2F));
    scene.addLight(pointLight({2, 1, 4}, unlimited, 3.0F));
    expectTheFormulas(scene, lookAt({2, -1, 5}, {0, 0, 0}), plainSettings(48, 36));
    expectTheFormulas(scene, orthographic({-3, 1, 5}, {0, 0, 0}, 2.0F, 20.0F), plainSettings(40, 30, 4));
  }
}

TEST(Lighting, TenThousandKilometresFromTheOriginNothingIsLost) {
  const glm::dvec3 remote(1e7, -6.4e6, 3.3e6 + 0.123);
  Scene scene = wall(dielectric(), remote);
  scene.addLight(pointLight(remote + glm::dvec3(0.21, 0.13, 0.3), 5.0F));
  expectTheFormulas(scene, lookAt(remote + glm::dvec3(0.1, 0.3, 1.7), remote), plainSettings(32, 32));
}

TEST(Lighting, TheCutoffGivesALightTheRangeAtWhichItFallsToIt) {
  Scene unranged = wall();
  Scene ranged = wall();
  unranged.addLight(pointLight({0, 0, 1}, unlimited, 8.0F));
  ranged.addLight(pointLight({0, 0, 1}, 2.0F, 8.0F));
  const Camera camera = lookAt({0, 0, 5}, {0, 0, 0});
  RenderSettings settings = plainSettings(32, 32);
  const HdrImage expected = radiance(ranged, camera, settings);
  EXPECT_EQ(litPixels(radiance(unranged, camera, settings)), 32U * 32U);
  settings.lightCutoffLux = 2.0F;
  EXPECT_TRUE(samePicture(radiance(unranged, camera, settings), expected));
}

TEST(Lighting, TiledEqualsBruteOnRandomScenes) {
  constexpr std::array<std::array<std::uint32_t, 2>, 6> sizes{
      {{1, 1}, {17, 33}, {131, 67}, {64, 64}, {200, 9}, {3, 150}}};
  std::size_t lit = 0;
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scene scene;
    addRandomObjects(scene, random, 60, 8.0F);
    addRandomLights(scene, random, 300, 10.0F, seed % 2 == 0 ? 2.0F : 6.0F);
    const glm::vec3 eye = randomPoint(random, 10.0F);
    Camera camera = lookAt(eye, randomPoint(random, 3.0F));
    camera.yFovRadians = random.between(0.2F, 2.6F);
    // Lights behind the camera, around it, and across the far plane all occur.
    if (seed % 4 == 1) camera.farDistance = 9.0F;
    if (seed % 4 == 3) camera = orthographic(eye, {0, 0, 0}, 6.0F, 14.0F);
    const auto [width, height] = sizes.at(seed % 5 + seed / 20);
    lit += expectTiledEqualsBrute(scene, camera, width, height);
  }
  EXPECT_GT(lit, 20000U);
}

TEST(Lighting, LightsAroundBehindAndFarBeyondTheCameraAllArrive) {
  Camera camera = lookAt({0, 0, 4}, {0, 0, 0});
  camera.farDistance = 4.5F;
  Light hemisphere = pointLight({0, 0, 0.05}, 9.0F);
  hemisphere.type = LightType::spot;
  hemisphere.outerConeRadians = std::numbers::pi_v<float> / 2;
  for (const Light& light :
       {pointLight(camera.position, 6.0F), pointLight({0, 1, 9}, 12.0F), pointLight({0, 0, 1}, 1e9F), hemisphere}) {
    Scene scene = wall();
    scene.addLight(light);
    expectTheFormulas(scene, camera, plainSettings(50, 34));
    expectTiledEqualsBrute(scene, camera, 50, 34);
  }
}

TEST(Lighting, SamplesOfOnePixelAtVeryDifferentDepthsKeepTheirOwnLights) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle material = scene.addMaterial(dielectric());
  Random random(5);
  for (const double depth : {1.0, 30.0, 900.0}) {
    for (int i = 0; i < 40; ++i) {
      const glm::dvec3 centre = glm::dvec3(glm::vec2(randomPoint(random, 0.5F)), -1.0) * depth;
      const glm::vec3 axis = randomDirection(random);
      scene.addObject(mesh, material,
                      placed(centre, glm::vec3(0.5, 0.006, 1) * static_cast<float>(depth), random.between(0, 3), axis));
      scene.addLight(pointLight(centre + glm::dvec3(0, 0, 0.03 * depth), static_cast<float>(0.15 * depth)));
    }
  }
  EXPECT_GT(expectTiledEqualsBrute(scene, lookAt({0, 0, 0}, {0, 0, -1}), 96, 80), 500U);
}

// Its pixels' centres lie far off it, where the light does not reach.
TEST(Lighting, AShelfSeenAlmostEdgeOnIsLitWhateverOtherLightsThereAre) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()),
                  placed({0, -0.03, -3}, glm::vec3(1.0F), -1.5707964F, {1, 0, 0}));
  scene.addLight(pointLight({0, 1, -3}, 2.0F));
  const Camera camera = lookAt({}, {0, -0.01, -5});
  const HdrImage alone = radiance(scene, camera, plainSettings(160, 91, 4));
  EXPECT_GT(litPixels(alone), 20U);
  for (int i = 0; i < 300; ++i) scene.addLight(pointLight({1e5, i, 0}, 1e-3F));
  EXPECT_TRUE(samePicture(radiance(scene, camera, plainSettings(160, 91, 4)), alone));
}

TEST(Lighting, NoLightsOrNoGeometryIsBlack) {
  const Camera camera = lookAt({0, 0, 4}, {0, 0, 0});
  Scene onlyLights;
  onlyLights.addLight(pointLight({0, 0, 0}, 5.0F));
  EXPECT_EQ(expectTiledEqualsBrute(Scene(), camera, 20, 20), 0U);
  EXPECT_EQ(expectTiledEqualsBrute(wall(), camera, 20, 20), 0U);
  EXPECT_EQ(expectTiledEqualsBrute(onlyLights, camera, 20, 20), 0U);
}

TEST(Lighting, TwentyThousandLightsOnOneTileAreRightInTheFirstFrameWhateverThePool) {
  Scene scene = wall();
  Random random(7);
  for (int i = 0; i < 20000; ++i) {
    scene.addLight(pointLight(randomPoint(random, 0.1F) + glm::vec3(-1.0F, 0.9F, 0.2F), 0.7F, 1e-3F));
    if (i % 4 == 0) scene.addLight(pointLight(randomPoint(random, 2.0F), 0.1F));
  }
  const Camera camera = lookAt({0, 0, 4}, {0, 0, 0});
  RenderSettings settings = plainSettings(32, 32);
  settings.lighting = Lighting::brute;
  const HdrImage brute = radiance(scene, camera, settings);
  const Ray ray = rayThrough(camera, 9, 9, 32, 32);
  EXPECT_TRUE(
      closeTo(colourAt(brute, 9, 9), expectedRadiance(scene, dielectric(), ray.atZ(0), {0, 0, 1}, -ray.direction)));

  for (const std::uint32_t pool : {0U, 16U, 30000U}) {
    Renderer fresh(device(), {.lightPoolEntries = pool});
    EXPECT_TRUE(samePicture(fresh.renderRadiance(scene, camera, plainSettings(32, 32)).get(), brute)) << pool;
  }
}

TEST(Lighting, MoreLightsOnOnePixelThanSixteenBitsCountAllArrive) {
  for (const float range : {5.0F, unlimited}) {
    Scene scene = wall();
    for (int i = 0; i < 150000; ++i) scene.addLight(pointLight({0, 0, i % 3 == 0 ? -50 : 1}, range, 1e-3F));
    expectTheFormulas(scene, lookAt({0, 0, 4}, {0, 0, 0}, 0.1F), plainSettings(2, 1));
  }
}

TEST(Lighting, BrightLightsOnAMirrorGiveNoInfinityOrNan) {
  Material mirror = dielectric({1, 0, 1}, 0.0F);
  mirror.metallic = 1.0F;
  Scene scene = wall(mirror);
  for (const double height : {0.0, 1e-7, 1e-4, 0.5})
    scene.addLight(pointLight({0, 0, height}, 10.0F, height > 0.1 ? 1e30F : 5e4F));
  const Camera camera = lookAt({0, 0, 1}, {0, 0, 0});
  for (const std::uint32_t msaa : device().sampleCounts()) {
    for (const float value : radiance(scene, camera, plainSettings(9, 9, msaa)).rgba) ASSERT_TRUE(std::isfinite(value));
    const Image image = sharedRenderer().renderImage(scene, camera, plainSettings(9, 9, msaa)).get();
    for (std::size_t i = 0; i < image.rgba.size(); i += 4) ASSERT_EQ(image.rgba[i], 255);
  }
}

}  // namespace
}  // namespace tessera::test
