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
    if (std::abs(distance) > (msaa == 1 ? 1e-3 : 0.06)) {
      ASSERT_NEAR(shares[pixel], distance < 0.0 ? 0.0 : 1.0, 1e-3) << "at " << pixel % 96 << ", " << pixel / 96;
    }
  }
  EXPECT_GT(expectedArea, 200.0);
  EXPECT_NEAR(area, expectedArea, 0.02 * expectedArea);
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

TEST(Shadows, TransparentSurfacesReceive) {
  for (const Material& material : {blended(0.5F), glass({1.0F, 1.0F, 1.0F}, 0.5F)}) {
    CardScene stage;
    stage.scene.setMaterial(stage.floor, material);
    for (const Light& light : lightsOver(stage)) {
      expectShadow(stage, light, 1, outsideCard);
      expectShadow(stage, light, 4, outsideCard);
    }
  }
}

TEST(Shadows, UnlitMaterialsAndFlaggedObjectsAndLightsCastNothing) {
  const auto unshadowed = [](const CardScene& stage) {
    return countBetween(litShares(stage.scene, stage.camera, withShadows()), 0.999F, 1.001F) == std::size_t{96} * 96;
  };
  CardScene unlit(Material{.unlit = true});
  CardScene flagged;
  CardScene lit;
  for (Light light : lightsOver(unlit)) {
    unlit.scene.addLight(light);
    flagged.scene.addLight(light);
    light.castsShadows = false;
    lit.scene.addLight(light);
  }
  EXPECT_TRUE(unshadowed(unlit));
  EXPECT_TRUE(unshadowed(lit));
  for (const bool casts : {true, false, true}) {
    flagged.scene.setCastsShadows(flagged.card, casts);
    EXPECT_EQ(unshadowed(flagged), !casts);
  }
}

TEST(Shadows, ADeformedCardCastsAsItIsNow) {
  CardScene stage;
  const MeshHandle mesh = stage.scene.addMesh(quad());
  stage.scene.removeObject(stage.card);
  stage.scene.addObject(mesh, stage.material, placed({0, 0, 3}, glm::vec3(0.5F)));
  for (const float shift : {0.0F, 0.4F, -0.6F}) {
    Mesh posed = quad();
    for (glm::vec3& position : posed.positions) position.x += shift;
    stage.scene.deformMesh(mesh, posed.positions, posed.normals, posed.tangents);
    expectShadow(stage, lightsOver(stage)[2], 1,
                 [&](const glm::dvec2& point) { return outsideCard(point - glm::dvec2(shift / 2, 0.0)); });
  }
}

// The share of a sun that passes a stack of cards, at a point of theirs from -1 to 1.
glm::vec3 passing(const std::vector<Material>& stack, const Mesh& mesh = quad(), const glm::vec2& at = {0.3F, 0.1F},
                  float scale = 1.0F) {
  Scene scene = wall();
  for (double z = 3.0; const Material& material : stack) {
    scene.addObject(scene.addMesh(mesh), scene.addMaterial(material), placed({0, 0, z += 3.0}, glm::vec3(scale)));
  }
  scene.addLight(sun({0, 0, -1}));
  const Camera camera = orthographic({at, 2}, {at, 0}, 1e-3F, 4.0F);
  return colourAt(radiance(scene, camera, withShadows(1)), 0, 0) /
         colourAt(radiance(scene, camera, plainSettings(1, 1)), 0, 0);
}

TEST(Shadows, ABlendedSurfacePassesWhatItsAlphaLeavesAndGlassItsTint) {
  const Material green = glass({0.2F, 0.9F, 0.5F}, 0.8F);
  EXPECT_EQ(passing({blended(1.0F)}), glm::vec3(0.0F));
  EXPECT_TRUE(closeTo(passing({blended(0.0F)}), glm::dvec3(1.0), 1e-6));
  EXPECT_TRUE(closeTo(passing({blended(0.9F)}), glm::dvec3(0.1)));
  EXPECT_TRUE(closeTo(passing({green}), {0.16, 0.72, 0.4}));
  EXPECT_TRUE(closeTo(passing({blended(0.5F), green, blended(0.2F)}), 0.4 * glm::dvec3(0.16, 0.72, 0.4)));
  EXPECT_EQ(passing({blended(0.5F), green}), passing({green, blended(0.5F)}));

  Material metal = green;
  metal.metallic = 1.0F;
  EXPECT_EQ(passing({metal}), glm::vec3(0.0F));
  Material body = glass(glm::vec3(1.0F), 1.0F);
  body.thickness = 2.0F;
  body.attenuationDistance = 1.0F;
  body.attenuationColour = {0.5F, 1.0F, 0.8F};
  EXPECT_TRUE(closeTo(passing({body}, cube()), {0.25, 1.0, 0.64}));
  EXPECT_TRUE(closeTo(passing({body}, cube(), {0.3F, 0.1F}, 0.5F), {0.5, 1.0, 0.8}));
}

