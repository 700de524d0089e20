// Buildings as exporters write them: lamps with no range, and walls with no thickness.
#include <algorithm>

#include "render/expectations.hpp"
#include "render/shadow_scenes.hpp"

namespace tessera::test {
namespace {

Material twoSided() {
  Material material = dielectric();
  material.doubleSided = true;
  return material;
}

// Six separate quads, which face inwards and meet only as closely as rounding lets them.
void addRoom(Scene& scene, MeshHandle mesh, MaterialHandle material, const Transform& room, bool roofed = true) {
  for (int side = 0; side < (roofed ? 6 : 5); ++side) {
    const Transform turn = side < 4 ? placed({}, glm::vec3(1.0F), static_cast<float>(side) * halfTurn / 2)
                                    : placed({}, glm::vec3(1.0F), (side == 4 ? -1.0F : 1.0F) * halfTurn / 2, {1, 0, 0});
    const glm::mat3 linear = room.linear * turn.linear;
    scene.addObject(mesh, material, {linear, room.translation - glm::dvec3(linear[2])});
  }
}

TEST(Rooms, NoLightEntersAClosedOneAtAnyScaleOrPlace) {
  Random random(1);
  for (int trial = 0; trial < 18; ++trial) {
    const float unit = std::pow(1e3F, static_cast<float>(trial % 3 - 1));
    const glm::dvec3 middle(trial % 6 == 4 ? 5e6 : 0.0);
    const glm::vec3 axis = randomDirection(random);
    const Transform room = placed(middle, glm::vec3(2 * unit), trial < 6 ? 0.0F : random.between(0, 3), axis);
    Scene scene;
    addRoom(scene, scene.addMesh(quad()), scene.addMaterial(trial % 2 == 0 ? twoSided() : dielectric()), room);
    scene.addLight(sun(randomDirection(random)));
    for (int i = 0; i < 40; ++i) {
      // Half of them are a hair outside a wall.
      glm::vec3 place = randomPoint(random, 2.0F);
      place[i % 3] = (i % 4 < 2 ? 1.0F : -1.0F) * (i % 2 == 0 ? 1.001F : 3.0F);
      scene.addLight(pointLight(middle + glm::dvec3(room.linear * place), unlimited, unit * unit));
    }
    Camera camera = lookAt(middle + glm::dvec3(room.linear * randomPoint(random, 0.8F)), middle, 1.8F);
    camera.nearDistance = 0.01F * unit;
    EXPECT_GT(litPixels(radiance(scene, camera, plainSettings(64, 64))), 4000U);
    EXPECT_EQ(litPixels(radiance(scene, camera, withShadows(96, trial % 2 == 0 ? 4 : 1))), 0U) << trial;
  }
}

// Rooms of 2 m in a chequerboard of 8x8, without roofs. The black ones have lamps.
Scene chequerboard(int lampsInEach) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle material = scene.addMaterial(twoSided());
  Random random(2);
  for (int room = 0; room < 64; ++room) {
    const glm::dvec3 middle(2 * glm::ivec3(room % 8, 0, room / 8) - glm::ivec3(7, 0, 7));
    addRoom(scene, mesh, material, placed(middle), false);
    for (int i = 0; i < lampsInEach && (room + room / 8) % 2 == 0; ++i) {
      scene.addLight(pointLight(middle + glm::dvec3(randomPoint(random, 0.8F)), unlimited));
    }
  }
  return scene;
}

TEST(Rooms, EachIsLitByItsOwnLampsAloneAndListsNoOthers) {
  const Camera above = orthographic({0, 5, 1e-6}, {}, 8.0F, 10.0F);
  for (const int lamps : {1, 12}) {
    const HdrImage image = radiance(chequerboard(lamps), above, withShadows(128, 4));
    for (std::uint32_t i = 0; i < 128 * 128; ++i) {
      ASSERT_EQ(image.rgba[std::size_t{4} * i] > 0.0F, (i % 128 / 16 + i / 128 / 16) % 2 == 0)
          << i % 128 << ", " << i / 128;
    }
    sharedRenderer().finish();
    EXPECT_NEAR(sharedRenderer().statistics().lightsPerPixel, lamps / 2.0, 0.01);
  }
}

TEST(Rooms, WithShadowsOffNothingIsTracedOrHeld) {
  const Scene scene = chequerboard(1);
  Renderer renderer(device());
  const auto statisticsWith = [&](bool shadows) {
    RenderSettings settings = withShadows(64);
    settings.shadows = shadows;
    renderer.render(scene, lookAt({0, 9, 9}, {}), settings);
    renderer.finish();
    return renderer.statistics();
  };
  const FrameStatistics off = statisticsWith(false);
  const FrameStatistics on = statisticsWith(true);
  const auto isOfShadows = [](const PassTime& pass) { return pass.name.starts_with("shadow"); };
  EXPECT_TRUE(std::ranges::none_of(off.gpuPasses, isOfShadows) && off.shadowBeams == 0);
  EXPECT_TRUE(std::ranges::any_of(on.gpuPasses, isOfShadows) && on.shadowBeams > 0);
  EXPECT_LT(off.gpuMemoryBytes, on.gpuMemoryBytes);
}

TEST(Rooms, ADollsHouseIsLitThroughTheWallsThatTheCameraLooksThrough) {
  const auto shareOfSun = [](const Material& material, const Camera& camera) {
    Scene scene;
    addRoom(scene, scene.addMesh(quad()), scene.addMaterial(material), {});
    // Small things all around do not make it indoors.
    for (int side = 0; side < 4; ++side) {
      glm::dvec3 away(0.0);
      away[side / 2 * 2] = side % 2 == 0 ? 20.0 : -20.0;
      scene.addObject(scene.addMesh(cube()), scene.addMaterial(material), placed(camera.position + away));
    }
    scene.addLight(sun({0.0F, -1.0F, 0.0F}));
    return litShares(scene, camera, withShadows(9))[4 * 9 + 4];
  };
  const glm::dvec3 floor(0.1, -1, 0.2);
  EXPECT_FLOAT_EQ(shareOfSun(dielectric(), lookAt({0.5, 6, 1}, floor)), 1.0F);
  EXPECT_FLOAT_EQ(shareOfSun(dielectric(), orthographic({0.5, 6, 1}, floor, 2.0F, 20.0F)), 1.0F);
  EXPECT_EQ(shareOfSun(dielectric(), lookAt({0.5, 0.5, 0.5}, floor)), 0.0F);
  EXPECT_EQ(shareOfSun(dielectric(), orthographic({0.5, 0.5, 0.5}, floor, 0.2F, 20.0F)), 0.0F);
}

TEST(Rooms, AWallStaysShutWhenACameraIndoorsGetsBehindItsPlane) {
  // A passage of 2 m leads off a hall of 6 m. Each wall is an object with one side.
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle material = scene.addMaterial(dielectric());
  addRoom(scene, mesh, material, placed({0, 0, 3}, {3.0F, 1.0F, 3.0F}));
  addRoom(scene, mesh, material, placed({0, 0, -3}, {1.0F, 1.0F, 3.0F}));
  for (const std::uint32_t slot : {0U, 8U}) scene.removeObject(scene.objects().handle(slot));
  for (const double x : {-2.0, 2.0}) scene.addObject(mesh, material, placed({x, 0, 0}));
  scene.addLight(sun({-1.0F, -0.3F, 0.0F}));
  for (const double x : {0.9, 1.1}) {
    const Camera camera = lookAt({x, 0, 5}, {0, 0, -2});
    EXPECT_EQ(litPixels(radiance(scene, camera, withShadows())), 0U) << x;
  }
}

TEST(Rooms, ACeilingThatGlowsHidesTheLampsAboveIt) {
  const auto shareFrom = [](double height) {
    Scene scene = wall();
    Material ceiling = twoSided();
    ceiling.emissive = glm::vec3(0.001F);
    scene.addObject(scene.addMesh(quad()), scene.addMaterial(ceiling), placed({0, 0, 3}, glm::vec3(20.0F), halfTurn));
    scene.addLight(pointLight({0, 0, 3 + height}, unlimited));
    return litShares(scene, lookAt({0, 0, 2}, {}), withShadows(1))[0];
  };
  EXPECT_FLOAT_EQ(shareFrom(0.1), 1.0F);
  EXPECT_EQ(shareFrom(0.5), 0.0F);
}

TEST(Rooms, AMeshThatIsInsideOutIsLitButAnOpenOneCasts) {
  Mesh ball = sphere(16);
  std::ranges::reverse(ball.indices);
  for (glm::vec3& normal : ball.normals) normal = -normal;
  const Camera camera = lookAt({0, 0, 6}, {}, 0.4F);
  const auto sharesIn = [&](const Mesh& mesh, const Light& light = sun({0.5F, 0.0F, -1.0F})) {
    Scene scene;
    scene.addObject(scene.addMesh(mesh), scene.addMaterial(dielectric()));
    scene.addLight(light);
    return litShares(scene, camera, withShadows());
  };
  EXPECT_GT(countBetween(sharesIn(ball), 0.999F, 1.001F), 4000U);
  EXPECT_EQ(dimmedOnBall(sharesIn(ball), camera), 0U);
  EXPECT_EQ(dimmedOnBall(sharesIn(ball, pointLight({0.3, 0.0, 1.1}, unlimited)), camera), 0U);
  ball.indices.resize(ball.indices.size() - std::size_t{3} * 200);
  EXPECT_GT(dimmedOnBall(sharesIn(ball), camera), 100U);
}

}  // namespace
}  // namespace tessera::test
