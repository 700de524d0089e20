// Masks, blending and glass.
#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/expectations.hpp"
#include "render/oracle.hpp"

namespace tessera::test {
namespace {

void addPane(Scene& scene, const Material& material, const glm::dvec3& centre = {}, float scale = 1.0F) {
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(material), placed(centre, glm::vec3(scale)));
}

Material glass(const glm::vec3& colour = glm::vec3(1.0F), float roughness = 0.0F, float thickness = 0.0F) {
  Material material = dielectric(colour, roughness);
  material.transmission = 1.0F;
  material.thickness = thickness;
  return material;
}

// White to the right of x = 0, and black to the left.
Scene edgeBehind(const Material& material, const Transform& transform = {}) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(material), transform);
  addPane(scene, flatColour(), {9, 0, -5}, 9.0F);
  return scene;
}

float alphaAt(const HdrImage& image, std::uint32_t x, std::uint32_t y) {
  return image.rgba.at(4 * (std::size_t{y} * image.width + x) + 3);
}

glm::ivec4 firstPixel(const Scene& scene, const RenderSettings& settings) {
  const Image image = sharedRenderer().renderImage(scene, facingTheQuad(), settings).get();
  return {image.rgba[0], image.rgba[1], image.rgba[2], image.rgba[3]};
}

TEST(Mask, CutsAtTheCutoffAndCoversAnEdgePixelInPart) {
  Mesh mesh = quad();
  mesh.colours = {{1, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 0}};
  for (const float transmission : {0.0F, 0.5F}) {
    Material material = flatColour({1, 1, 1, 1}, AlphaMode::mask);
    material.alphaCutoff = 3.75F / 8;
    material.transmission = transmission;
    Scene scene;
    scene.addObject(scene.addMesh(mesh), scene.addMaterial(material));
    addPane(scene, flatColour({0, 1, 0, 1}), {0, 0, -1});
    for (const std::uint32_t msaa : {1U, 4U}) {
      if (msaa > 1 && transmission > 0.0F) continue;
      const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(8, 8, msaa));
      EXPECT_EQ(colourAt(image, 2, 1), glm::vec3(0, 1, 0));
      EXPECT_EQ(colourAt(image, 3, 1).r, msaa == 1 ? 0.0F : 0.25F);
      EXPECT_EQ(colourAt(image, 4, 1), glm::vec3(1.0F));
    }
  }
}

// Under MSAA, the centre of a pixel lies far outside so small a triangle.
TEST(Mask, ACutoffOfZeroKeepsTinyTrianglesOfAnyVertexAlpha) {
  Random random(3);
  Mesh mesh = sphere(40);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) mesh.colours.emplace_back(1, 1, 1, random.between(0, 1));
  const auto picture = [&](AlphaMode mode) {
    Material material = flatColour({1, 1, 1, 1}, mode);
    material.alphaCutoff = 0.0F;
    Scene scene;
    scene.addObject(scene.addMesh(mesh), scene.addMaterial(material));
    return radiance(scene, facingTheQuad(), plainSettings(32, 32, 4));
  };
  EXPECT_GT(litPixels(picture(AlphaMode::opaque)), 700U);
  EXPECT_TRUE(samePicture(picture(AlphaMode::mask), picture(AlphaMode::opaque)));
}

TEST(Blending, GoesFromBackToFrontWhateverTheOrderOfTheSceneAndHidesNothing) {
  std::array depths{-1.0, 0.0, 1.0};
  do {
    Scene scene;
    for (const double z : depths) addPane(scene, flatColour({z > 0, z == 0, z < 0, 0.5F}, AlphaMode::blend), {0, 0, z});
    addPane(scene, flatColour({0, 0, 8, 1}), {0, 0, -2});
    addPane(scene, flatColour({9, 9, 9, 1}, AlphaMode::blend), {0, 0, -3});
    RenderSettings settings = plainSettings(4, 4);
    for (const Occlusion mode : {Occlusion::off, Occlusion::predication, Occlusion::indirect}) {
      settings.occlusion = mode;
      EXPECT_TRUE(closeTo(colourAt(radiance(scene, facingTheQuad(), settings), 1, 1), {0.5, 0.25, 1.125}));
    }
  } while (std::ranges::next_permutation(depths).found);
}

TEST(Blending, ALightThatTouchesOnlyAPaneAgainstEmptySkyLightsIt) {
  Material material = dielectric();
  material.alphaMode = AlphaMode::blend;
  Scene scene = wall(material);
  scene.addLight(pointLight({0.3, 0.2, 0.4}, 1.0F));
  // Head on, where the snapping of vertices does not move the pane against the edge of the range.
  expectTheFormulas(scene, lookAt({0, 0, 3}, {0, 0, 0}), plainSettings(40, 40));
}

