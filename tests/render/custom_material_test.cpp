// Custom material shaders: what they draw, and how their faults are reported.
#include <fstream>
#include <glm/geometric.hpp>
#include <random>
#include <tessera/material_shader.hpp>

#include "render/expectations.hpp"
#include "render/oracle.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

class CustomMaterial : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] fs::path write(const fs::path& name, const std::string& text) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
    return folder / name;
  }

  [[nodiscard]] Material materialOf(const std::string& text) const {
    Material material = dielectric();
    material.shader = compileMaterialShader(write("own.hlsl", text));
    return material;
  }

  // Without the folder's name.
  [[nodiscard]] std::string errorOf(const std::string& text) const {
    try {
      compileMaterialShader(write("own.hlsl", text));
    } catch (const Error& error) {
      const std::string message = error.what();
      EXPECT_EQ(message.find('\n'), std::string::npos);
      EXPECT_TRUE(message.starts_with(folder.generic_string())) << message;
      return message.substr(folder.generic_string().size() + 1);
    }
    return "it compiled";
  }

  const fs::path folder = fs::path(testing::TempDir()) / ("tessera shaders " + std::to_string(std::random_device()()));
  const Camera camera = lookAt({0, 0, 4}, {0, 0, 0});
};

TEST_F(CustomMaterial, ASurfaceIsLitByTheGltfModelFromItsParametersAndTextures) {
  Material material = materialOf(R"(
      void customSurface(inout Surface surface) {
        surface.baseColour = parameter(0, 0.5).rgb * surface.custom1.rgb * surface.custom0.rgb;
        surface.roughness = parameter(3, 0.4).x;
        surface.alpha = surface.worldPosition.x < 0 ? 0.25 : 0.75;
      }
      #if 0
      float3 customResponse(Surface surface, IncomingLight light) { return 1; }
      #endif)");
  material.shaderParameters[0] = {1.0F, 0.5F, 0.0F, 0.0F};
  material.texture(TextureSlot::custom1) = textureOf(1, 1, {51, 255, 255, 255});
  for (const auto& [mode, left, right] :
       {std::tuple{AlphaMode::opaque, 1.0, 1.0}, {AlphaMode::mask, 0.0, 1.0}, {AlphaMode::blend, 0.25, 0.75}}) {
    material.alphaMode = mode;
    Scene scene = wall(material);
    scene.addLight(pointLight({0, 1, 2}, 9.0F));
    const HdrImage image = radiance(scene, camera, plainSettings(8, 8));
    for (std::uint32_t x = 0; x < 8; ++x) {
      const Ray ray = rayThrough(camera, x, 3, 8, 8);
      const glm::dvec3 lit =
          expectedRadiance(scene, dielectric({0.2F, 0.5F, 0.0F}, 0.4F), ray.atZ(0), {0, 0, 1}, -ray.direction);
      EXPECT_TRUE(closeTo(colourAt(image, x, 3), lit * (x < 4 ? left : right)));
    }
  }
}

TEST_F(CustomMaterial, AResponseSeesOnlyLightsThatReachAndWorksInNitsAtAnyExposure) {
  const Material counting = materialOf(R"(
      float3 customResponse(Surface surface, IncomingLight light) {
        return float3(0.01, light.colour.g * light.attenuation, 0.01 * light.attenuation / light.attenuation);
      })");
  Scene scene = wall(counting);
  Random random(3);
  addRandomLights(scene, random, 40, 2.0F, 2.0F);
  scene.addLight(sun({0, 0, -1}, 0.1F));
  scene.removeLight(scene.addLight(pointLight({0, 0, 1}, 50.0F)));
  RenderSettings settings = plainSettings(16, 16);
  const HdrImage image = radiance(scene, camera, settings);
  settings.toneMap = ToneMap::none;
  settings.exposureEv100 = -2.0F;
  const Image shown = sharedRenderer().renderImage(scene, camera, settings).get();
  for (std::uint32_t i = 0; i < 256; ++i) {
    glm::dvec3 expected(0.0);
    for (std::uint32_t slot = 0; slot < 41; ++slot) {
      const Ray ray = rayThrough(camera, i % 16, i / 16, 16, 16);
      const double illuminance = incoming(scene.lights()[slot], ray.atZ(0)).illuminance.g;
      if (illuminance > 0) expected += glm::dvec3(0.01, illuminance, 0.01);
    }
    ASSERT_TRUE(closeTo(colourAt(image, i % 16, i / 16), expected));
    ASSERT_NEAR(shown.rgba[std::size_t{4} * i], srgbByte(expected.r * 4 / 1.2), 1.0);
  }
  expectTiledEqualsBrute(scene, camera, 33, 20);
}

TEST_F(CustomMaterial, TheExamplesShareAFrameAndEqualBruteForce) {
  Scene scene;
  Random random(8);
  addRandomObjects(scene, random, 50, 3.0F);
  addRandomLights(scene, random, 100, 4.0F, 3.0F);
  const HdrImage before = radiance(scene, camera, plainSettings(48, 40));
  for (std::uint32_t slot = 0; const char* name : {"toon.hlsl", "hair.hlsl"}) {
    Material material = scene.materials()[++slot];
    material.shader = compileMaterialShader(fs::path(TESSERA_SOURCE_DIR "/examples/materials") / name);
    material.alphaMode = slot == 1 ? AlphaMode::opaque : AlphaMode::blend;
    material.baseColour.a = 0.7F;
    scene.setMaterial(scene.materials().handle(slot), material);
  }
  EXPECT_FALSE(samePicture(radiance(scene, camera, plainSettings(48, 40)), before));
  EXPECT_GT(expectTiledEqualsBrute(scene, camera, 48, 40), 500U);
}

TEST_F(CustomMaterial, LoopsNeedNoAttribute) {
  const Material material = materialOf(
      "\xEF\xBB\xBF#define COUNT \\\r\n 200"
      R"(
      void customSurface(inout Surface surface) {
        float sum = 0;
        for (int i = 0; i < COUNT; ++i) for (int j = 0; j < 10; ++j) { int k = 0; while (k++ < 2) sum += 1; }
        do { sum += 1; } while (sum < 0) /* while ( */ ;
        [unroll] for (int c = 0; c < 3; ++c) surface.emissive[c] = sum;
      })");
  EXPECT_EQ(colourAt(radiance(wall(material), camera, plainSettings(2, 2)), 0, 0), glm::vec3(4001.0F));
}

TEST_F(CustomMaterial, AnErrorGivesTheUsersFileAndTrueLine) {
  const std::string muddle = "/* a\n comment */\n#define TWO(a, b) \\\n a + b\n#if 0\n\n#endif\n";
  const std::string function = "void customSurface(inout Surface s) {\r\n  s.alpha = TWO(1,\n 2);\n  s.alpha = y;\n}";
  std::ignore = write("parts/good.hlsli", muddle + "float one() { return 1; } // no line end");
  std::ignore = write("parts/outer.hlsli", "#include \"bad.hlsli\"\n");
  std::ignore = write("parts/bad.hlsli", muddle + function);
  std::ignore = write("parts/lost.hlsli", muddle + "#include \"nowhere.hlsli\"\n");
  for (const auto& [text, start] : std::initializer_list<std::pair<std::string, std::string>>{
           {muddle + function, "own.hlsl:11: "},
           {"#include \"parts/good.hlsli\"\n" + function, "own.hlsl:5: "},
           {"\n#include \"parts/outer.hlsli\"\n", "parts/bad.hlsli:11: "},
           {"#include \"parts/lost.hlsli\"\n", "parts/lost.hlsli:8: "},
           {"\n\nvoid customSurface(inout Surface s) { s.alpha = ; }", "own.hlsl:3: "},
           {"void customSurface(inout Surface s) {\n s.alpha = smoothstep(0, 1, s.alpha) * y;\n s.alpha = 1;\n}",
            "own.hlsl:2: "},
           {"\n#include \"own.hlsl\"\n", "own.hlsl:2: "},
           {"void customSurface(float wrong) {}", "own.hlsl: "}}) {
    const std::string error = errorOf(text);
    EXPECT_TRUE(error.starts_with(start)) << error;
  }
  EXPECT_TRUE(errorOf("// customSurface\n").starts_with("own.hlsl: the file defines neither"));
  EXPECT_NE(errorOf(std::string("\xFF\xFEv\0o\0", 6)).find("not UTF-8"), std::string::npos);
  EXPECT_THROW(compileMaterialShader(folder / "absent.hlsl"), Error);
}

}  // namespace
}  // namespace tessera::test
