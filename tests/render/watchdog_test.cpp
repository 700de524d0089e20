// The guard is asked directly, as the frames that it lets pass would take the CPU driver minutes.
#include "render/watchdog.hpp"

#include "render/scenes.hpp"

namespace tessera::test {
namespace {

bool refused(const Scene& scene, const Camera& camera, std::uint32_t width, std::uint32_t height,
             std::uint32_t meteredSide = 0) {
  const render::GpuLights noneGlobal(device().get());
  try {
    render::refuseEndlessShading(scene, noneGlobal, {camera, width, height, 1}, plainSettings(width, height),
                                 meteredSide);
    return false;
  } catch (const Error&) {
    return true;
  }
}

// In a cube of 20 m. Every `period`th has the long range.
Scene crowd(int count, float shortRange, float longRange, int period) {
  Scene scene;
  Random random(1);
  for (int i = 0; i < count; ++i) {
    scene.addLight(pointLight(randomPoint(random, 10.0F), i % period == 0 ? longRange : shortRange));
  }
  return scene;
}

const Camera inside = lookAt({0, 0, 9}, {0, 0, 0});

TEST(Watchdog, LightsThatAllCoverTheScreenAreRefusedFromTheLimitOn) {
  const Scene scene = crowd(100000, 100.0F, 100.0F, 1);
  Camera flat = inside;
  flat.projection = Projection::orthographic;
  flat.farDistance = 20.0F;
  for (const Camera& camera : {inside, flat}) {
    EXPECT_FALSE(refused(scene, camera, 600, 500));
    EXPECT_TRUE(refused(scene, camera, 1000, 500));
  }
  EXPECT_FALSE(refused(scene, inside, 128, 64));
  EXPECT_TRUE(refused(scene, inside, 128, 64, 1000));
}

TEST(Watchdog, APileThatIsSmallOrOutOfViewPasses) {
  const Scene scene = crowd(100000, 100.0F, 100.0F, 1);
  EXPECT_FALSE(refused(scene, lookAt({0, 0, 3000}, {0, 0, 0}), 1920, 1080));
  EXPECT_FALSE(refused(scene, lookAt({0, 0, 200}, {0, 0, 300}), 1920, 1080));
}

TEST(Watchdog, AMillionSmallLightsAndAFewLargePassAtAnySize) {
  const Scene scene = crowd(1000000, 0.3F, 100.0F, 100000);
  for (const std::uint32_t height : {1080U, 2160U, 9216U})
    EXPECT_FALSE(refused(scene, inside, height * 16 / 9, height));
}

TEST(Watchdog, LargeLightsAreFoundAmongSmallOnes) {
  for (const int period : {2, 3, 5}) EXPECT_TRUE(refused(crowd(200000, 0.1F, 100.0F, period), inside, 1920, 1080));
}

TEST(Watchdog, LongNarrowSpotsPass) {
  Scene scene;
  Random random(2);
  for (int i = 0; i < 100000; ++i) {
    Light spot = pointLight(randomPoint(random, 10.0F), 100.0F);
    spot.type = LightType::spot;
    spot.direction = randomDirection(random);
    spot.outerConeRadians = 0.02F;
    scene.addLight(spot);
  }
  EXPECT_FALSE(refused(scene, inside, 1920, 1080));
}

}  // namespace
}  // namespace tessera::test
