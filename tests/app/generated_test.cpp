// What the command generates: the added lights and the built-in city.
#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "city/city.hpp"
#include "common/added_lights.hpp"

namespace tessera::app {
namespace {

/// Horizontal rectangles of one size, one above another.
struct Floors {
  double width = 1.0;
  double depth = 1.0;
  int count = 1;
  double spacing = 0.0;
  glm::dvec3 corner{0.0};

  [[nodiscard]] Scene scene() const {
    Scene scene;
    const MeshHandle square =
        scene.addMesh({.positions = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}, .indices = {0, 1, 2, 0, 2, 3}});
    const MaterialHandle material = scene.addMaterial({});
    const glm::mat3 stretch(glm::vec3(width, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, depth));
    for (int floor = 0; floor < count; ++floor) {
      scene.addObject(square, material, {stretch, corner + glm::dvec3(0.0, floor * spacing, 0.0)});
    }
    return scene;
  }

  /// The mean number of lights whose range and cone hold a point of a grid over the floors.
  [[nodiscard]] double lightsOnAPoint(const Scene& scene) const {
    constexpr int steps = 12;
    double total = 0.0;
    for (int i = 0; i < steps * steps * count; ++i) {
      const glm::dvec3 cell = glm::ivec3(i % steps, i / (steps * steps), i / steps % steps);
      const glm::dvec3 point =
          corner + (cell + glm::dvec3(0.5, 0.0, 0.5)) * glm::dvec3(width / steps, spacing, depth / steps);
      for (std::uint32_t slot = 0; slot < scene.lights().slotCount(); ++slot) {
        const Light& light = scene.lights()[slot];
        if (glm::distance(point, light.position) >= light.rangeMetres) continue;
        const double cosine = glm::dot(glm::normalize(point - light.position), glm::dvec3(light.direction));
        if (light.type == LightType::point || cosine > std::cos(light.outerConeRadians)) total += 1.0;
      }
    }
    return total / (steps * steps * count);
  }
};

TEST(AddedLights, AboutEightReachASurfacePointInScenesOfAnyShapeAndSize) {
  for (const Floors& floors : {Floors{10, 10}, Floors{0.002, 0.001, 2, 0.001}, Floors{30, 12, 4, 3},
                               Floors{5000, 20, 2, 10}, Floors{2, 2, 3, 1, {4e6, 0, -3e6}}}) {
    for (const std::uint32_t count : {64U, 4096U}) {
      Scene scene = floors.scene();
      const AddedLights lights(scene, count);
      lights.pose(scene, 1.7);
      EXPECT_EQ(scene.lights().size(), count);
      EXPECT_NEAR(floors.lightsOnAPoint(scene), 8.0, 1.5) << count << " lights, " << floors.width << " m";
    }
  }
}

TEST(AddedLights, OneLightReachesMostOfTheScene) {
  const Floors floors{10, 10};
  Scene scene = floors.scene();
  const AddedLights lights(scene, 1);
  EXPECT_GT(floors.lightsOnAPoint(scene), 0.5);
}

TEST(AddedLights, AnEmptySceneGetsThemToo) {
  Scene scene;
  const AddedLights lights(scene, 10);
  EXPECT_EQ(scene.lights().size(), 10U);
}

std::vector<glm::dvec3> lightPositions(const Scene& scene) {
  std::vector<glm::dvec3> positions(scene.lights().slotCount());
  for (std::uint32_t slot = 0; slot < positions.size(); ++slot) positions[slot] = scene.lights()[slot].position;
  return positions;
}

TEST(AddedLights, AllMoveAndComeBackToWhereTheyStarted) {
  Scene scene = Floors{10, 10}.scene();
  const AddedLights lights(scene, 100);
  const std::vector<glm::dvec3> start = lightPositions(scene);
  lights.pose(scene, 0.1);
  const std::vector<glm::dvec3> moved = lightPositions(scene);
  for (std::size_t i = 0; i < start.size(); ++i) EXPECT_TRUE(moved[i] != start[i]) << i;
  lights.pose(scene, 0.0);
  EXPECT_TRUE(lightPositions(scene) == start);
}

TEST(City, HasThousandsOfLightsThatAllEndAndInstancesItsMeshes) {
  const City city;
  const Scene& scene = city.scene();
  EXPECT_GT(scene.lights().size(), 2000U);
  for (std::uint32_t slot = 0; slot < scene.lights().slotCount(); ++slot) {
    const Light& light = scene.lights()[slot];
    EXPECT_TRUE(light.type == LightType::directional || std::isfinite(light.rangeMetres));
  }
  EXPECT_GT(scene.objects().size(), 5 * scene.meshes().size());

  std::size_t triangles = 0;
  for (std::uint32_t slot = 0; slot < scene.objects().slotCount(); ++slot) {
    triangles += scene.meshes()[scene.objects()[slot].mesh].indices.size() / 3;
  }
  EXPECT_LT(triangles, 1'100'000U) << "the CPU driver must render it in seconds";
}

TEST(City, TrafficMovesWithTimeAlone) {
  City city;
  const std::vector<glm::dvec3> start = lightPositions(city.scene());
  city.pose(1000.5);
  EXPECT_FALSE(lightPositions(city.scene()) == start);
  city.pose(0.0);
  EXPECT_TRUE(lightPositions(city.scene()) == start);
}

TEST(City, VehiclesNeverDriveThroughOneAnother) {
  City city;
  const Scene& scene = city.scene();
  for (int step = 0; step < 100; ++step) {
    city.pose(0.23 * step);
    std::vector<Bounds<double>> bodies;
    for (std::uint32_t slot = 0; slot < scene.objects().slotCount(); ++slot) {
      const Object& object = scene.objects()[slot];
      if (scene.materials()[object.material].name == "car_paint") bodies.push_back(scene.bounds(object));
    }
    ASSERT_GT(bodies.size(), 100U);
    for (auto a = bodies.begin(); a != bodies.end(); ++a) {
      for (auto b = bodies.begin(); b != a; ++b) {
        const bool apart = a->low.x > b->high.x || b->low.x > a->high.x || a->low.z > b->high.z || b->low.z > a->high.z;
        ASSERT_TRUE(apart) << "at step " << step << ", near " << a->low.x << ", " << a->low.z;
      }
    }
  }
}

}  // namespace
}  // namespace tessera::app