TEST(Blending, TransparentAndExtendedMaterialsEqualBruteForceInEveryOcclusionMode) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    Scene scene;
    addRandomObjects(scene, random, seed < 2 ? 14 : 60, 4.0F);
    addRandomLights(scene, random, 200, 5.0F, 3.0F);
    std::array materials{dielectric(), dielectric(), glass({0.9F, 0.6F, 0.9F}, 0.3F, 0.2F), glass()};
    materials[0].clearcoat = materials[0].anisotropy = materials[0].sheenRoughness = 0.5F;
    materials[0].sheenColour = {0.5F, 0.1F, 0.1F};
    materials[1].alphaMode = AlphaMode::blend;
    materials[1].baseColour.a = 0.5F;
    for (std::uint32_t slot = 0; slot < 4; ++slot) scene.setMaterial(scene.materials().handle(slot), materials[slot]);
    // Mirrored objects would double the pipelines that the CPU driver has to compile.
    for (std::uint32_t slot = 0; slot < scene.objects().slotCount(); ++slot) {
      if (glm::determinant(scene.objects()[slot].worldFromObject.linear) < 0)
        scene.removeObject(scene.objects().handle(slot));
    }
    const glm::dvec3 eye = randomDirection(random) * 6.0F;
    const Camera camera = seed % 2 == 0 ? lookAt(eye, {0, 0, 0}) : orthographic(eye, {0, 0, 0}, 4.0F, 12.0F);
    EXPECT_GT(expectTiledEqualsBrute(scene, camera, 67, 45), 100U) << seed;
    RenderSettings settings = plainSettings(67, 45);
    const HdrImage unculled = radiance(scene, camera, settings);
    for (const Occlusion mode : {Occlusion::predication, Occlusion::indirect, Occlusion::automatic}) {
      settings.occlusion = mode;
      EXPECT_TRUE(samePicture(radiance(scene, camera, settings), unculled)) << seed << ", " << static_cast<int>(mode);
    }
  }
}

TEST(Glass, PanesBehindOneAnotherEachTintAndAbsorb) {
  for (const float roughness : {0.0F, 0.6F}) {
    Material thick = glass(glm::vec3(1.0F), roughness, 0.25F);
    thick.attenuationDistance = 0.25F;
    thick.attenuationColour = {1.0F, 1.0F, 0.5F};
    Scene scene;
    addPane(scene, glass({0.5F, 1.0F, 1.0F}, roughness), {0, 0, 2});
    addPane(scene, thick, {0, 0, 1}, 2.0F);
    addPane(scene, flatColour({0, 0, 0, 0.5F}, AlphaMode::blend));
    addPane(scene, flatColour({2, 2, 2, 1}), {0, 0, -1});
    const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(64, 64));
    EXPECT_TRUE(closeTo(colourAt(image, 30, 30), 0.96 * 0.96 * glm::dvec3(0.5, 1.0, 0.25), 0.03)) << roughness;
  }
}

TEST(Glass, AVolumeShiftsWhatIsBehindBySnellsLaw) {
  const float incidence = 0.8F;
  const Scene scene = edgeBehind(glass(glm::vec3(1.0F), 0.0F, 0.5F), placed({}, glm::vec3(3.0F), incidence));
  const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(64, 64));
  double whitePixels = 0.0;
  for (std::uint32_t x = 0; x < 64; ++x) whitePixels += colourAt(image, x, 9).r / colourAt(image, 63, 9).r;
  const double shift = 0.5 * 3.0 * std::sin(incidence - std::asin(std::sin(incidence) / 1.5));
  EXPECT_NEAR(whitePixels, 32 * (1 - shift), 0.3);
}

TEST(Glass, RoughnessBlursUnlessTheIndexIsThatOfAir) {
  const auto blurredPixels = [](float roughness, float ior) {
    Material material = glass(glm::vec3(1.0F), roughness);
    material.ior = ior;
    const HdrImage image = radiance(edgeBehind(material), facingTheQuad(), plainSettings(128, 128));
    int count = 0;
    for (std::uint32_t x = 0; x < 128; ++x) count += std::abs(colourAt(image, x, 60).r - 0.48F) < 0.4F ? 1 : 0;
    return count;
  };
  EXPECT_EQ(blurredPixels(0.0F, 1.5F), 0);
  EXPECT_EQ(blurredPixels(1.0F, 1.0F), 0);
  EXPECT_GT(blurredPixels(0.5F, 1.5F), 2);
  EXPECT_GT(blurredPixels(1.0F, 1.5F), 3 * blurredPixels(0.5F, 1.5F));
}

TEST(Glass, ASolidShowsAnotherOfTheSameMesh) {
  Mesh mesh = quad();
  mesh.colours.assign(4, {1, 1, 0, 1});
  for (std::size_t i = 0; i < 4; ++i) {
    mesh.positions.push_back(mesh.positions[i] - glm::vec3(0, 0, 1));
    mesh.colours.emplace_back(0, 1, 1, 1);
  }
  mesh = {.positions = mesh.positions, .colours = mesh.colours, .indices = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}};
  Scene scene;
  scene.addObject(scene.addMesh(mesh), scene.addMaterial(glass(glm::vec3(1.0F), 0.1F, 0.1F)));
  addPane(scene, flatColour(), {0, 0, -2});
  EXPECT_TRUE(closeTo(colourAt(radiance(scene, facingTheQuad(), plainSettings(32, 32)), 9, 9), {0, 0.92, 0}, 0.03));
}

TEST(Background, TransparentGivesCoverageAsAlphaAndStraightColour) {
  RenderSettings settings = plainSettings(32, 32);
  settings.background = Background::transparent;
  settings.environment = Environment::studio;
  settings.toneMap = ToneMap::none;
  EXPECT_EQ(firstPixel(Scene(), settings), glm::ivec4(0));
  EXPECT_EQ(firstPixel(wall(flatColour({1, 0, 1, 1})), settings), glm::ivec4(255, 0, 255, 255));
  EXPECT_EQ(firstPixel(wall(flatColour({1, 0, 1, 0.2F}, AlphaMode::blend)), settings), glm::ivec4(255, 0, 255, 51));

  settings.environment = Environment::none;
  for (const float roughness : {0.0F, 0.7F}) {
    const HdrImage image = radiance(edgeBehind(glass(glm::vec3(0.5F), roughness)), facingTheQuad(), settings);
    EXPECT_NEAR(alphaAt(image, 2, 9), 1 - 0.5 * 0.96, 0.01);
    EXPECT_NEAR(alphaAt(image, 29, 9), 1.0, 1e-3);
  }
}

}  // namespace
}  // namespace tessera::test
