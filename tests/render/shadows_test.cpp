// Where shadows fall, against rays traced on the CPU.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "render/expectations.hpp"
#include "render/oracle.hpp"
#include "render/shadow_scenes.hpp"

namespace tessera::test {
namespace {

// Where the ray from a pixel's point of the floor to the light meets the card's plane, in units.
glm::dvec2 onCard(const CardScene& stage, const Light& light, std::uint32_t pixel, std::uint32_t side) {
  const glm::dvec3 point = rayThrough(stage.camera, pixel % side, pixel / side, side, side).atZ(stage.origin.z);
  const glm::dvec3 toLight =
      light.type == LightType::directional ? -glm::dvec3(light.direction) : light.position - point;
  return (point + toLight * (3 * stage.unit / toLight.z) - stage.origin) / stage.unit;
}

// `outside` gives a point of the card's plane its distance from what casts; negative inside.
template <class Outside>
void expectShadow(CardScene& stage, const Light& light, std::uint32_t msaa, Outside outside) {
  const LightHandle handle = stage.scene.addLight(light);
  const std::vector<float> shares = litShares(stage.scene, stage.camera, withShadows(96, msaa));
  stage.scene.removeLight(handle);
  double area = 0.0;
  double expectedArea = 0.0;
  for (std::uint32_t pixel = 0; pixel < shares.size(); ++pixel) {
    if (std::isnan(shares[pixel])) continue;
    const double distance = outside(onCard(stage, light, pixel, 96));
    area += 1.0 - shares[pixel];
    expectedArea += distance < 0.0 ? 1.0 : 0.0;
    if (std::abs(distance) > 0.1) {
      ASSERT_NEAR(shares[pixel], distance < 0.0 ? 0.0 : 1.0, 1e-3) << "at " << pixel % 96 << ", " << pixel / 96;
    }
  }
  EXPECT_GT(expectedArea, 200.0);
  EXPECT_NEAR(area, expectedArea, 0.08 * expectedArea);
  EXPECT_GT(countBetween(shares, 0.1F, 0.9F), 20U) << "the edge is hard";
}

double outsideCard(const glm::dvec2& point) {
  return std::max(std::abs(point.x), std::abs(point.y)) - 0.5;
}

TEST(Shadows, ACardOffScreenCastsWhereRaysSayAtAnyScale) {
  for (const auto& [unit, origin] : {std::pair(1e-3, 0.0), {1.0, 0.0}, {1e3, 0.0}, {1.0, 3e6}}) {
    CardScene stage(dielectric(), unit, glm::dvec3(origin));
    for (const Light& light : lightsOver(stage)) {
      SCOPED_TRACE(testing::Message() << unit << " m, at " << origin << ", type " << static_cast<int>(light.type));
      expectShadow(stage, light, unit == 1.0 ? 4 : 1, outsideCard);
    }
  }
}

TEST(Shadows, ASingleSidedCardCastsFromItsBackUnderAnOrthographicCamera) {
  CardScene stage;
  stage.camera = orthographic(stage.camera.position, stage.origin, 1.8F, 36.0F);
  stage.scene.moveObject(stage.card, placed({0, 0, 3}, glm::vec3(0.5F), halfTurn));
  for (const Light& light : lightsOver(stage)) expectShadow(stage, light, 1, outsideCard);
}

TEST(Shadows, AMaskedCardCastsWhatItsAlphaKeeps) {
  CardScene stage(halfCutAway());
  for (const Light& light : lightsOver(stage)) {
    expectShadow(stage, light, 1, [](const glm::dvec2& point) { return std::max(outsideCard(point), point.x); });
  }
}

TEST(Shadows, TransparentSurfacesReceiveAndNeitherTheyNorUnlitOnesCast) {
  Material glass = dielectric();
  glass.alphaMode = AlphaMode::blend;
  glass.baseColour.a = 0.5F;
  CardScene receiving;
  receiving.scene.setMaterial(receiving.floor, glass);
  for (const Light& light : lightsOver(receiving)) expectShadow(receiving, light, 1, outsideCard);

  for (const Material& material : {glass, Material{.unlit = true}}) {
    CardScene stage(material);
    for (const Light& light : lightsOver(stage)) stage.scene.addLight(light);
    EXPECT_EQ(countBetween(litShares(stage.scene, stage.camera, withShadows()), 0.999F, 1.001F), 96U * 96U);
  }
}

TEST(Shadows, APlaneNeverShadowsItselfAtAnySlope) {
  Random random(1);
  for (int trial = 0; trial < 24; ++trial) {
    const double unit = std::pow(1e3, trial % 3 - 1);
    Scene scene;
    scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()),
                    placed({}, glm::vec3(static_cast<float>(30 * unit))));
    glm::vec3 toLight = randomDirection(random);
    toLight.z = std::pow(random.between(0.15F, 1.0F), 2.0F);
    const glm::dvec3 position = 3 * unit * glm::dvec3(toLight);
    const std::array lights{sun(-toLight), pointLight(position, unlimited), spot(position, -toLight, 0.9F, unlimited),
                            spot(position, -toLight, 1.5F, static_cast<float>(9 * unit))};
    scene.addLight(lights.at(trial % 4));
    const glm::dvec3 eye(random.between(-4.0F, 4.0F), -3.0, random.between(0.3F, 4.0F));
    const auto shares = litShares(scene, lookAt(unit * eye, {}), withShadows(96, trial < 12 ? 1 : 4));
    EXPECT_GT(countBetween(shares, 0.99F, 1.001F), 200U) << "trial " << trial;
    EXPECT_EQ(countBetween(shares, 0.0F, 0.99F), 0U) << "trial " << trial;
  }
}

