// Textures and highlights that are smaller than a pixel, and gradients that are finer than a code.
#include <algorithm>
#include <set>

#include "render/expectations.hpp"
#include "render/oracle.hpp"

namespace tessera::test {
namespace {

glm::dvec3 meanOf(const HdrImage& image) {
  glm::dvec3 sum(0.0);
  for (std::uint32_t i = 0; i < image.width * image.height; ++i)
    sum += colourAt(image, i % image.width, i / image.width);
  return sum / static_cast<double>(image.width * image.height);
}

// 64 texels square, repeated. `texelAt` takes a place from -1 to 1.
template <class TexelAt>
Texture tiled(float repeats, TexelAt texelAt) {
  std::vector<std::uint8_t> texels;
  for (int i = 0; i < 64 * 64; ++i) {
    const glm::u8vec4 texel = texelAt((glm::vec2(glm::ivec2(i % 64, i / 64)) - 31.5F) / 32.0F);
    texels.insert(texels.end(), {texel.r, texel.g, texel.b, texel.a});
  }
  Texture texture = textureOf(64, 64, texels);
  texture.sampler = {};
  texture.textureFromUv = glm::mat3x2(repeats);
  return texture;
}

// A white disc over 30% of it, and green where it is empty.
Material leaves(float repeats, AlphaMode mode) {
  Material material = flatColour(glm::vec4(1.0F), mode);
  material.texture(TextureSlot::baseColour) = tiled(repeats, [](const glm::vec2& place) {
    return glm::length(place) < 0.618F ? glm::u8vec4(255) : glm::u8vec4(0, 255, 0, 0);
  });
  return material;
}

Scene cards(const Material& material, int layers = 1) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle shared = scene.addMaterial(material);
  for (int i = 0; i < layers; ++i) scene.addObject(mesh, shared, placed({0, 0, -i}));
  return scene;
}

TEST(Distance, LeavesKeepTheirCoverageAndTheirColour) {
  for (const std::uint32_t msaa : device().sampleCounts()) {
    for (const AlphaMode mode : {AlphaMode::mask, AlphaMode::blend}) {
      for (const float repeats : {1.0F, 3.0F, 7.0F, 19.0F, 300.0F}) {
        const HdrImage image = radiance(cards(leaves(repeats, mode)), facingTheQuad(), plainSettings(64, 64, msaa));
        EXPECT_TRUE(closeTo(meanOf(image), glm::dvec3(0.3), 0.12)) << repeats << " times, MSAA " << msaa;
        EXPECT_NEAR(meanOf(image).g, meanOf(image).r, 1e-3);
      }
    }
  }
}

TEST(Distance, LayersOfLeavesHideMoreThanOne) {
  const HdrImage image = radiance(cards(leaves(300.0F, AlphaMode::mask), 6), facingTheQuad(), plainSettings(64, 64, 4));
  EXPECT_NEAR(meanOf(image).r, 1 - std::pow(0.7, 6), 0.15);
}

TEST(Distance, AnEvenAlphaStaysOnItsSideOfTheCutoff) {
  for (const auto& [cutoff, factor, expected] :
       {std::tuple{0.5F, 1.0F, 1.0}, {0.7F, 1.0F, 0.0}, {0.5F, 0.7F, 0.0}, {0.0F, 0.0F, 1.0}}) {
    Material material = flatColour({1, 1, 1, factor}, AlphaMode::mask);
    material.alphaCutoff = cutoff;
    material.texture(TextureSlot::baseColour) =
        tiled(20.0F, [](const glm::vec2&) { return glm::u8vec4(255, 255, 255, 153); });
    EXPECT_NEAR(meanOf(radiance(cards(material), facingTheQuad(), plainSettings(32, 32, 4))).r, expected, 0.01)
        << cutoff;
  }
}

TEST(Distance, VertexAlphaAboveTheCutoffLosesNoSample) {
  Mesh mesh = sphere(40);
  Random random(1);
  while (mesh.colours.size() < mesh.positions.size())
    mesh.colours.emplace_back(1, 1, 1, random.chance(0.5F) ? 0.51F : 1.0F);
  const auto picture = [&](AlphaMode mode) {
    Scene scene;
    scene.addObject(scene.addMesh(mesh), scene.addMaterial(flatColour(glm::vec4(1.0F), mode)));
    return radiance(scene, facingTheQuad(), plainSettings(32, 32, 4));
  };
  EXPECT_TRUE(samePicture(picture(AlphaMode::mask), picture(AlphaMode::opaque)));
}

TEST(Highlights, ASmallBallIsAboutAsBrightAtEveryOffset) {
  const auto sumFor = [](std::uint32_t side, const glm::dvec3& offset) {
    Scene scene;
    scene.addObject(scene.addMesh(sphere(24)), scene.addMaterial({.roughness = 0.15F}),
                    placed(offset, glm::vec3(0.375F)));
    scene.addLight(sun({-0.4F, -0.5F, -1.0F}));
    return meanOf(radiance(scene, facingTheQuad(), plainSettings(side, side, 4))).r;
  };
  const double truth = sumFor(1024, {});
  Random random(2);
  for (int i = 0; i < 40; ++i) EXPECT_NEAR(std::log2(sumFor(16, randomPoint(random, 0.125F)) / truth), 0.0, 1.0) << i;
}

TEST(Highlights, BumpsThatMipmapsAverageAwayStillSpreadAHighlight) {
  const auto brightness = [](float repeats, const glm::vec3& toSun) {
    Material bumpy{.roughness = 0.2F};
    Random random(3);
    Texture& bumps = bumpy.texture(TextureSlot::normal) = tiled(repeats, [&](const glm::vec2&) {
      // The sum of three is nearly a normal distribution.
      const glm::vec2 slope = randomPoint(random, 0.15F) + randomPoint(random, 0.15F) + randomPoint(random, 0.15F);
      return glm::u8vec4(glm::round(127.5F * (glm::normalize(glm::vec3(slope, 1.0F)) + 1.0F)), 255);
    });
    bumps.sampler.magnify = Filter::nearest;
    Scene scene = cards(bumpy);
    scene.addLight(sun(-toSun));
    return meanOf(radiance(scene, facingTheQuad(), plainSettings(256, 256))).r;
  };
  for (const glm::vec3& toSun : {glm::vec3(0, 0, 1), glm::vec3(0.3F, 0.1F, 1)}) {
    EXPECT_NEAR(std::log2(brightness(400.0F, toSun) / brightness(1.0F, toSun)), 0.0, 0.6) << toSun.x;
  }
}

class Dither : public testing::TestWithParam<bool> {
 protected:
  static Image picture(Scene scene) {
    // A transparent object, even out of view, makes the frame keep radiance until it is resolved.
    if (GetParam())
      scene.addObject(scene.addMesh(quad()), scene.addMaterial({.alphaMode = AlphaMode::blend}), placed({9, 0, 0}));
    RenderSettings settings = plainSettings(128, 32, 4);
    settings.toneMap = ToneMap::none;
    return sharedRenderer().renderImage(scene, facingTheQuad(), settings).get();
  }
};

TEST_P(Dither, ADarkGradientKeepsItsMeanBetweenCodes) {
  Scene scene = wall(dielectric(glm::vec3(0.5F), 1.0F));
  scene.addLight(pointLight({30, 0, 30}, 1e3F, 200.0F));
  const HdrImage exact = radiance(scene, facingTheQuad(), plainSettings(128, 32));
  const Image image = picture(std::move(scene));
  const float exposure = 1 / (1.2F * std::exp2(plainSettings(1, 1).exposureEv100.value_or(0)));
  for (std::uint32_t left = 0; left < 128; left += 16) {
    double error = 0.0;
    for (std::uint32_t i = 0; i < 256; ++i) {
      const std::uint32_t x = left + i % 16;
      const double code = 255 * (1.055 * std::pow(colourAt(exact, x, i / 16).r * exposure, 1 / 2.4) - 0.055);
      error += (image.rgba[std::size_t{4} * (i / 16 * 128 + x)] - code) / 256;
    }
    EXPECT_NEAR(error, 0.0, 0.1) << left;
  }
}

TEST_P(Dither, BlackAndAFlatUnlitColourStayExact) {
  const Image image = picture(cards(flatColour({0.5F, 0.02F, 0.0F, 1.0F})));
  std::set<std::array<int, 3>> colours;
  for (std::size_t i = 0; i < image.rgba.size(); i += 4)
    colours.insert({image.rgba[i], image.rgba[i + 1], image.rgba[i + 2]});
  EXPECT_EQ(colours, (std::set<std::array<int, 3>>{{0, 0, 0}, {188, 39, 0}}));
}

INSTANTIATE_TEST_SUITE_P(EarlyAndLate, Dither, testing::Bool());

TEST(Values, DepthsAndNormalsAreNeverMeansAcrossAnEdge) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()),
                  placed({0, 0, 1}, glm::vec3(0.6F), 0.4F, {0, 0, 1}));
  RenderSettings settings = plainSettings(32, 32, 4);
  settings.show = Show::depth;
  const HdrImage depths = radiance(scene, facingTheQuad(), settings);
  settings.show = Show::normals;
  const HdrImage normals = radiance(scene, facingTheQuad(), settings);
  EXPECT_GT(litPixels(depths), 300U);
  for (std::uint32_t i = 0; i < 32 * 32; ++i) {
    const float depth = colourAt(depths, i % 32, i / 32).r;
    ASSERT_NEAR(depth, depth == 0.0F ? 0.0 : 7.0, 1e-4);
    ASSERT_TRUE(closeTo(colourAt(normals, i % 32, i / 32), depth == 0.0F ? glm::dvec3(0.0) : glm::dvec3(0.5, 0.5, 1)));
  }
}

TEST(Values, LinesWithNoNormalsShowTheirColourPlusTheirEmission) {
  for (const bool unlit : {false, true}) {
    Scene scene;
    scene.addObject(
        scene.addMesh({.topology = Topology::lines, .positions = {{-1, 0.125F, 0}, {1, 0.125F, 0}}, .indices = {0, 1}}),
        scene.addMaterial({.baseColour = {0, 0.25F, 0, 1}, .emissive = {0.5F, 0, 0}, .unlit = unlit}));
    EXPECT_TRUE(
        closeTo(colourAt(radiance(scene, facingTheQuad(), plainSettings(8, 8)), 4, 3), {unlit ? 0 : 0.5, 0.25, 0}));
  }
}

}  // namespace
}  // namespace tessera::test