TEST(Shadows, TexturesAndVertexColoursSayWhatPasses) {
  Material stained = glass(glm::vec3(1.0F), 1.0F);
  Texture& texture = stained.texture(TextureSlot::baseColour);
  texture = textureOf(2, 1, {255, 188, 0, 255, 0, 255, 255, 255});
  EXPECT_TRUE(closeTo(passing({stained}, quad(), {-0.5F, 0.1F}), {1.0, 0.5, 0.0}));
  EXPECT_TRUE(closeTo(passing({stained}, quad(), {0.25F, 0.1F}), {0.25, 0.875, 0.75}));
  // Beyond the last texel's centre.
  for (const auto& [wrap, red] : {std::pair(Wrap::repeat, 0.25), {Wrap::clamp, 0.0}, {Wrap::mirror, 0.0}}) {
    texture.sampler.wrapU = wrap;
    EXPECT_NEAR(passing({stained}, quad(), {0.75F, 0.1F}).r, red, 0.005);
  }
  texture.textureFromUv[2].x = 1.0F;
  EXPECT_TRUE(closeTo(passing({stained}, quad(), {-0.5F, 0.1F}), {0.0, 1.0, 1.0}));

  Mesh faded = quad();
  faded.colours = {{1, 0, 1, 0}, {1, 0, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, 0}};
  EXPECT_TRUE(closeTo(passing({blended(1.0F)}, faded, {0.5F, 0.1F}), glm::dvec3(0.25)));
  EXPECT_TRUE(closeTo(passing({glass(glm::vec3(1.0F), 0.5F)}, faded), {0.5, 0.0, 0.5}));
  EXPECT_EQ(passing({dielectric()}, faded, {-0.9F, 0.1F}), glm::vec3(0.0F));
}

TEST(Shadows, UnderMsaaAnEdgeHasTheLevelsOfAGeometricOne) {
  const Transform turned = placed({0, 0, 3}, glm::vec3(0.5F), 0.3F, {0, 0, 1});
  Scene scene = wall();
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()), turned);
  scene.addLight(sun({0, 0, -1}));
  Scene drawn;
  drawn.addObject(drawn.addMesh(quad()), drawn.addMaterial(flatColour()), turned);
  for (const std::uint32_t msaa : device().sampleCounts()) {
    const auto shares = litShares(scene, orthographic({0, 0, 2}, {}, 1.0F, 4.0F), withShadows(48, msaa));
    const HdrImage covered = radiance(drawn, facingTheQuad(), plainSettings(48, 48, msaa));
    std::size_t differing = 0;
    for (std::size_t i = 0; i < shares.size(); ++i)
      differing += std::abs(1.0F - shares[i] - covered.rgba[4 * i]) > 1e-3F ? 1 : 0;
    // Vertices snap to 1/256 of a pixel, along an edge of 100 pixels.
    EXPECT_LE(differing, msaa);
  }
}

TEST(Shadows, UnderMsaaASilhouetteHasNoRim) {
  // A card in the light before a wall in the dark, and the other way round. A roof off screen hides one of them.
  for (const double roofZ : {-3.0, 0.0}) {
    Scene scene = wall(dielectric(), {0, 0, -3});
    Scene alone;
    const Transform turned = placed({}, glm::vec3(0.5F), 0.3F, {0, 0, 1});
    scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()), turned);
    Material roof = dielectric();
    roof.doubleSided = true;
    scene.addObject(scene.addMesh(quad()), scene.addMaterial(roof),
                    placed({10, 0, roofZ + 1}, {0.5F, 20.0F, 1.0F}, halfTurn / 2));
    scene.addLight(sun({-10, 0, -1}));
    alone.addObject(alone.addMesh(quad()), alone.addMaterial(flatColour()), turned);

    const auto shares = litShares(scene, facingTheQuad(), withShadows(48, 4));
    const HdrImage covered = radiance(alone, facingTheQuad(), plainSettings(48, 48, 4));
    for (std::size_t i = 0; i < shares.size(); ++i) {
      ASSERT_NEAR(shares[i], roofZ == 0.0 ? 1.0F - covered.rgba[4 * i] : covered.rgba[4 * i], 1e-3F) << i;
    }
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

TEST(Shadows, ASmoothSphereHasNoFacetsAtItsTerminator) {
  Random random(2);
  for (int trial = 0; trial < 12; ++trial) {
    Scene scene;
    scene.addObject(scene.addMesh(sphere(16)), scene.addMaterial(dielectric()));
    const float turn = random.between(0.0F, 2 * halfTurn);
    const glm::vec3 toLight = glm::normalize(glm::vec3(std::cos(turn), std::sin(turn), random.between(-0.3F, 0.8F)));
    scene.addLight(trial % 2 == 0 ? sun(-toLight) : pointLight(5.0F * toLight, unlimited, 20.0F));
    const auto shares = litShares(scene, lookAt({0, 0, 3}, {}), withShadows(128, trial < 6 ? 1 : 4));
    EXPECT_GT(countBetween(shares, 0.999F, 1.001F), 300U) << trial;
    EXPECT_EQ(dimmedOnBall(shares, lookAt({0, 0, 3}, {})), 0U) << trial;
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
      EXPECT_GT(shares[48 * 96 + 47], 0.999F) << unit;
      EXPECT_EQ(shares[48 * 96 + 48], 0.0F) << unit;
    }
  }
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

TEST(Shadows, SmallThingsCastUnderAFarLampAndOnAHugeGround) {
  CardScene stage;
  expectShadow(stage, pointLight({3, 2, 171}, unlimited, 1e4F), 1, outsideCard);
  stage.scene.removeObject(stage.scene.objects().handle(0));
  stage.scene.addObject(stage.scene.addMesh(quad()), stage.floor, placed({}, glm::vec3(500.0F)));
  stage.camera = orthographic(stage.camera.position, stage.origin, 1.8F, 3000.0F);
  expectShadow(stage, lightsOver(stage)[0], 1, outsideCard);
}

TEST(Shadows, AShadowIsSharpFromTheCameraToTheDistance) {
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
    EXPECT_EQ(shares[row + 47], 0.0F) << row / 96;
    EXPECT_GT(shares[row + 48], 0.999F) << row / 96;
  }
  EXPECT_GT(rows, 80U);
}

}  // namespace
}  // namespace tessera::test
