// Light from the environment, the sky, and automatic exposure.
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "render/expectations.hpp"
#include "render/oracle.hpp"

namespace tessera::test {
namespace {

using std::numbers::pi;

glm::dvec3 directionOf(std::uint32_t x, std::uint32_t y, std::uint32_t height) {
  const double azimuth = pi * (x + 0.5) / height - pi;
  const double polar = pi * (y + 0.5) / height;
  return {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
}

template <class Radiance>
std::shared_ptr<HdrImage> panorama(std::uint32_t height, Radiance radianceFrom) {
  auto image = std::make_shared<HdrImage>(HdrImage{2 * height, height, {}});
  for (std::uint32_t i = 0; i < 2 * height * height; ++i) {
    const glm::vec3 value = radianceFrom(directionOf(i % image->width, i / image->width, height));
    image->rgba.insert(image->rgba.end(), {value.r, value.g, value.b, 1.0F});
  }
  return image;
}

std::shared_ptr<HdrImage> evenSky(double nits) {
  return panorama(1, [nits](const glm::dvec3&) { return glm::dvec3(nits); });
}

RenderSettings under(std::shared_ptr<const HdrImage> image, std::uint32_t size = 32) {
  RenderSettings settings = plainSettings(size, size);
  settings.environment = image ? Environment::image : Environment::automatic;
  settings.environmentImage = std::move(image);
  return settings;
}

Scene ball(const Material& material) {
  Scene scene;
  scene.addObject(scene.addMesh(sphere(48)), scene.addMaterial(material));
  return scene;
}

Material metal(float roughness) {
  return {.roughness = roughness};
}

Material matt() {
  Material material = dielectric(glm::vec3(1.0F));
  material.specular = 0.0F;
  return material;
}

// Calls check(colour, normal) for the pixels of a ball(), all but its rim.
template <class Check>
void forEachOnBall(const HdrImage& image, Check check) {
  for (std::uint32_t i = 0; i < image.width * image.height && !testing::Test::HasFailure(); ++i) {
    const glm::dvec2 place(
        rayThrough(facingTheQuad(), i % image.width, i / image.width, image.width, image.height).origin);
    if (glm::length(place) > 0.9) continue;
    check(colourAt(image, i % image.width, i / image.width), glm::dvec3(place, std::sqrt(1 - glm::dot(place, place))));
  }
}

// The middle pixel's green, with automatic exposure.
int meteredLevel(const Scene& scene, RenderSettings settings) {
  const Camera camera = lookAt({0, 1, 4}, {0, 0, 0}, 0.6F);
  settings.exposureEv100 = sharedRenderer().meterExposure(scene, camera, settings);
  const Image image = sharedRenderer().renderImage(scene, camera, settings).get();
  return image.rgba[image.rgba.size() / 2 + std::size_t{2} * image.width + 1];
}

TEST(Environment, WhiteThingsVanishInAWhiteFurnace) {
  const RenderSettings settings = under(evenSky(3.0));
  for (const float roughness : {0.0F, 0.3F, 0.7F, 1.0F}) {
    std::vector<Material> materials(8, dielectric(glm::vec3(1.0F), roughness));
    materials[1].metallic = materials[2].metallic = 1.0F;
    materials[2].anisotropy = 0.8F;
    materials[3].metallic = materials[3].clearcoatRoughness = 0.5F;
    materials[3].clearcoat = materials[4].clearcoat = 1.0F;
    materials[4].sheenColour = glm::vec3(1.0F);
    materials[4].sheenRoughness = roughness;
    materials[5].ior = 2.4F;
    materials[5].specular = materials[6].transmission = 0.7F;
    materials[7].transmission = materials[7].thickness = 1.0F;
    for (std::size_t index = 0; index < materials.size(); ++index) {
      const HdrImage image = radiance(ball(materials[index]), facingTheQuad(), settings);
      for (std::uint32_t i = 0; i < 32 * 32; ++i) {
        ASSERT_TRUE(closeTo(colourAt(image, i % 32, i / 32), glm::dvec3(3.0), 0.005)) << index << ", " << roughness;
      }
    }
  }
}

TEST(Environment, AColouredMetalReflectsItsIntegralAndOcclusionDimsIt) {
  const RenderSettings settings = under(evenSky(1.0), 1);
  Material material = metal(0.5F);
  material.baseColour = {0.1F, 0.0F, 0.3F, 1.0F};
  Scene lamps;
  constexpr std::uint32_t rows = 64;
  for (std::uint32_t i = 0; i < 2 * rows * rows; ++i) {
    const glm::dvec3 direction = directionOf(i % (2 * rows), i / (2 * rows), rows);
    lamps.addLight(sun(direction, static_cast<float>(std::hypot(direction.x, direction.z) * std::pow(pi / rows, 2))));
  }
  const glm::dvec3 eye = glm::normalize(glm::dvec3(3, 0, 1));
  const glm::dvec3 oneBounce = expectedRadiance(lamps, material, {}, {0, 0, 1}, eye);
  const glm::dvec3 open = colourAt(radiance(wall(material), lookAt(eye, {0, 0, 0}), settings), 0, 0);
  // Further bounces add a little.
  EXPECT_TRUE(closeTo(open, 1.03 * oneBounce, 0.04));

  material.texture(TextureSlot::occlusion) = textureOf(1, 1, {51, 255, 255, 255});
  material.occlusionStrength = 0.5F;
  EXPECT_TRUE(closeTo(colourAt(radiance(wall(material), lookAt(eye, {0, 0, 0}), settings), 0, 0), 0.6 * open));
}

TEST(Environment, TheSkyAMirrorAndAMattBallAgreeOnDirections) {
  RenderSettings settings = under(panorama(64, [](const glm::dvec3& direction) { return 2.0 + direction; }));
  for (const glm::dvec3& target : {glm::dvec3(-1, 0.1, 0), {0.1, 5, 0}, {1, -1, 2}}) {
    const Camera camera = lookAt({0, 0, 0}, target, 1.5F);
    const HdrImage sky = radiance(Scene(), camera, settings);
    for (std::uint32_t i = 0; i < 32 * 32; ++i) {
      ASSERT_TRUE(closeTo(colourAt(sky, i % 32, i / 32), 2.0 + rayThrough(camera, i % 32, i / 32, 32, 32).direction));
    }
  }
  settings.background = Background::transparent;
  // A mirror is blurred by as much as it curves within a pixel.
  settings.width = settings.height = 128;
  const HdrImage mirror = radiance(ball(metal(0.0F)), facingTheQuad(), settings);
  EXPECT_EQ(colourAt(mirror, 0, 0), glm::vec3(0.0F));
  forEachOnBall(mirror, [](const glm::dvec3& colour, const glm::dvec3& normal) {
    EXPECT_TRUE(closeTo(colour, 2.0 + glm::reflect({0, 0, -1}, normal)));
  });
  forEachOnBall(radiance(ball(matt()), facingTheQuad(), settings),
                [](const glm::dvec3& colour, const glm::dvec3& normal) {
                  EXPECT_TRUE(closeTo(colour, 2.0 + normal * (2.0 / 3)));
                });
}

TEST(Environment, ASunOfOneTexelLightsLikeADirectionalLightWithoutSpots) {
  constexpr std::uint32_t height = 512;
  const glm::dvec3 toSun = directionOf(730, 231, height);
  const auto image =
      panorama(height, [&](const glm::dvec3& direction) { return glm::dvec3(direction == toSun ? 1e9 : 0.0); });
  image->rgba[0] = std::numeric_limits<float>::quiet_NaN();
  image->rgba[1] = -1e9F;
  const double lux = 1e9 * std::hypot(toSun.x, toSun.z) * std::pow(pi / height, 2);
  const RenderSettings settings = under(image, 192);
  forEachOnBall(radiance(ball(matt()), facingTheQuad(), settings),
                [&](const glm::dvec3& colour, const glm::dvec3& normal) {
                  EXPECT_NEAR(colour.r * pi / lux, std::max(glm::dot(normal, toSun), 0.0), 0.06);
                });
  Scene lamp;
  lamp.addLight(sun(-toSun, static_cast<float>(lux)));
  // The maps are blurred for a few roughnesses, and others blend two. That widens a sharp highlight, but keeps its
  // energy. They are blurred for a view along the normal, which suits a wide highlight least.
  for (const auto& [roughness, tolerance, ofSum] :
       {std::tuple{0.225F, 0.55, 0.05}, {0.368F, 0.3, 0.05}, {0.55F, 0.3, 0.2}}) {
    // Dark, as only the environment's light has further bounces between the facets.
    Material dark = metal(roughness);
    dark.baseColour = {0.1F, 0.1F, 0.1F, 1.0F};
    glm::dvec2 sums(0.0);
    forEachOnBall(
        radiance(ball(dark), facingTheQuad(), settings), [&](const glm::dvec3& colour, const glm::dvec3& normal) {
          // Out to where the reflection is 50 degrees from the sun.
          if (glm::dot(normal, glm::normalize(toSun + glm::dvec3(0, 0, 1))) < 0.9) return;
          const double expected = expectedRadiance(lamp, dark, {}, normal, {0, 0, 1}).r;
          EXPECT_NEAR(colour.r / expected, 1.0, tolerance) << roughness << " at " << normal.x << ", " << normal.y;
          EXPECT_GT(colour.r / expected, 0.7);
          sums += glm::dvec2(colour.r, expected);
        });
    EXPECT_NEAR(sums.x / sums.y, 1.0, ofSum) << roughness;
  }
}

TEST(Environment, ASunsHighlightFadesSteadily) {
  const glm::dvec3 toSun = directionOf(152, 36, 128);
  const RenderSettings settings =
      under(panorama(128, [&](const glm::dvec3& direction) { return glm::dvec3(direction == toSun ? 1e5 : 0.0); }), 65);
  // A wall in the sun's direction, whose middle reflects it.
  const Camera camera = lookAt(toSun, {0, 0, 0});
  for (const float roughness : {0.15F, 0.25F, 0.4F}) {
    Scene scene;
    scene.addObject(scene.addMesh(quad()), scene.addMaterial(metal(roughness)), {glm::mat3_cast(camera.orientation)});
    const HdrImage image = radiance(scene, camera, settings);
    for (int ray = 0; ray < 9; ++ray) {
      const auto at = [&](int step) { return colourAt(image, 32 + step * (ray % 3 - 1), 32 + step * (ray / 3 - 1)).r; };
      for (int step = 3; step < 30; ++step) ASSERT_LE(at(step + 2), 1.02F * at(step)) << roughness << ", " << step;
    }
  }
}

TEST(Environment, TheStudioStandsInOnlyForMissingLightsAndABadImageIsRefused) {
  Scene scene = ball(dielectric());
  RenderSettings settings = under(nullptr);
  EXPECT_EQ(litPixels(radiance(scene, facingTheQuad(), settings)), 32U * 32U);
  scene.addLight(pointLight({0, 0, 50}, 1.0F));
  EXPECT_EQ(litPixels(radiance(scene, facingTheQuad(), settings)), 0U);

  Renderer renderer(device());
  settings.environment = Environment::image;
  EXPECT_THROW(renderer.render(scene, facingTheQuad(), settings), Error);
  EXPECT_THROW(renderer.render(scene, facingTheQuad(), under(std::make_shared<HdrImage>(HdrImage{4, 2, {}}))), Error);
}

TEST(Exposure, WhiteLooksWhiteAndDarkDarkUnderLightOfAnyStrength) {
  for (const auto& [albedo, lowest, highest] : {std::tuple{1.0F, 200, 250}, {0.18F, 75, 135}, {0.02F, 5, 80}}) {
    const auto expectInRange = [low = lowest, high = highest](int level) {
      EXPECT_TRUE(level >= low && level <= high) << level << " is not from " << low << " to " << high;
    };
    const Material material = dielectric(glm::vec3(albedo), 0.9F);
    expectInRange(meteredLevel(ball(material), under(nullptr)));
    for (const float lux : {1e-9F, 1.0F, 1e5F, 1e12F}) {
      Scene scene = ball(material);
      scene.addLight(sun({0.2F, -0.3F, -1.0F}, lux));
      expectInRange(meteredLevel(scene, under(nullptr)));
    }
  }
  for (const double nits : {1e-6, 1e7}) {
    EXPECT_NEAR(meteredLevel(ball(dielectric(glm::vec3(0.5F))), under(evenSky(nits))), srgbByte(0.48), 4.0);
  }
}

TEST(Exposure, APreviewGetsThatOfTheFinalPictureAndDarknessNone) {
  Scene scene = ball(metal(0.3F));
  const Camera camera = lookAt({0, 1, 4}, {0, 0, 0});
  EXPECT_EQ(sharedRenderer().tryMeterExposure(scene, camera, plainSettings(32, 18)), std::nullopt);
  scene.addLight(sun({0.2F, -0.3F, -1.0F}, 900.0F));
  EXPECT_EQ(sharedRenderer().meterExposure(scene, camera, plainSettings(32, 18)),
            sharedRenderer().meterExposure(scene, camera, plainSettings(1920, 1080, 4)));
}

TEST(Exposure, ADarkSceneIsMeteredOnceAndAgainWhenALightComes) {
  Scene scene = wall();
  RenderSettings settings = under(nullptr);
  settings.environment = Environment::none;
  settings.exposureEv100.reset();
  Renderer renderer(device());
  const auto framesSoFar = [&] {
    renderer.render(scene, facingTheQuad(), settings);
    renderer.finish();
    return renderer.statistics().frame;
  };
  const std::uint64_t first = framesSoFar();
  EXPECT_EQ(framesSoFar(), first + 1);
  scene.addLight(sun({0, 0, -1}, 50000.0F));
  EXPECT_EQ(renderer.renderImage(scene, facingTheQuad(), settings).get().rgba,
            Renderer(device()).renderImage(scene, facingTheQuad(), settings).get().rgba);
}

TEST(Exposure, ASmallLampDoesNotDarkenTheSceneAndAGlowingModelDoesNotBurnOut) {
  Scene scene = wall();
  scene.addLight(sun({0, 0, -1}));
  const int alone = meteredLevel(scene, under(nullptr));
  Material lamp = dielectric();
  lamp.emissive = glm::vec3(1e5F);
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(lamp), placed({0.7, 0.7, 0.1}, glm::vec3(0.15F)));
  EXPECT_NEAR(meteredLevel(scene, under(nullptr)), alone, 2);

  lamp.emissive = {1e5F, 1e3F, 0.0F};
  EXPECT_LT(meteredLevel(ball(lamp), under(nullptr)), 240);
}

}  // namespace
}  // namespace tessera::test
