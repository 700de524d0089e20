// Renderer as a library: its outputs, statistics and refusals.
#include <thread>

#include "gpu/check.hpp"
#include "gpu/texture_copy.hpp"
#include "render/expectations.hpp"
#include "support/errors.hpp"

namespace tessera::test {
namespace {

Scene litWall() {
  Scene scene = wall();
  scene.addLight(pointLight({0.5, 0.3, 1}, 30.0F, 3.0F));
  return scene;
}

Camera ahead() {
  return lookAt({0, 0, 3}, {0, 0, 0});
}

TEST(Renderer, AHostsTextureGetsTheSamePictureAsAnImage) {
  const Scene scene = litWall();
  const RenderSettings settings = plainSettings(37, 21);
  const Image expected = sharedRenderer().renderImage(scene, ahead(), settings).get();

  Renderer borrowed{Device(device().queue())};
  gpu::Resource texture = gpu::createTexture(
      device().get(), {37, 21, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET}, "the host's");
  borrowed.render(scene, ahead(), settings, {texture.get(), texture.state});
  GpuHost host;
  gpu::TextureReadback readback;
  host.frame([&](auto*, auto&) { readback.record(host.context, texture); });
  std::vector<std::uint8_t> texels(expected.rgba.size());
  readback.read(std::as_writable_bytes(std::span(texels)));
  EXPECT_EQ(texels, expected.rgba);
  EXPECT_THROW(borrowed.render(scene, ahead(), plainSettings(37, 22), {texture.get(), texture.state}), Error);
}

TEST(Renderer, StatisticsDescribeTheLastFinishedFrame) {
  Scene scene = litWall();
  scene.addLight(sun({0, 0, -1}));
  scene.addLight(pointLight({0, 0, 1}, std::numeric_limits<float>::infinity()));
  scene.addLight(pointLight({0, 0, 20}, 1.0F));
  scene.addLight(pointLight({20, 0, 1}, 1.0F));
  scene.addObject(scene.meshes().handle(0), scene.materials().handle(0), placed({0, 0, 9}));
  radiance(scene, ahead(), plainSettings(40, 40));
  sharedRenderer().finish();
  const FrameStatistics& statistics = sharedRenderer().statistics();
  EXPECT_EQ(statistics.objects, 2U);
  EXPECT_EQ(statistics.objectsInFrustum, 1U);
  EXPECT_EQ(statistics.objectsDrawn, 1U);
  EXPECT_EQ(statistics.trianglesDrawn, 2U);
  EXPECT_EQ(statistics.lights, 5U);
  EXPECT_EQ(statistics.lightsWithoutRange, 1U);
  EXPECT_EQ(statistics.lightsPerPixel, 3.0);
  double sum = 0.0;
  for (const PassTime& pass : statistics.gpuPasses) sum += pass.milliseconds;
  EXPECT_GT(sum, 0.0);
  EXPECT_DOUBLE_EQ(statistics.gpuMilliseconds, sum);
}

TEST(Renderer, TheHeatMapCountsEachPixelsLights) {
  Scene scene = wall();
  for (int i = 0; i < 5; ++i) scene.addLight(pointLight({-1, 0, 0.1}, 0.6F));
  RenderSettings settings = plainSettings(64, 64);
  settings.show = Show::lights;
  // Even from a first frame whose pool is too small.
  const HdrImage counts = Renderer(device(), {.lightPoolEntries = 16}).renderRadiance(scene, ahead(), settings).get();
  EXPECT_EQ(colourAt(counts, 13, 32).r, 5.0F);
  EXPECT_EQ(colourAt(counts, 50, 32).r, 0.0F);
}

TEST(Renderer, ADecalInTheWallsOwnPlaneShowsTheWallThroughItsHoles) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  scene.addObject(mesh, scene.addMaterial(flatColour({0, 1, 0, 1})));
  Material decal = flatColour({1, 0, 0, 1}, AlphaMode::mask);
  decal.texture(TextureSlot::baseColour) = textureOf(2, 1, {255, 255, 255, 255, 255, 255, 255, 0});
  scene.addObject(mesh, scene.addMaterial(decal));
  for (const std::uint32_t msaa : device().sampleCounts()) {
    const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(16, 16, msaa));
    EXPECT_TRUE(closeTo(colourAt(image, 4, 3), {1, 0, 0}));
    EXPECT_TRUE(closeTo(colourAt(image, 12, 3), {0, 1, 0}));
  }
}

TEST(Renderer, ASceneThatWasMovedFromCanBeFilledAndRenderedAgain) {
  Scene scene = litWall();
  for (int i = 0; i < 9; ++i) scene.moveLight(scene.lights().handle(0), {0, 0, 2});
  radiance(scene, ahead(), plainSettings(8, 8));
  Scene saved;
  saved = std::move(scene);
  // NOLINTBEGIN(bugprone-use-after-move): that is what is tested.
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()), placed({0, 0, 1}, glm::vec3(9.0F)));
  scene.addLight(pointLight({1, 0, 2}, 9.0F));
  expectTheFormulas(scene, ahead(), plainSettings(8, 8));
  EXPECT_EQ(scene.triangleCount(), 2U);
  // NOLINTEND(bugprone-use-after-move)
}

