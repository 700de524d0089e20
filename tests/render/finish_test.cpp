// How samples become pixels, from either kind of colour buffer.
#include <algorithm>
#include <set>

#include "render/expectations.hpp"
#include "render/oracle.hpp"

namespace tessera::test {
namespace {

// A blended material, even one that nothing uses, makes the colour buffer hold radiance.
void needRadiance(Scene& scene) {
  scene.addMaterial(flatColour(glm::vec4(0.5F), AlphaMode::blend));
}

class Finish : public testing::TestWithParam<bool> {
 protected:
  static Image shown(Scene scene, const RenderSettings& settings) {
    if (GetParam()) needRadiance(scene);
    return sharedRenderer().renderImage(scene, facingTheQuad(), settings).get();
  }
};

INSTANTIATE_TEST_SUITE_P(Buffer, Finish, testing::Bool(),
                         [](const auto& test) { return test.param ? "Radiance" : "ToneMapped"; });

TEST_P(Finish, AVeryBrightEdgeIsStillSmooth) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(flatColour({5000, 5000, 5000, 1})),
                  placed({4, 0, 0}, glm::vec3(4.0F), 0.1F, {0, 0, 1}));
  const Image image = shown(std::move(scene), plainSettings(32, 32, 4));
  const std::set<int> levels(image.rgba.begin(), image.rgba.end());
  ASSERT_EQ(levels.size(), 5U);
  for (int samples = 0; const int level : levels) EXPECT_NEAR(level, srgbByte(samples++ / 4.0), 1.0);
}

TEST_P(Finish, ToneMapsGiveTheirPublishedValues) {
  const auto expectMapped = [](ToneMap map, const glm::vec3& colour, const glm::dvec3& expected) {
    RenderSettings settings = plainSettings(1, 1);
    settings.toneMap = map;
    const Image image = shown(wall(flatColour({colour, 1.0F})), settings);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(image.rgba.at(i), srgbByte(expected[i]), 1.0) << static_cast<int>(map);
  };
  expectMapped(ToneMap::none, {0.002F, 0.3F, 7.0F}, {0.002, 0.3, 1.0});
  // PBR Neutral takes off the 4% of Fresnel, and above 0.76 compresses the peak p to 1 - 0.24^2 / (p - 0.52).
  expectMapped(ToneMap::neutral, {0.1F, 0.3F, 0.8F}, {0.06, 0.26, 0.76});
  expectMapped(ToneMap::neutral, glm::vec3(1.04F), glm::dvec3(0.88));
  expectMapped(ToneMap::neutral, {4.0F, 0.0F, 0.0F}, {0.98345, 0.30635, 0.30635});
  // Hill's fit at 0.18 / 0.6.
  expectMapped(ToneMap::aces, glm::vec3(0.18F), glm::dvec3(0.2131));
  expectMapped(ToneMap::aces, glm::vec3(100.0F), glm::dvec3(1.0));
}

TEST(ColourBuffers, BothGiveTheSamePictureToWithinRounding) {
  for (const Background background : {Background::environment, Background::transparent}) {
    Random random(5);
    Scene scene;
    addRandomObjects(scene, random, 30, 3.0F);
    addRandomLights(scene, random, 40, 3.0F, 4.0F);
    RenderSettings settings = plainSettings(48, 32, 4);
    settings.background = background;
    settings.environment = Environment::studio;
    const Camera camera = lookAt({1, 2, 9}, {0, 0, 0});
    const Image toneMapped = sharedRenderer().renderImage(scene, camera, settings).get();
    RenderSettings other = settings;
    other.lighting = Lighting::brute;
    other.occlusion = Occlusion::indirect;
    EXPECT_TRUE(toneMapped == sharedRenderer().renderImage(scene, camera, other).get());
    needRadiance(scene);
    const Image fromRadiance = sharedRenderer().renderImage(scene, camera, settings).get();
    EXPECT_GT(std::set<int>(toneMapped.rgba.begin(), toneMapped.rgba.end()).size(), 100U);
    for (std::size_t i = 0; i < toneMapped.rgba.size(); ++i) ASSERT_NEAR(toneMapped.rgba[i], fromRadiance.rgba[i], 1);
  }
}

