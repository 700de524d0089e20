// Which shadow maps are drawn and kept, and that keeping them changes no pixel.
#include "render/expectations.hpp"
#include "render/shadow_scenes.hpp"

namespace tessera::test {
namespace {

// Counted by the GPU, in a query around the draws.
std::uint64_t texelsWritten(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  sharedRenderer().render(scene, camera, settings);
  sharedRenderer().finish();
  return sharedRenderer().statistics().shadowTexelsWritten;
}

// A frame without shadows drops every map.
HdrImage withoutHistory(Renderer& renderer, const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  RenderSettings off = settings;
  off.shadows = false;
  (void)renderer.renderRadiance(scene, camera, off);
  return renderer.renderRadiance(scene, camera, settings).get();
}

Scene crowdedScene(Random& random) {
  Scene scene;
  addRandomObjects(scene, random, 60, 6.0F);
  addRandomLights(scene, random, 40, 6.0F, 5.0F);
  scene.addLight(sun({0.3F, -1.0F, -0.2F}, 0.2F));
  scene.addLight(spot({1, 7, 2}, {0, -1, 0}, 0.7F, unlimited));
  Material glass = dielectric();
  glass.alphaMode = AlphaMode::blend;
  glass.baseColour.a = 0.4F;
  scene.addObject(scene.addMesh(sphere()), scene.addMaterial(glass));
  return scene;
}

TEST(ShadowMaps, AreDrawnOnlyWhereSomethingChanged) {
  for (const std::size_t kind : {0, 1}) {
    CardScene stage;
    const LightHandle handle = stage.scene.addLight(lightsOver(stage)[kind]);
    const ObjectHandle distant = stage.scene.addObject(stage.scene.addMesh(cube()), stage.floor, placed({0, 0, -40}));
    const auto written = [&] { return texelsWritten(stage.scene, stage.camera, withShadows()); };
    const std::uint64_t whole = written();
    EXPECT_GE(whole, 512U * 512U);
    EXPECT_EQ(written(), 0U);

    stage.camera.position.x += 1e-3;
    Light dimmer = stage.scene.lights()[handle];
    dimmer.intensity = 0.5F;
    stage.scene.setLight(handle, dimmer);
    EXPECT_EQ(written(), 0U);
    if (kind == 1) {
      stage.scene.moveObject(distant, placed({0.1, 0, -40}));
      EXPECT_EQ(written(), 0U);
    }

    stage.scene.moveObject(stage.card, placed({0.1, 0, 3}, glm::vec3(0.5F)));
    const std::uint64_t part = written();
    EXPECT_GT(part, 0U);
    EXPECT_LT(part, whole / 2);
    EXPECT_EQ(written(), 0U);
  }
}

TEST(ShadowMaps, WhatKeepsMovingIsDrawnWithoutTheStillCastersAroundIt) {
  CardScene stage;
  stage.scene.addLight(lightsOver(stage)[0]);
  (void)radiance(stage.scene, stage.camera, withShadows());
  std::array<std::uint64_t, 4> written{};
  for (std::size_t frame = 0; frame < written.size(); ++frame) {
    stage.scene.moveObject(stage.card, placed({0.1 * static_cast<double>(frame), 0, 3}, glm::vec3(0.5F)));
    written.at(frame) = texelsWritten(stage.scene, stage.camera, withShadows());
  }
  EXPECT_GT(written.back(), 0U);
  EXPECT_LT(written.back(), written.front() / 2);
}

TEST(ShadowMaps, ObjectsThatStartAndStopAndLeaveCastAsIfDrawnAfresh) {
  CardScene stage;
  stage.scene.addLight(lightsOver(stage)[0]);
  const MeshHandle mesh = stage.scene.addMesh(cube());
  ObjectHandle visitor;
  Renderer alone(device());
  const RenderSettings settings = withShadows(32, 1);
  for (int frame = 0; frame < 150; ++frame) {
    const double way = 0.02 * frame;
    // The card rests for long enough to count as still again, once while the visitor moves and once alone.
    if (frame < 4 || (frame > 75 && frame < 80))
      stage.scene.moveObject(stage.card, placed({way, 0, 3}, glm::vec3(0.5F)));
    if (frame == 30 || frame == 72)
      visitor = stage.scene.addObject(mesh, stage.floor, placed({0, 1, 2}, glm::vec3(0.3F)));
    if (visitor) stage.scene.moveObject(visitor, placed({-way, 1, 2}, glm::vec3(0.3F)));
    if (frame == 70 || frame == 74) stage.scene.removeObject(std::exchange(visitor, {}));
    const HdrImage played = radiance(stage.scene, stage.camera, settings);
    if (frame < 6 || (frame > 62 && frame < 82) || frame % 7 == 0) {
      ASSERT_TRUE(samePicture(played, withoutHistory(alone, stage.scene, stage.camera, settings))) << "frame " << frame;
    }
  }
}

// Drawn all at once, their triangles are culled in compute. Drawn a few at a time, they are too few for that.
TEST(ShadowMaps, DenseCastersGiveTheSameBitsWithTheirTrianglesCulled) {
  Random random(7);
  Scene scene;
  const MaterialHandle material = scene.addMaterial(dielectric());
  scene.addObject(scene.addMesh(cube()), material, placed({0, 0, -1}, {20.0F, 20.0F, 1.0F}));
  scene.addObject(scene.addMesh(cube()), material, placed({19, 19, 2}));
  scene.addLight(sun({0.5F, 0.3F, -1.0F}));
  const MeshHandle ball = scene.addMesh(sphere(28));
  const Camera camera = orthographic({0, -1, 30}, {0, 0, 0}, 20.0F, 60.0F);
  const RenderSettings settings = withShadows(128, 1);
  HdrImage piecemeal = radiance(scene, camera, settings);
  for (int i = 0; i < 64; ++i) {
    const glm::dvec3 place =
        glm::dvec3(glm::ivec3(4 * (i % 8) - 14, 4 * (i / 8) - 14, 2)) + glm::dvec3(randomPoint(random, 0.3F));
    scene.addObject(ball, material, placed(place, glm::vec3(random.between(0.1F, 0.6F))));
    if (i % 4 == 3) piecemeal = radiance(scene, camera, settings);
  }
  EXPECT_TRUE(samePicture(withoutHistory(sharedRenderer(), scene, camera, settings), piecemeal));
  EXPECT_GT(countBetween(litShares(scene, camera, settings), 0.0F, 0.5F), 100U);
}

TEST(ShadowMaps, TheGpuSkipsAMapThatTheCpuCannotKnowWasDrawn) {
  CardScene stage;
  stage.scene.addLight(lightsOver(stage)[1]);
  // The second frame is recorded before any result of the first has been read.
  sharedRenderer().finish();
  sharedRenderer().render(stage.scene, stage.camera, withShadows());
  EXPECT_EQ(texelsWritten(stage.scene, stage.camera, withShadows()), 0U);
}

TEST(ShadowMaps, TheMapOfAHiddenLightWaitsUntilItComesIntoView) {
  CardScene stage;
  stage.camera = lookAt({0, -14, 12}, {});
  stage.scene.addLight(pointLight({0, 0, 5}, 6.0F));
  const MeshHandle mesh = stage.scene.addMesh(quad());
  stage.scene.addObject(mesh, stage.floor, placed({0, -12, 11}, glm::vec3(10.0F), halfTurn / 2, {1, 0, 0}));
  for (int frame = 0; frame < 8; ++frame) {
    stage.scene.moveObject(stage.card, placed({0.1 * frame, 0, 3}, glm::vec3(0.5F)));
    EXPECT_EQ(texelsWritten(stage.scene, stage.camera, withShadows()), 0U);
    EXPECT_EQ(sharedRenderer().statistics().shadowedLights, 1U);
  }
  // The camera steps through the screen, and nothing that the map shows has changed.
  stage.camera = lookAt({0, -9, 9}, {});
  EXPECT_GE(texelsWritten(stage.scene, stage.camera, withShadows()), 6U * 512U * 512U);
  const HdrImage revealed = radiance(stage.scene, stage.camera, withShadows());
  EXPECT_TRUE(samePicture(revealed, withoutHistory(sharedRenderer(), stage.scene, stage.camera, withShadows())));
  EXPECT_GT(countBetween(litShares(stage.scene, stage.camera, withShadows()), 0.0F, 0.01F), 20U);
}

TEST(ShadowMaps, EditingAMaskedMaterialRedrawsItsShadow) {
  Material leaf = halfCutAway();
  CardScene stage(leaf);
  leaf.alphaCutoff = 0.0F;
  stage.scene.addLight(lightsOver(stage)[0]);
  (void)radiance(stage.scene, stage.camera, withShadows());
  stage.scene.setMaterial(stage.material, leaf);
  const HdrImage edited = radiance(stage.scene, stage.camera, withShadows());
  EXPECT_TRUE(samePicture(edited, withoutHistory(sharedRenderer(), stage.scene, stage.camera, withShadows())));
}

TEST(ShadowMaps, LightingAndOcclusionModesGiveTheSameBits) {
  Random random(2);
  const Scene scene = crowdedScene(random);
  for (const std::uint32_t msaa : {1U, 4U}) {
    const Camera camera = lookAt(7.0F * randomDirection(random), {});
    RenderSettings settings = withShadows(64, msaa);
    EXPECT_GT(countBetween(litShares(scene, camera, settings), 0.0F, 0.9F), 100U);
    settings.lighting = Lighting::brute;
    const HdrImage expected = radiance(scene, camera, settings);
    settings.lighting = Lighting::tiled;
    for (const Occlusion mode : {Occlusion::off, Occlusion::predication, Occlusion::indirect}) {
      settings.occlusion = mode;
      EXPECT_TRUE(samePicture(radiance(scene, camera, settings), expected));
    }
  }
}

TEST(ShadowMaps, ACasterOffScreenCastsInEveryModeWhenItsMapIsDrawnInThatFrame) {
  for (const Occlusion mode : {Occlusion::off, Occlusion::predication, Occlusion::indirect}) {
    // A new scene, so that no map is left from another mode.
    Scene scene;
    const MeshHandle mesh = scene.addMesh(quad());
    const MaterialHandle material = scene.addMaterial(dielectric());
    scene.addObject(mesh, material);
    scene.addObject(mesh, material, placed({0, 0, 3}, glm::vec3(2.0F)));
    scene.addLight(pointLight({0, 0, 4}, 20.0F));
    RenderSettings settings = withShadows(16, 1);
    settings.occlusion = mode;
    const Camera camera = lookAt({0, 0, 1}, {0, 0, 0});
    EXPECT_EQ(litPixels(radiance(scene, camera, settings)), 0U);
    settings.shadows = false;
    EXPECT_EQ(litPixels(radiance(scene, camera, settings)), 256U);
  }
}

// So any split of a range of frames gives the same pictures.
TEST(ShadowMaps, EveryFrameOfAnAnimationEqualsThatFrameRenderedAlone) {
  Random random(3);
  Scene scene = crowdedScene(random);
  Renderer alone(device());
  glm::dvec3 eye(0, 2, 9);
  for (int frame = 0; frame < 12; ++frame) {
    // Frames that nothing waits for leave the CPU unsure of what was drawn.
    for (int step = 0; step < 3; ++step) {
      const ObjectHandle object = scene.objects().handle(random.below(60));
      Object was = scene.objects()[object];
      was.worldFromObject.translation += randomPoint(random, 0.5F);
      if (random.chance(0.3F)) {
        scene.removeObject(object);
        scene.addObject(was.mesh, was.material, was.worldFromObject);
      } else {
        scene.moveObject(object, was.worldFromObject);
      }
      if (random.chance(0.3F)) scene.moveLight(scene.lights().handle(random.below(40)), randomPoint(random, 6.0F));
      eye = random.chance(0.1F) ? glm::dvec3(randomPoint(random, 9.0F)) : eye + glm::dvec3(randomPoint(random, 0.3F));
      if (step < 2) (void)sharedRenderer().renderRadiance(scene, lookAt(eye, {}), withShadows(64));
    }
    if (frame % 4 == 3) {
      Mesh mesh = scene.meshes()[1];
      for (glm::vec3& position : mesh.positions) position.x *= 0.8F;
      scene.deformMesh(scene.meshes().handle(1), mesh.positions, mesh.normals, mesh.tangents);
    }
    const Camera camera = lookAt(eye, {});
    const HdrImage played = radiance(scene, camera, withShadows(64));
    ASSERT_TRUE(samePicture(played, withoutHistory(alone, scene, camera, withShadows(64)))) << "frame " << frame;
  }
}

TEST(ShadowMaps, LightsBeyondTheBudgetStillLightTheScene) {
  CardScene stage;
  stage.scene.removeObject(stage.card);
  Random random(4);
  for (int i = 0; i < 30; ++i) {
    stage.scene.addLight(pointLight(randomPoint(random, 1.0F) + glm::vec3(0, 0, 1.3F), i % 3 == 0 ? unlimited : 3.0F));
    if (i < 6) stage.scene.addLight(sun(randomPoint(random, 0.5F) - glm::vec3(0, 0, 1)));
  }
  EXPECT_EQ(countBetween(litShares(stage.scene, stage.camera, withShadows()), 0.999F, 1.001F), 96U * 96U);
  texelsWritten(stage.scene, stage.camera, withShadows());
  EXPECT_EQ(sharedRenderer().statistics().shadowedLights, 16U + 4U);
}

TEST(ShadowMaps, TakeMemoryOnlyWhileALightCasts) {
  CardScene stage;
  const auto memory = [&](const RenderSettings& settings) {
    for (int frame = 0; frame < 3; ++frame) texelsWritten(stage.scene, stage.camera, settings);
    return static_cast<double>(sharedRenderer().statistics().gpuMemoryBytes);
  };
  const double off = memory(plainSettings(96, 96));
  EXPECT_LT(memory(withShadows()), off + 1e5);
  stage.scene.addLight(lightsOver(stage)[1]);
  const double casting = memory(withShadows());
  EXPECT_LT(memory(plainSettings(96, 96)), casting - 6e6);
}

}  // namespace
}  // namespace tessera::test
