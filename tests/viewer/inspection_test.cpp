// What a viewer can ask of a frame.
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "render/scenes.hpp"

namespace tessera::test {
namespace {

const Camera front = lookAt({0.0, 0.0, 5.0}, {0.0, 0.0, 0.0});

Findings inspect(const Scene& scene, const RenderSettings& settings) {
  sharedRenderer().render(scene, front, settings);
  sharedRenderer().finish();
  return sharedRenderer().statistics().findings;
}

TEST(Inspection, APixelHasItsSurfaceAndEveryLightThatReachesIt) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(dielectric()), placed({}, glm::vec3(2.0F)));
  Random random(3);
  for (int i = 0; i < 200; ++i) scene.addLight(pointLight(randomPoint(random, 2.0F), 1.0F));
  const LightHandle everywhere = scene.addLight(sun({0.0F, 0.0F, -1.0F}));
  for (const std::uint32_t msaa : {1U, 4U}) {
    RenderSettings settings = plainSettings(64, 64, msaa);
    settings.shadows = msaa == 4;
    settings.inspection.pixel = {40, 20};
    const std::optional<PixelFindings> found = inspect(scene, settings).surface;
    ASSERT_TRUE(found);
    const double metresPerPixel = 5.0 * std::tan(front.yFovRadians / 2.0) / 32.0;
    const glm::dvec3 point(8.5 * metresPerPixel, 11.5 * metresPerPixel, 0.0);
    EXPECT_LT(glm::distance(found->position, point), 1e-3);
    EXPECT_EQ(found->lightCount, found->lightSlots.size());
    EXPECT_EQ(std::ranges::count(found->lightSlots, everywhere.slot), 1);
    for (std::uint32_t slot = 0; slot < everywhere.slot; ++slot) {
      const double distance = glm::distance(scene.lights()[slot].position, point);
      if (distance >= 1.0 && distance < 1.0 + 6.0 * metresPerPixel) continue;  // it may reach a neighbour
      const bool hidden = settings.shadows && scene.lights()[slot].position.z < 0.0;
      EXPECT_EQ(std::ranges::count(found->lightSlots, slot), distance < 1.0 && !hidden ? 1 : 0) << "light " << slot;
    }
    for (const glm::uvec2& nothing : {glm::uvec2(0, 0), glm::uvec2(64, 32)}) {
      settings.inspection.pixel = nothing;
      EXPECT_FALSE(inspect(scene, settings).surface);
    }
  }
}

TEST(Inspection, MetersLitSurfacesAloneWhateverTheExposure) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  scene.addObject(mesh, scene.addMaterial({.unlit = true}), placed({1.0, 0.0, 0.0}));
  RenderSettings settings = plainSettings(64, 64);
  settings.inspection.meter = true;
  EXPECT_FALSE(inspect(scene, settings).surfaceNits);

  scene.addObject(mesh, scene.addMaterial({.emissive = glm::vec3(40.0F)}), placed({-1.0, 0.0, 0.0}));
  for (const float ev100 : {0.0F, 9.0F}) {
    settings.exposureEv100 = ev100;
    EXPECT_NEAR(inspect(scene, settings).surfaceNits.value_or(0.0F), 40.0F, 0.1F);
  }
}

TEST(Inspection, FrozenCullingShowsOnlyWhatItsCameraKeeps) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle material = scene.addMaterial(dielectric());
  scene.addObject(mesh, material, placed({0.0, 0.0, 1.0}, glm::vec3(2.2F)));
  const ObjectHandle hidden = scene.addObject(mesh, material, placed({0.0, 0.0, -3.0}));
  const ObjectHandle behindCamera = scene.addObject(mesh, material, placed({0.0, 0.0, 8.0}));
  Material glass = dielectric();
  glass.alphaMode = AlphaMode::blend;
  glass.baseColour.a = 0.5F;
  scene.addObject(mesh, scene.addMaterial(glass), placed({0.0, 0.0, 3.0}, glm::vec3(0.5F)));
  scene.addLight(pointLight({4.0, 3.0, 4.0}, 12.0F, 20.0F));
  scene.addLight(sun({0.0F, 0.0F, -1.0F}));
  const Camera side = lookAt({14.0, 3.0, 13.0}, {0.0, 0.0, 2.0});

  const auto seen = [&](Occlusion occlusion, const std::optional<Camera>& culling) {
    RenderSettings settings = plainSettings(96, 64);
    settings.occlusion = occlusion;
    settings.inspection.cullingCamera = culling;
    // The first frame may draw, as an occluder, what turns out to be hidden.
    radiance(scene, side, settings);
    return radiance(scene, side, settings);
  };
  const HdrImage everything = seen(Occlusion::off, {});
  const HdrImage inFrustum = seen(Occlusion::off, front);
  const HdrImage unoccluded = seen(Occlusion::indirect, front);
  EXPECT_TRUE(samePicture(seen(Occlusion::indirect, side), everything));
  EXPECT_LT(litPixels(inFrustum), litPixels(everything));
  EXPECT_LT(litPixels(unoccluded), litPixels(inFrustum));
  scene.removeObject(behindCamera);
  EXPECT_TRUE(samePicture(inFrustum, seen(Occlusion::off, {})));
  scene.removeObject(hidden);
  EXPECT_TRUE(samePicture(unoccluded, seen(Occlusion::off, {})));
}

}  // namespace
}  // namespace tessera::test