TEST(Renderer, ImagesArriveOnOtherThreadsInAnyOrderAndOutliveTheRenderer) {
  std::vector<std::future<Image>> images;
  const Scene scene = litWall();
  {
    Renderer renderer(device());
    for (std::uint32_t width = 5; width < 10; ++width)
      images.push_back(renderer.renderImage(scene, ahead(), plainSettings(width, 7)));
  }
  for (std::uint32_t width = 9; width >= 5; --width) {
    Image image;
    std::thread([&] { image = images[width - 5].get(); }).join();
    EXPECT_EQ(image, sharedRenderer().renderImage(scene, ahead(), plainSettings(width, 7)).get());
  }
}

TEST(Renderer, ShadingThatWouldHangAGpuIsRefused) {
  for (const float range : {1.0F, 100.0F, std::numeric_limits<float>::infinity()}) {
    Scene scene = wall();
    for (int i = 0; i < 100000; ++i) scene.addLight(pointLight({0, 0, 1}, range));
    RenderSettings settings = plainSettings(1000, 500);
    settings.lighting = range == 1.0F ? Lighting::brute : Lighting::tiled;
    EXPECT_THROW(radiance(scene, ahead(), settings), Error);
  }
}

TEST(Renderer, ImpossibleSettingsAreRefusedAndTheNextFrameIsRight) {
  const Scene scene = litWall();
  std::vector<RenderSettings> impossible(5, plainSettings(8, 8));
  impossible[0].width = 0;
  impossible[1].height = 16385;
  impossible[2].exposureEv100 = std::nanf("");
  impossible[3].lightCutoffLux = -1.0F;
  impossible[4].environment = Environment::image;
  for (const RenderSettings& settings : impossible) EXPECT_THROW(radiance(scene, ahead(), settings), Error);
  try {
    radiance(scene, ahead(), plainSettings(8, 8, 3));
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("3 samples; it has 1, "), std::string::npos) << error.what();
  }
  expectTheFormulas(scene, ahead(), plainSettings(8, 8));
}

TEST(Renderer, AMaterialThatNoObjectHasChangesNoPixel) {
  Scene scene = litWall();
  Random random(1);
  addRandomObjects(scene, random, 20, 1.0F);
  const RenderSettings settings = plainSettings(40, 40, 4);
  const Image before = sharedRenderer().renderImage(scene, ahead(), settings).get();
  const MaterialHandle blended = scene.addMaterial({.alphaMode = AlphaMode::blend});
  scene.addMaterial({.transmission = 1.0F, .thickness = 1.0F});
  EXPECT_EQ(sharedRenderer().renderImage(scene, ahead(), settings).get(), before);
  const ObjectHandle object = scene.addObject(scene.addMesh(quad()), blended, placed({0, 0, 2}));
  EXPECT_NE(sharedRenderer().renderImage(scene, ahead(), settings).get(), before);
  scene.removeObject(object);
  EXPECT_EQ(sharedRenderer().renderImage(scene, ahead(), settings).get(), before);
}

TEST(Renderer, AHostsTextureIsHeldUntilItsFrameHasCompleted) {
  const gpu::Resource texture = gpu::createTexture(device().get(), {8, 8}, "the host's");
  const auto references = [&] {
    texture.get()->AddRef();
    return texture.get()->Release();
  };
  const auto alone = references();
  sharedRenderer().render(litWall(), ahead(), plainSettings(8, 8), {texture.get(), texture.state});
  EXPECT_EQ(references(), alone + 1);
  sharedRenderer().finish();
  EXPECT_EQ(references(), alone);

  gpu::markAsSwapchainBuffer(texture.get());
  sharedRenderer().render(litWall(), ahead(), plainSettings(8, 8), {texture.get(), texture.state});
  EXPECT_EQ(references(), alone);
  sharedRenderer().finish();
}

TEST(Renderer, ItsMemoryIsItsOwn) {
  const auto memoryOf = [](Renderer& renderer, std::uint32_t side) {
    renderer.render(Scene(), ahead(), plainSettings(side, side));
    renderer.finish();
    return renderer.statistics().gpuMemoryBytes;
  };
  const std::uint64_t others = gpu::allocatedBytes();
  Renderer small(device());
  const std::uint64_t alone = memoryOf(small, 8);
  EXPECT_EQ(alone, gpu::allocatedBytes() - others);
  Renderer large(device());
  EXPECT_GT(memoryOf(large, 1024), alone + (12U << 20U));
  EXPECT_LT(memoryOf(small, 8), alone + (1U << 20U));
}

TEST(Renderer, ErrorsTellTheirKind) {
  Scene scene = litWall();
  EXPECT_EQ(kindOf([&] { radiance(scene, ahead(), plainSettings(0, 8)); }), ErrorKind::misuse);
  EXPECT_EQ(kindOf([&] { radiance(scene, ahead(), plainSettings(8, 8, 64)); }), ErrorKind::limit);
  EXPECT_EQ(kindOf([&] { scene.addLight({.intensity = -1.0F}); }), ErrorKind::input);
  EXPECT_EQ(kindOf([] { gpu::check(E_OUTOFMEMORY, "work"); }), ErrorKind::outOfMemory);
  EXPECT_EQ(kindOf([] { gpu::check(static_cast<HRESULT>(0x887A0005U), "work"); }), ErrorKind::deviceLost);

  Renderer first(device());
  const Renderer second = std::move(first);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is what is tested.
  EXPECT_EQ(kindOf([&] { first.render(scene, ahead(), plainSettings(8, 8)); }), ErrorKind::misuse);
}

}  // namespace
}  // namespace tessera::test
