// The guard is asked directly, as the frames that it lets pass would take the CPU driver minutes.
#include "render/watchdog/watchdog.hpp"

#include "render/expectations.hpp"
#include "support/errors.hpp"

namespace tessera::test {
namespace {

bool refused(const Scene& scene, const Camera& camera, const RenderSettings& settings,
             std::span<const Box> transparent = {}, const std::optional<render::LightLoad>& load = {}) {
  const render::FrameView view(camera, settings.width, settings.height, 1);
  return kindOf([&] { render::checkWorkload({scene, settings, view, view, transparent, load}); }) == ErrorKind::limit;
}

bool refused(const Scene& scene, const Camera& camera, std::uint32_t width, std::uint32_t height) {
  return refused(scene, camera, plainSettings(width, height));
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
  RenderSettings lifted = plainSettings(1000, 500);
  lifted.watchdog = false;
  EXPECT_FALSE(refused(scene, inside, lifted));
}

TEST(Watchdog, ARefusalNamesItsSettingAndCostsTheNextFrameNothing) {
  const Scene tooMuch = crowd(100000, INFINITY, INFINITY, 1);
  Scene scene = wall();
  scene.addLight(sun({0, 0, -1}));
  RenderSettings settings = plainSettings(64, 64);
  settings.shadows = true;
  Renderer renderer(device());
  const HdrImage before = renderer.renderRadiance(scene, inside, settings).get();
  const std::uint64_t bytes = gpu::allocatedBytes();

  const std::optional<Error> error = thrownBy([&] { renderer.render(tooMuch, inside, plainSettings(1000, 500)); });
  EXPECT_EQ(error.transform(&Error::setting), "RenderSettings::watchdog");
  EXPECT_FALSE(std::string(error.value_or(Error("--")).what()).contains("--"));
  EXPECT_EQ(gpu::allocatedBytes(), bytes);
  renderer.finish();
  EXPECT_EQ(renderer.statistics().frame, 1U);
  EXPECT_TRUE(samePicture(renderer.renderRadiance(scene, inside, settings).get(), before));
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

// Balls of 40,000 triangles in a cube of 20 m.
Scene balls(int count) {
  Scene scene;
  Random random(3);
  const MeshHandle ball = scene.addMesh(sphere(100));
  const MaterialHandle material = scene.addMaterial(dielectric());
  for (int i = 0; i < count; ++i) scene.addObject(ball, material, placed(randomPoint(random, 10.0F)));
  return scene;
}

const Camera outside = lookAt({0, 0, 60}, {0, 0, 0});

TEST(Watchdog, TrianglesInViewAreRefusedFromTheLimitOnAndLaterWithOcclusionCulling) {
  const auto tooMany = [](const Scene& scene, const Camera& camera, Occlusion occlusion) {
    RenderSettings settings = plainSettings(8, 8);
    settings.occlusion = occlusion;
    return refused(scene, camera, settings);
  };
  EXPECT_FALSE(tooMany(balls(100'000), outside, Occlusion::off));
  const Scene more = balls(110'000);
  EXPECT_TRUE(tooMany(more, outside, Occlusion::off));
  EXPECT_FALSE(tooMany(more, outside, Occlusion::automatic));
  EXPECT_FALSE(tooMany(more, lookAt({0, 0, 0}, {0, 0, -1}), Occlusion::off));
  EXPECT_TRUE(tooMany(balls(1'100'000), outside, Occlusion::automatic));
}

TEST(Watchdog, TheRendererRefusesTrianglesInViewButNotAsCasters) {
  Scene scene = balls(150'000);
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()), placed({0, 0, -30}, glm::vec3(20.0F)));
  scene.addLight(sun({0, 0, -1}));
  RenderSettings settings = plainSettings(8, 8);
  Renderer renderer(device());
  EXPECT_TRUE(errorOf([&] { renderer.render(scene, outside, settings); }).starts_with("more than 4 billion"));
  const Camera beneath = orthographic({0, 0, -20}, {0, 0, -30}, 20.0F, 20.0F);
  EXPECT_EQ(litPixels(renderer.renderRadiance(scene, beneath, settings).get()), 64U);
  settings.shadows = true;
  EXPECT_LT(litPixels(renderer.renderRadiance(scene, beneath, settings).get()), 64U);
}

// The frame that meters is judged by the picture that it is for.
TEST(Watchdog, RaysAreRefusedOnlyForLampsThatPixelsSee) {
  const auto errorFor = [](double z, bool cast, Lighting lighting = Lighting::tiled, bool bulbs = false) {
    Scene scene = wall();
    const MeshHandle bulb = scene.addMesh(cube());
    const MaterialHandle glowing = scene.addMaterial({.emissive = glm::vec3(1.0F)});
    Random random(4);
    for (int i = 0; i < 400; ++i) {
      Light lamp = pointLight(glm::dvec3(randomPoint(random, 1.0F)) + glm::dvec3(0, 0, z), INFINITY);
      lamp.castsShadows = cast;
      scene.addLight(lamp);
      if (bulbs) scene.addObject(bulb, glowing, placed(lamp.position, glm::vec3(0.002F)));
    }
    const RenderSettings settings{
        .width = 16000, .height = 1000, .lighting = lighting, .environment = Environment::none};
    return errorOf([&] { sharedRenderer().meterExposure(scene, lookAt({0, 0, 4}, {}, 0.1F), settings); });
  };
  EXPECT_TRUE(errorFor(2.0, true).starts_with("each pixel sees so many lights that their shadow rays"));
  EXPECT_EQ(errorFor(2.0, true, Lighting::tiled, true), errorFor(2.0, true));
  EXPECT_EQ(errorFor(2.0, false), "");
  EXPECT_EQ(errorFor(-2.0, true), "");
  EXPECT_TRUE(errorFor(-2.0, true, Lighting::brute).starts_with("brute lighting"));
}

TEST(Watchdog, TransparentLayersAreRefusedByThePixelsThatTheyCover) {
  const Camera camera = lookAt({5, 6, 7}, {5, 6, 0});
  std::optional<render::LightLoad> load;
  const auto tooMany = [&](std::size_t count, float half, std::uint32_t side) {
    const std::vector<Box> panes(count, {{-half, -half, -1}, {half, half, -1}});
    return refused(Scene(), camera, plainSettings(side, side), panes, load);
  };
  EXPECT_FALSE(tooMany(9'000, 9.0F, 1000));
  EXPECT_TRUE(tooMany(11'000, 9.0F, 1000));
  EXPECT_FALSE(tooMany(11'000, 9.0F, 128));
  EXPECT_FALSE(tooMany(1'000, 9.0F, 16384));
  EXPECT_FALSE(tooMany(2'000'000, 0.001F, 4000));
  load = {.reaching = 1, .casting = 1, .seen = 1};
  EXPECT_FALSE(tooMany(300, 9.0F, 1000));
  EXPECT_TRUE(tooMany(400, 9.0F, 1000));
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