TEST(Shadows, APlaneDoesNotShadowItselfAtItsHorizon) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()), placed({}, glm::vec3(30.0F)));
  scene.addLight(sun({-0.4F, -0.7F, -0.5F}));
  for (int step = 1; step <= 8; ++step) {
    const auto shares = litShares(scene, lookAt({-1.6, -3.0, 0.05 * step}, {}), withShadows());
    EXPECT_EQ(countBetween(shares, 0.0F, 0.99F), 0U) << "step " << step;
  }
}

TEST(Shadows, ASphereDoesNotShadowItsLitSide) {
  Scene scene;
  scene.addObject(scene.addMesh(sphere(32)), scene.addMaterial(dielectric()));
  scene.addLight(sun({-1.0F, -0.5F, -0.6F}));
  scene.addLight(pointLight({4, 2, 2.4}, 20.0F, 20.0F));
  const Camera camera = lookAt({0, 0, 3}, {});
  const HdrImage full = radiance(scene, camera, plainSettings(96, 96, 4));
  const HdrImage shadowed = radiance(scene, camera, withShadows(96, 4));
  const float brightest = colourAt(full, 66, 38).r;
  ASSERT_GT(brightest, 0.1F);
  for (std::size_t i = 0; i < full.rgba.size(); i += 4) {
    // At the terminator, facets that face away from the light do shadow themselves.
    ASSERT_NEAR(shadowed.rgba[i], full.rgba[i], (full.rgba[i] > 0.15F * brightest ? 0.02F : 0.1F) * brightest);
  }
}

TEST(Shadows, AShadowStartsAtTheFootOfAThinWall) {
  for (const double unit : {1e-3, 1.0, 1e3}) {
    for (const Light& light : {sun({1.0F, 0.0F, -1.0F}), pointLight(unit * glm::dvec3(-2, 0, 2), unlimited)}) {
      Scene scene;
      const MeshHandle mesh = scene.addMesh(quad());
      const MaterialHandle material = scene.addMaterial(dielectric());
      const glm::vec3 size(static_cast<float>(unit));
      scene.addObject(mesh, material, placed({}, 2.0F * size));
      scene.addObject(mesh, material, placed({0, 0, unit}, size, halfTurn / 2));
      scene.addLight(light);
      // Seen from above, the wall is the line between columns 47 and 48.
      const auto shares =
          litShares(scene, orthographic({0, 0, 3 * unit}, {}, 1.5F * size.x, 30.0F * size.x), withShadows());
      EXPECT_GT(shares[48 * 96 + 47], 0.8F) << unit;
      EXPECT_LT(shares[48 * 96 + 48], 0.3F) << unit;
      EXPECT_LT(shares[48 * 96 + 49], 0.01F) << unit;
    }
  }
}

