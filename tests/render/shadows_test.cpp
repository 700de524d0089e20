// Shadows against rays traced on the CPU, and the promises with shadows on.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>

#include "render/oracle.hpp"
#include "render/scenes.hpp"
#include "render/shadows/light_ranking.hpp"

namespace tessera::test {
namespace {

constexpr float unlimited = std::numeric_limits<float>::infinity();
constexpr float halfTurn = 3.14159265F;

RenderSettings withShadows(std::uint32_t side = 96, std::uint32_t msaa = 1) {
  RenderSettings settings = plainSettings(side, side, msaa);
  settings.shadows = true;
  return settings;
}

Camera orthographic(Camera camera, double halfHeight) {
  camera.projection = Projection::orthographic;
  camera.halfHeight = static_cast<float>(halfHeight);
  camera.nearDistance = 0.0F;
  camera.farDistance = static_cast<float>(20 * halfHeight);
  return camera;
}

Light spot(const glm::dvec3& position, const glm::vec3& direction, float outerRadians, float range) {
  return {.type = LightType::spot,
          .position = position,
          .direction = direction,
          .rangeMetres = range,
          .outerConeRadians = outerRadians};
}

// For each pixel, the share of its light that shadows leave; NaN where it has none.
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

// Counted by the GPU, in a query around the draws.
std::uint64_t texelsWritten(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  sharedRenderer().render(scene, camera, settings);
  sharedRenderer().finish();
  return sharedRenderer().statistics().shadowTexelsWritten;
}

// A frame without shadows drops every map.
HdrImage withoutHistory(Renderer& renderer, const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  RenderSettings off = settings;
  off.shadows = false;
  (void)renderer.renderRadiance(scene, camera, off);
  return renderer.renderRadiance(scene, camera, settings).get();
}

// A floor in the plane Z = 0, and a card of 1x1 units, 3 above it. The camera is between them, and looks down.
struct CardScene {
  explicit CardScene(const Material& cardMaterial = dielectric(), double metresPerUnit = 1.0, const glm::dvec3& at = {})
      : unit(metresPerUnit), origin(at), camera(lookAt(place({0.2, -0.4, 2.5}), place({0, 0, 0}), 1.3F)) {
    const MeshHandle mesh = scene.addMesh(quad());
    const glm::vec3 size(static_cast<float>(unit));
    floor = scene.addMaterial(dielectric());
    scene.addObject(mesh, floor, placed(place({0, 0, 0}), 6.0F * size));
    material = scene.addMaterial(cardMaterial);
    card = scene.addObject(mesh, material, placed(place({0, 0, 3}), 0.5F * size));
  }

  [[nodiscard]] glm::dvec3 place(const glm::dvec3& units) const { return origin + unit * units; }

  // Where the ray from a pixel's point of the floor to the light meets the card's plane, in units.
  [[nodiscard]] glm::dvec2 onCard(const Light& light, std::uint32_t pixel, std::uint32_t side) const {
    const glm::dvec3 point = rayThrough(camera, pixel % side, pixel / side, side, side).atZ(origin.z);
    const glm::dvec3 toLight =
        light.type == LightType::directional ? -glm::dvec3(light.direction) : light.position - point;
    return (point + toLight * (3 * unit / toLight.z) - origin) / unit;
  }