// Colour is not cleared under surfaces, so shading must write every sample that the depth pass kept.
TEST(ColourBuffers, MaskedSurfacesLeaveNoSampleUnwritten) {
  Random random(7);
  std::vector<std::uint8_t> texels(std::size_t{4} * 32 * 32, 255);
  for (std::size_t i = 3; i < texels.size(); i += 4) texels[i] = static_cast<std::uint8_t>(random.below(256));
  Material leaf = flatColour({0, 1, 0, 1}, AlphaMode::mask);
  leaf.doubleSided = true;
  leaf.texture(TextureSlot::baseColour) = textureOf(32, 32, texels);
  Mesh faded = quad();
  faded.colours = {{1, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 1, 0.3F}, {1, 1, 1, 2}};
  Scene scene;
  const std::array meshes{scene.addMesh(quad()), scene.addMesh(faded)};
  const MaterialHandle material = scene.addMaterial(leaf);
  for (int i = 0; i < 400; ++i) {
    const glm::dvec3 place = randomPoint(random, 2.0F);
    const glm::vec3 axis = randomDirection(random);
    const float radians = random.between(0.0F, 3.0F);
    scene.addObject(meshes.at(i % 2), material, placed(place, glm::vec3(random.between(0.02F, 0.5F)), radians, axis));
  }
  const RenderSettings settings = plainSettings(200, 150, 4);
  for (int frame = 0; frame < 3; ++frame) {
    radiance(wall(flatColour({1, 0, 0, 1})), facingTheQuad(), settings);
    const HdrImage image = radiance(scene, lookAt(6.0F * randomDirection(random), {}), settings);
    EXPECT_GT(litPixels(image), 3000U);
    for (std::size_t red = 0; red < image.rgba.size(); red += 4) ASSERT_EQ(image.rgba[red], 0.0F) << red / 4;
  }
}

// Only what a frame may have drawn is cleared for the next.
TEST(ColourBuffers, NothingOfAnEarlierFrameRemains) {
  Random random(6);
  Scene scene;
  Mesh outline = cube();
  outline.topology = Topology::lines;
  const ObjectHandle solid = scene.addObject(scene.addMesh(cube()), scene.addMaterial(flatColour({1, 0, 0, 1})));
  const ObjectHandle lines = scene.addObject(scene.addMesh(outline), scene.addMaterial(flatColour()));
  RenderSettings settings = plainSettings(61, 43, 4);
  Renderer continuing(device());
  std::size_t lit = 0;
  for (int frame = 0; frame < 40; ++frame) {
    const glm::dvec3 place = randomPoint(random, 6.0F);
    scene.moveObject(solid, placed(place, glm::vec3(random.between(0.1F, 1.5F))));
    scene.moveObject(lines, placed(place + 1.0, glm::vec3(random.between(0.1F, 1.5F))));
    const Camera camera =
        random.chance(0.3F) ? orthographic({0, 0, 9}, {0, 0, 0}, 5.0F, 30.0F) : lookAt({0, 1, 7}, {0, 0, 0});
    settings.environment = random.chance(0.2F) ? Environment::studio : Environment::none;
    settings.background = random.chance(0.2F) ? Background::transparent : Background::environment;
    settings.inspection.cullingCamera.reset();
    if (random.chance(0.2F)) settings.inspection.cullingCamera = lookAt({3, 0, 20}, {0, 0, 0});
    // A picture of another size leaves the reference with new buffers.
    radiance(scene, camera, plainSettings(1, 1, 4));
    const HdrImage expected = radiance(scene, camera, settings);
    ASSERT_TRUE(samePicture(continuing.renderRadiance(scene, camera, settings).get(), expected)) << frame;
    if (settings.environment == Environment::none) lit += litPixels(expected);
  }
  EXPECT_GT(lit, 1000U);
}

}  // namespace
}  // namespace tessera::test