TEST(Shadows, NoLightEntersAClosedRoomOfThinWalls) {
  Material wall = dielectric();
  wall.doubleSided = true;
  Scene scene;
  scene.addObject(scene.addMesh(cube()), scene.addMaterial(wall), placed({}, glm::vec3(2.0F)));
  scene.addLight(sun({0.5F, -1.0F, -0.4F}));
  scene.addLight(pointLight({-3, 4, 3}, 20.0F, 30.0F));
  const auto shares = litShares(scene, lookAt({-1, 0.5, 1.5}, {2, -1.5, -2}, 1.4F), withShadows(96, 4));
  EXPECT_GT(countBetween(shares, 0.0F, 0.01F), 8000U);
  EXPECT_EQ(countBetween(shares, 0.01F, 2.0F), 0U);
}

TEST(Shadows, ALightShinesOutOfItsGlowingBulbButNotOutOfABox) {
  for (const float mirror : {1.0F, -1.0F}) {
    CardScene stage;
    const Light light = lightsOver(stage)[1];
    Material bulb = dielectric();
    bulb.emissive = glm::vec3(5.0F);
    bulb.doubleSided = true;
    const MaterialHandle material = stage.scene.addMaterial(bulb);
    stage.scene.addObject(stage.scene.addMesh(sphere()), material, placed(light.position, {0.2F * mirror, 0.2F, 0.2F}));
    expectShadow(stage, light, 1, outsideCard);
    expectShadow(stage, spot(light.position, {1.0F, 0.0F, -1.0F}, 1.5F, 20.0F), 1, outsideCard);

    stage.scene.addLight(light);
    stage.scene.setMaterial(material, dielectric());
    EXPECT_EQ(litPixels(radiance(stage.scene, stage.camera, withShadows())), 0U);
  }
}

TEST(Shadows, ALightThatLiesInACeilingLightsTheRoom) {
  CardScene stage;
  stage.scene.addObject(stage.scene.addMesh(quad()), stage.floor, placed({0, 0, 6}, glm::vec3(5.0F), halfTurn));
  expectShadow(stage, pointLight({0.3, 0.2, 6.00001}, 20.0F), 1, outsideCard);
}

TEST(Shadows, EdgesStayWhereTheyAreWhileTheCameraMoves) {
  CardScene stage;
  stage.scene.addObject(stage.scene.addMesh(quad()), stage.floor, placed({0, 0, -1}, glm::vec3(100.0F)));
  stage.scene.addLight(sun({0.15F, 0.1F, -1.0F}));
  // A pixel is 1/16 m wide.
  const auto shifted = [&](int pixels) {
    const double x = pixels / 16.0;
    return litShares(stage.scene, orthographic({x, 0, 2}, {x, 0, 0}, 3.0F, 60.0F), withShadows());
  };
  const std::vector<float> first = shifted(0);
  ASSERT_GT(countBetween(first, 0.1F, 0.9F), 20U);
  for (const int pixels : {1, 7, 19, 40}) {
    const std::vector<float> moved = shifted(pixels);
    for (int i = 0; i < 96 * 96; ++i) {
      if (i % 96 + pixels < 96) {
        ASSERT_NEAR(moved[i], first[i + pixels], 0.02F) << pixels;
      }
    }
  }
}

TEST(Shadows, CascadesFollowAShadowFromTheCameraToTheDistance) {
  // A roof covers all the ground on the left, under a sun that stands straight above.
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle material = scene.addMaterial(dielectric());
  scene.addObject(mesh, material, placed({}, glm::vec3(2000.0F), -halfTurn / 2, {1, 0, 0}));
  scene.addObject(mesh, material, placed({-2000, 3, 0}, glm::vec3(2000.0F), -halfTurn / 2, {1, 0, 0}));
  scene.addLight(sun({0.0F, -1.0F, 0.0F}));
  const auto shares = litShares(scene, lookAt({0, 1.5, 0}, {0, 0, -3}), withShadows());
  std::size_t rows = 0;
  for (std::size_t row = 0; row < shares.size(); row += 96) {
    if (std::isnan(shares[row + 50])) continue;
    ++rows;
    EXPECT_LT(shares[row + 44], 0.02F) << row / 96;
    EXPECT_GT(shares[row + 51], 0.98F) << row / 96;
  }
  EXPECT_GT(rows, 80U);
}

}  // namespace
}  // namespace tessera::test