  // `outside` gives a point of the card's plane its distance from what casts; negative inside.
  template <class Outside>
  void expectShadow(const Light& light, std::uint32_t msaa, Outside outside) {
    const LightHandle handle = scene.addLight(light);
    const std::vector<float> shares = litShares(scene, camera, withShadows(96, msaa));
    scene.removeLight(handle);
    double area = 0.0;
    double expectedArea = 0.0;
    for (std::uint32_t pixel = 0; pixel < shares.size(); ++pixel) {
      if (std::isnan(shares[pixel])) continue;
      const double distance = outside(onCard(light, pixel, 96));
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

  double unit;
  glm::dvec3 origin;
  Camera camera;
  Scene scene;
  MaterialHandle floor, material;
  ObjectHandle card;
};

double outsideCard(const glm::dvec2& point) {
  return std::max(std::abs(point.x), std::abs(point.y)) - 0.5;
}

std::vector<Light> lightsOver(const CardScene& stage) {
  const auto range = static_cast<float>(20 * stage.unit);
  const glm::dvec3 position = stage.place({0.3, 0.2, 6});
  return {sun({0.15F, 0.1F, -1.0F}), pointLight(position, range), pointLight(position, unlimited),
          spot(position, {0.05F, 0.0F, -1.0F}, 0.5F, range), spot(position, {1.0F, 0.3F, -1.0F}, 1.5F, range)};
}

TEST(Shadows, ACardOffScreenCastsWhereRaysSayAtAnyScale) {
  for (const auto& [unit, origin] : {std::pair(1e-3, 0.0), {1.0, 0.0}, {1e3, 0.0}, {1.0, 3e6}}) {
    CardScene stage(dielectric(), unit, glm::dvec3(origin));
    for (const Light& light : lightsOver(stage)) {
      SCOPED_TRACE(testing::Message() << unit << " m, at " << origin << ", type " << static_cast<int>(light.type));
      stage.expectShadow(light, unit == 1.0 ? 4 : 1, outsideCard);
    }
  }
}

TEST(Shadows, ASingleSidedCardCastsFromItsBackUnderAnOrthographicCamera) {
  CardScene stage;
  stage.camera = orthographic(stage.camera, 1.8);
  stage.scene.moveObject(stage.card, placed({0, 0, 3}, glm::vec3(0.5F), halfTurn));
  for (const Light& light : lightsOver(stage)) stage.expectShadow(light, 1, outsideCard);
}

TEST(Shadows, AMaskedCardCastsWhatItsAlphaKeeps) {
  Material leaf = dielectric();
  leaf.alphaMode = AlphaMode::mask;
  Texture& texture = leaf.texture(TextureSlot::baseColour);
  texture = textureOf(2, 1, {255, 255, 255, 255, 255, 255, 255, 0});
  texture.sampler = {.magnify = Filter::nearest, .minify = Filter::nearest, .mip = MipFilter::none};
  CardScene stage(leaf);
  for (const Light& light : lightsOver(stage)) {
    stage.expectShadow(light, 1, [](const glm::dvec2& point) { return std::max(outsideCard(point), point.x); });
  }
  leaf.alphaCutoff = 0.0F;
  stage.scene.addLight(lightsOver(stage)[0]);
  (void)radiance(stage.scene, stage.camera, withShadows());
  stage.scene.setMaterial(stage.material, leaf);
  const HdrImage edited = radiance(stage.scene, stage.camera, withShadows());
  EXPECT_TRUE(samePicture(edited, withoutHistory(sharedRenderer(), stage.scene, stage.camera, withShadows())));
}

TEST(Shadows, TransparentSurfacesReceiveAndNeitherTheyNorUnlitOnesCast) {
  Material glass = dielectric();
  glass.alphaMode = AlphaMode::blend;
  glass.baseColour.a = 0.5F;
  CardScene receiving;
  receiving.scene.setMaterial(receiving.floor, glass);
  for (const Light& light : lightsOver(receiving)) receiving.expectShadow(light, 1, outsideCard);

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
      const auto shares = litShares(scene, orthographic(lookAt({0, 0, 3 * unit}, {}), 1.5 * unit), withShadows());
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
    stage.expectShadow(light, 1, outsideCard);
    stage.expectShadow(spot(light.position, {1.0F, 0.0F, -1.0F}, 1.5F, 20.0F), 1, outsideCard);

    stage.scene.addLight(light);
    stage.scene.setMaterial(material, dielectric());
    EXPECT_EQ(litPixels(radiance(stage.scene, stage.camera, withShadows())), 0U);
  }
}

TEST(Shadows, ALightThatLiesInACeilingLightsTheRoom) {
  CardScene stage;
  stage.scene.addObject(stage.scene.addMesh(quad()), stage.floor, placed({0, 0, 6}, glm::vec3(5.0F), halfTurn));
  stage.expectShadow(pointLight({0.3, 0.2, 6.00001}, 20.0F), 1, outsideCard);
}

TEST(Shadows, EdgesStayWhereTheyAreWhileTheCameraMoves) {
  CardScene stage;
  stage.scene.addObject(stage.scene.addMesh(quad()), stage.floor, placed({0, 0, -1}, glm::vec3(100.0F)));
  stage.scene.addLight(sun({0.15F, 0.1F, -1.0F}));
  // A pixel is 1/16 m wide.
  const auto shifted = [&](int pixels) {
    const double x = pixels / 16.0;
    return litShares(stage.scene, orthographic(lookAt({x, 0, 2}, {x, 0, 0}), 3.0), withShadows());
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

TEST(Shadows, MapsAreDrawnOnlyWhereSomethingChanged) {
  for (const std::size_t kind : {0, 1}) {
    CardScene stage;
    const LightHandle handle = stage.scene.addLight(lightsOver(stage)[kind]);
    const ObjectHandle distant = stage.scene.addObject(stage.scene.addMesh(cube()), stage.floor, placed({0, 0, -40}));
    const auto written = [&] { return texelsWritten(stage.scene, stage.camera, withShadows()); };
    const std::uint64_t whole = written();
    EXPECT_GE(whole, 512U * 512U);
    EXPECT_EQ(written(), 0U);

    stage.camera.position.x += 1e-3;
    Light dimmer = stage.scene.lights()[handle];
    dimmer.intensity = 0.5F;
    stage.scene.setLight(handle, dimmer);
    EXPECT_EQ(written(), 0U);
    if (kind == 1) {
      stage.scene.moveObject(distant, placed({0.1, 0, -40}));
      EXPECT_EQ(written(), 0U);
    }

    stage.scene.moveObject(stage.card, placed({0.1, 0, 3}, glm::vec3(0.5F)));
    const std::uint64_t part = written();
    EXPECT_GT(part, 0U);
    EXPECT_LT(part, whole / 2);
    EXPECT_EQ(written(), 0U);
  }
}

TEST(Shadows, TheGpuSkipsAMapThatTheCpuCannotKnowWasDrawn) {
  CardScene stage;
  stage.scene.addLight(lightsOver(stage)[1]);
  // The second frame is recorded before any result of the first has been read.
  sharedRenderer().finish();
  sharedRenderer().render(stage.scene, stage.camera, withShadows());
  EXPECT_EQ(texelsWritten(stage.scene, stage.camera, withShadows()), 0U);
}

TEST(Shadows, TheMapOfAHiddenLightWaitsUntilItComesIntoView) {
  CardScene stage;
  stage.camera = lookAt({0, -14, 12}, {});
  stage.scene.addLight(pointLight({0, 0, 5}, 6.0F));
  const MeshHandle mesh = stage.scene.addMesh(quad());
  stage.scene.addObject(mesh, stage.floor, placed({0, -12, 11}, glm::vec3(10.0F), halfTurn / 2, {1, 0, 0}));
  for (int frame = 0; frame < 8; ++frame) {
    stage.scene.moveObject(stage.card, placed({0.1 * frame, 0, 3}, glm::vec3(0.5F)));
    EXPECT_EQ(texelsWritten(stage.scene, stage.camera, withShadows()), 0U);
    EXPECT_EQ(sharedRenderer().statistics().shadowedLights, 1U);
  }
  // The camera steps through the screen, and nothing that the map shows has changed.
  stage.camera = lookAt({0, -9, 9}, {});
  EXPECT_GE(texelsWritten(stage.scene, stage.camera, withShadows()), 6U * 512U * 512U);
  const HdrImage revealed = radiance(stage.scene, stage.camera, withShadows());
  EXPECT_TRUE(samePicture(revealed, withoutHistory(sharedRenderer(), stage.scene, stage.camera, withShadows())));
  EXPECT_GT(countBetween(litShares(stage.scene, stage.camera, withShadows()), 0.0F, 0.01F), 20U);
}

Scene crowdedScene(Random& random) {
  Scene scene;
  addRandomObjects(scene, random, 60, 6.0F);
  addRandomLights(scene, random, 40, 6.0F, 5.0F);
  scene.addLight(sun({0.3F, -1.0F, -0.2F}, 0.2F));
  scene.addLight(spot({1, 7, 2}, {0, -1, 0}, 0.7F, unlimited));
  Material glass = dielectric();
  glass.alphaMode = AlphaMode::blend;
  glass.baseColour.a = 0.4F;
  scene.addObject(scene.addMesh(sphere()), scene.addMaterial(glass));
  return scene;
}

TEST(Shadows, LightingAndOcclusionModesGiveTheSameBits) {
  Random random(2);
  const Scene scene = crowdedScene(random);
  for (const std::uint32_t msaa : {1U, 4U}) {
    const Camera camera = lookAt(7.0F * randomDirection(random), {});
    RenderSettings settings = withShadows(64, msaa);
    EXPECT_GT(countBetween(litShares(scene, camera, settings), 0.0F, 0.9F), 100U);
    settings.lighting = Lighting::brute;
    const HdrImage expected = radiance(scene, camera, settings);
    settings.lighting = Lighting::tiled;
    for (const Occlusion mode : {Occlusion::off, Occlusion::predication, Occlusion::indirect}) {
      settings.occlusion = mode;
      EXPECT_TRUE(samePicture(radiance(scene, camera, settings), expected));
    }
  }
}

TEST(Shadows, ACasterOffScreenCastsInEveryModeWhenItsMapIsDrawnInThatFrame) {
  for (const Occlusion mode : {Occlusion::off, Occlusion::predication, Occlusion::indirect}) {
    // A new scene, so that no map is left from another mode.
    Scene scene;
    const MeshHandle mesh = scene.addMesh(quad());
    const MaterialHandle material = scene.addMaterial(dielectric());
    scene.addObject(mesh, material);
    scene.addObject(mesh, material, placed({0, 0, 3}, glm::vec3(2.0F)));
    scene.addLight(pointLight({0, 0, 4}, 20.0F));
    RenderSettings settings = withShadows(16, 1);
    settings.occlusion = mode;
    const Camera camera = lookAt({0, 0, 1}, {0, 0, 0});
    EXPECT_EQ(litPixels(radiance(scene, camera, settings)), 0U);
    settings.shadows = false;
    EXPECT_EQ(litPixels(radiance(scene, camera, settings)), 256U);
  }
}

// So any split of a range of frames gives the same pictures.
TEST(Shadows, EveryFrameOfAnAnimationEqualsThatFrameRenderedAlone) {
  Random random(3);
  Scene scene = crowdedScene(random);
  Renderer alone(device());
  glm::dvec3 eye(0, 2, 9);
  for (int frame = 0; frame < 12; ++frame) {
    // Frames that nothing waits for leave the CPU unsure of what was drawn.
    for (int step = 0; step < 3; ++step) {
      const ObjectHandle object = scene.objects().handle(random.below(60));
      Object was = scene.objects()[object];
      was.worldFromObject.translation += randomPoint(random, 0.5F);
      if (random.chance(0.3F)) {
        scene.removeObject(object);
        scene.addObject(was.mesh, was.material, was.worldFromObject);
      } else {
        scene.moveObject(object, was.worldFromObject);
      }
      if (random.chance(0.3F)) scene.moveLight(scene.lights().handle(random.below(40)), randomPoint(random, 6.0F));
      eye = random.chance(0.1F) ? glm::dvec3(randomPoint(random, 9.0F)) : eye + glm::dvec3(randomPoint(random, 0.3F));
      if (step < 2) (void)sharedRenderer().renderRadiance(scene, lookAt(eye, {}), withShadows(64));
    }
    if (frame % 4 == 3) {
      Mesh mesh = scene.meshes()[1];
      for (glm::vec3& position : mesh.positions) position.x *= 0.8F;
      scene.deformMesh(scene.meshes().handle(1), mesh.positions, mesh.normals, mesh.tangents);
    }
    const Camera camera = lookAt(eye, {});
    const HdrImage played = radiance(scene, camera, withShadows(64));
    ASSERT_TRUE(samePicture(played, withoutHistory(alone, scene, camera, withShadows(64)))) << "frame " << frame;
  }
}

TEST(Shadows, LightsBeyondTheBudgetStillLightTheScene) {
  CardScene stage;
  stage.scene.removeObject(stage.card);
  Random random(4);
  for (int i = 0; i < 30; ++i) {
    stage.scene.addLight(pointLight(randomPoint(random, 1.0F) + glm::vec3(0, 0, 1.3F), i % 3 == 0 ? unlimited : 3.0F));
    if (i < 6) stage.scene.addLight(sun(randomPoint(random, 0.5F) - glm::vec3(0, 0, 1)));
  }
  EXPECT_EQ(countBetween(litShares(stage.scene, stage.camera, withShadows()), 0.999F, 1.001F), 96U * 96U);
  texelsWritten(stage.scene, stage.camera, withShadows());
  EXPECT_EQ(sharedRenderer().statistics().shadowedLights, 16U + 4U);
}

TEST(Shadows, MapsTakeMemoryOnlyWhileALightCasts) {
  CardScene stage;
  const auto memory = [&](const RenderSettings& settings) {
    for (int frame = 0; frame < 3; ++frame) texelsWritten(stage.scene, stage.camera, settings);
    return static_cast<double>(sharedRenderer().statistics().gpuMemoryBytes);
  };
  const double off = memory(plainSettings(96, 96));
  EXPECT_LT(memory(withShadows()), off + 1e5);
  stage.scene.addLight(lightsOver(stage)[1]);
  const double casting = memory(withShadows());
  EXPECT_LT(memory(plainSettings(96, 96)), casting - 6e6);
}

std::map<std::uint32_t, float> strengths(render::LightRanking& ranking, const Scene& scene, const Camera& camera) {
  ranking.update(scene, render::FrameView(camera, 160, 90, 1), 0.0F);
  std::map<std::uint32_t, float> bySlot;
  for (const render::ChosenLight& light : ranking.locals()) bySlot[light.slot] = light.strength;
  return bySlot;
}

TEST(LightRanking, PrefersNearLightsInViewAndFadesTheLast) {
  Scene scene;
  for (int i = 0; i < 30; ++i) scene.addLight(pointLight({0, 0, -3.0 - i}, 2.0F));
  scene.addLight(pointLight({0, 0, 2.5}, 2.0F, 1000.0F));
  render::LightRanking ranking;
  const auto chosen = strengths(ranking, scene, lookAt({}, {0, 0, -1}));
  ASSERT_EQ(chosen.size(), 16U);
  for (std::uint32_t slot = 0; slot < 12; ++slot) EXPECT_EQ(chosen.at(slot), 1.0F);
  for (std::uint32_t slot = 13; slot < 16; ++slot) EXPECT_LT(chosen.at(slot), chosen.at(slot - 1));
}

TEST(LightRanking, NoShadowPopsAlongAWalk) {
  Random random(5);
  Scene scene;
  addRandomLights(scene, random, 200, 10.0F, 3.0F);
  render::LightRanking ranking;
  std::map<std::uint32_t, float> before;
  std::size_t arrivals = 0;
  for (int step = 0; step < 8000; ++step) {
    const glm::dvec3 eye(0.0, 0.0, 9.0 - 1e-3 * step);
    auto now = strengths(ranking, scene, lookAt(eye, eye + glm::dvec3(std::sin(2e-4 * step), 0, -1)));
    if (step > 0) {
      for (const auto& [slot, strength] : now) {
        arrivals += before.contains(slot) ? 0 : 1;
        ASSERT_NEAR(strength, before.contains(slot) ? before[slot] : 0.0F, 0.2F) << step;
      }
      for (const auto& [slot, strength] : before) ASSERT_TRUE(now.contains(slot) || strength < 0.2F) << step;
    }
    before = std::move(now);
  }
  EXPECT_GT(arrivals, 10U);
}

TEST(LightRanking, WhatItKeepsBetweenFramesNeverChangesTheChoice) {
  Random random(6);
  Scene scene;
  addRandomLights(scene, random, 6000, 40.0F, 3.0F);
  render::LightRanking ranking;
  for (int frame = 0; frame < 120; ++frame) {
    const glm::dvec3 eye = randomPoint(random, 50.0F);
    const LightHandle handle = scene.lights().handle(random.below(6000));
    if (scene.lights().contains(handle) && random.chance(0.3F)) {
      scene.removeLight(handle);
    } else if (scene.lights().contains(handle)) {
      scene.moveLight(handle, 0.95 * eye);
    } else {
      scene.addLight(pointLight(0.9 * eye, unlimited));
    }
    const Camera camera = frame % 5 == 0 ? orthographic(lookAt(eye, {}), 5.0) : lookAt(eye, randomPoint(random, 30.0F));
    render::LightRanking fresh;
    ASSERT_EQ(strengths(ranking, scene, camera), strengths(fresh, scene, camera)) << frame;
  }
}

}  // namespace
}  // namespace tessera::test
