#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "render/expectations.hpp"

namespace tessera::test {
namespace {

constexpr std::array cullingModes{Occlusion::predication, Occlusion::indirect, Occlusion::automatic};

// Each colour tells which surface won, and needs no lights.
Material flat(const glm::vec3& colour, float alpha = 1.0F) {
  return {
      .baseColour = {colour, alpha}, .alphaMode = alpha < 1.0F ? AlphaMode::blend : AlphaMode::opaque, .unlit = true};
}

struct Shot {
  Scene scene;
  Camera camera = lookAt({0, 0, 0}, {0, 0, -10});
  RenderSettings settings = plainSettings(97, 61);
  MeshHandle panel = scene.addMesh(quad());
  MeshHandle box = scene.addMesh(cube());
  MeshHandle ball = scene.addMesh(sphere(8));
  int colours = 0;

  ObjectHandle add(MeshHandle mesh, const Transform& transform, float alpha = 1.0F) {
    const auto shade = static_cast<float>(++colours);
    return scene.addObject(mesh, scene.addMaterial(flat(glm::fract(shade * glm::vec3(0.618F, 0.414F, 0.732F)), alpha)),
                           transform);
  }
  ObjectHandle addWall() { return add(box, placed({0, 0, -10}, {30, 30, 0.5F})); }

  HdrImage draw(Occlusion mode) {
    settings.occlusion = mode;
    return radiance(scene, camera, settings);
  }

  FrameStatistics count(Occlusion mode) {
    draw(mode);
    sharedRenderer().finish();
    return sharedRenderer().statistics();
  }
};

// Plays the frames in `off`, and then from the start in each mode, whose history is that of its own frames.
void expectExact(int frames, const std::function<void(Shot&, int)>& play) {
  std::vector<HdrImage> expected;
  Shot reference;
  for (int frame = 0; frame < frames; ++frame) {
    play(reference, frame);
    expected.push_back(reference.draw(Occlusion::off));
  }
  EXPECT_GT(litPixels(expected.back()), 0);
  for (const Occlusion mode : cullingModes) {
    Shot shot;
    for (int frame = 0; frame < frames; ++frame) {
      play(shot, frame);
      ASSERT_TRUE(samePicture(shot.draw(mode), expected[frame]))
          << "mode " << static_cast<int>(mode) << ", frame " << frame;
    }
  }
}

void expectExactStill(const std::function<void(Shot&)>& build) {
  for (const std::uint32_t msaa : device().sampleCounts()) {
    expectExact(3, [&](Shot& shot, int frame) {
      shot.settings.msaa = msaa;
      if (frame == 0) build(shot);
    });
  }
}

void addClutter(Shot& shot, Random& random, int count) {
  for (int i = 0; i < count; ++i) {
    const std::array meshes{shot.panel, shot.box, shot.ball};
    glm::vec3 scale = (randomPoint(random, 0.5F) + 0.51F) * (i % 16 == 0 ? 5.0F : 0.8F);
    if (random.chance(0.2F)) scale.x = -scale.x;
    const glm::vec3 position = randomPoint(random, 12);
    const glm::vec3 axis = randomDirection(random);
    const Transform transform = placed(position, scale, random.between(0, 3), axis);
    shot.add(meshes.at(random.below(3)), transform, i % 11 == 5 ? 0.5F : 1.0F);
  }
}

TEST(Occlusion, RandomScenesAlongACameraPathWithCutsAndResizes) {
  for (const std::uint32_t msaa : device().sampleCounts()) {
    expectExact(9, [&](Shot& shot, int frame) {
      if (frame == 0) {
        Random random(msaa);
        addClutter(shot, random, 500);
        shot.add(shot.scene.addMesh(sphere(40)), placed({1, 2, 3}, glm::vec3(3)));
      }
      const double angle = 0.07 * frame + (frame >= 4 ? 2.5 : 0.0);
      shot.camera = lookAt({14 * std::sin(angle), 0.5 * frame, (14 - frame) * std::cos(angle)}, {0, 0, 0});
      shot.settings = frame < 7 ? plainSettings(131, 77, msaa) : plainSettings(53, 90, msaa);
    });
  }
}

TEST(Occlusion, LitScenesThroughAnOrthographicCameraAndAtTheSmallestSize) {
  expectExact(4, [](Shot& shot, int frame) {
    if (frame == 0) {
      Random random(7);
      addRandomObjects(shot.scene, random, 300, 8);
      shot.scene.addLight(sun({-1, -2, -3}));
    }
    shot.camera = orthographic({3 + 0.3 * frame, 4, 6}, {0, 0, 0}, 7, 14);
    shot.settings = frame == 0 ? plainSettings(1, 1, 4) : plainSettings(75, 49, 4);
  });
}

TEST(Occlusion, ObjectsMeshesAndMaterialsThatChangeBetweenFrames) {
  expectExact(14, [](Shot& shot, int frame) {
    Scene& scene = shot.scene;
    Random random(frame);
    shot.camera = lookAt({0, 1, 16}, {0, 0, 0});
    addClutter(shot, random, frame == 0 ? 300 : 10);
    for (int edit = 0; edit < 30; ++edit) {
      const std::uint32_t slot = random.below(scene.objects().slotCount());
      if (!scene.objects().alive(slot)) continue;
      Transform transform = scene.objects()[slot].worldFromObject;
      transform.translation = randomPoint(random, 12);
      if (edit % 3 == 0) transform.linear[0] *= -1.0F;
      scene.moveObject(scene.objects().handle(slot), transform);
      if (edit % 2 == 0) scene.removeObject(scene.objects().handle(slot));
    }
    if (frame % 4 == 2) {
      Mesh stretched = scene.meshes()[shot.ball];
      for (glm::vec3& position : stretched.positions) position.y = position.y * 1.6F + 0.5F;
      scene.deformMesh(shot.ball, stretched.positions, stretched.normals, stretched.tangents);
    }
    if (frame == 5) shot.box = scene.addMesh(sphere(30));
    if (frame == 9) scene.setMaterial(scene.materials().handle(0), flat({1, 0, 0}, 0.5F));
  });
}

TEST(Occlusion, SwitchingModesWhileTheSceneChangesMissesNoEdit) {
  Shot shot;
  Renderer fresh(device());
  Random random(9);
  shot.camera = lookAt({0, 1, 16}, {0, 0, 0});
  for (int frame = 0; frame < 24; ++frame) {
    if (random.chance(0.6F)) addClutter(shot, random, 20);
    if (random.chance(0.4F) && shot.scene.objects().size() > 1)
      shot.scene.removeObject(shot.scene.objects().handle(frame));
    const HdrImage actual = shot.draw(static_cast<Occlusion>(1 + random.below(3)));
    // Another scene in between makes the second renderer read all of this one afresh.
    shot.settings.occlusion = Occlusion::off;
    fresh.render(Scene(), shot.camera, shot.settings);
    ASSERT_TRUE(samePicture(actual, fresh.renderRadiance(shot.scene, shot.camera, shot.settings).get())) << frame;
  }
}

TEST(Occlusion, MeshesThatMovedWhileAnotherSceneWasDrawnAreFoundAgain) {
  Shot shot;
  shot.add(shot.ball, placed({0, 0, -4}));

  const HdrImage expected = shot.draw(Occlusion::indirect);
  shot.scene.removeMesh(shot.box);
  Shot().draw(Occlusion::off);
  EXPECT_TRUE(samePicture(shot.draw(Occlusion::indirect), expected));
}

TEST(Occlusion, ADoorThatOpensInOneFrame) {
  expectExact(5, [](Shot& shot, int frame) {
    if (frame == 0) {
      shot.addWall();
      for (int i = 0; i < 20; ++i) shot.add(shot.ball, placed({i - 10, 0, -15 - i}));
    }
    if (frame == 3) shot.scene.moveObject(shot.scene.objects().handle(0), placed({100, 0, -10}));
  });
}

TEST(Occlusion, AnObjectSeenThroughAGapOfOnePixel) {
  expectExactStill([](Shot& shot) {
    const double halfPixel = 10 * std::tan(shot.camera.yFovRadians / 2) / shot.settings.height;
    shot.add(shot.panel, placed({-20 - halfPixel, 0, -10}, glm::vec3(20)));
    shot.add(shot.panel, placed({20 + halfPixel, 0, -10}, glm::vec3(20)));
    shot.add(shot.ball, placed({0.5, 1, -20}));
  });
}

TEST(Occlusion, BoxesAroundTheCameraAndCutByTheNearPlane) {
  expectExactStill([](Shot& shot) {
    Mesh room = sphere(8);
    std::ranges::reverse(room.indices);
    shot.add(shot.scene.addMesh(room), placed({0, 0, -1}, glm::vec3(8)));
    shot.camera.nearDistance = 1;
    shot.add(shot.ball, placed({0.9, 0, -1.2}, {0.5F, 0.5F, 2}));
    shot.add(shot.box, placed({0, -1, -5}, {0.5F, 0.7F, 6}));
  });
}

TEST(Occlusion, FlatFlushAndCoplanarSurfaces) {
  expectExactStill([](Shot& shot) {
    shot.addWall();
    for (int i = 0; i < 12; ++i) {
      const glm::vec3 scale(i % 3 == 0 ? -1.5F : 1.5F, 1, i % 2 == 0 ? 1 : 0);
      shot.add(i % 2 == 0 ? shot.panel : shot.box, placed({i - 6, 2, -9.5}, scale), i == 4 ? 0.5F : 1.0F);
      shot.add(i % 2 == 0 ? shot.panel : shot.box, placed({0.5 * i - 3, -2, -6}, scale, 1.5708F, {-1, 0, 0}));
      shot.add(shot.ball, placed({0, 0, -5}, glm::vec3(0.5F)));
    }
  });
}

TEST(Occlusion, HolesInFoliageHideNothing) {
  expectExactStill([](Shot& shot) {
    Material leaves = flat({0, 1, 0});
    leaves.alphaMode = AlphaMode::mask;
    leaves.textures[static_cast<std::size_t>(TextureSlot::baseColour)] =
        textureOf(2, 1, {255, 255, 255, 255, 255, 255, 255, 0});
    shot.scene.addObject(shot.panel, shot.scene.addMaterial(leaves), placed({0, 0, -5}, glm::vec3(6)));
    for (int i = 0; i < 10; ++i) shot.add(shot.ball, placed({2 * i - 9, 0, -12}));
  });
}

TEST(Occlusion, LinesAndPointsThatReachAroundAnEdge) {
  expectExactStill([](Shot& shot) {
    Random random(3);
    shot.add(shot.panel, placed({-20, 0, -10}, glm::vec3(20)));
    const MeshHandle line =
        shot.scene.addMesh({.topology = Topology::lines, .positions = {{0, -1, 0}, {0, 1, 0}}, .indices = {0, 1}});
    const MeshHandle point =
        shot.scene.addMesh({.topology = Topology::points, .positions = {{0, 0, 0}}, .indices = {0}});
    for (int i = 0; i < 80; ++i)
      shot.add(i % 4 == 0 ? line : point, placed({random.between(-0.4F, 0.1F), 0.3 * (i - 40), -20}));
  });
}

TEST(Occlusion, FarFromTheOriginOfTheWorldAndOfTheMesh) {
  expectExact(3, [](Shot& shot, int frame) {
    const glm::dvec3 away(4e6, -3e6, 5e6);
    if (frame == 0) {
      Mesh offset = sphere(8);
      for (glm::vec3& position : offset.positions) position += glm::vec3(1e5F);
      const MeshHandle mesh = shot.scene.addMesh(offset);
      Random random(5);
      for (int i = 0; i < 200; ++i) {
        Transform transform = placed(away + glm::dvec3(randomPoint(random, 5)), glm::vec3(1), static_cast<float>(i));
        transform.translation -= glm::dmat3(transform.linear) * glm::dvec3(1e5);
        shot.add(mesh, transform);
      }
    }
    shot.camera = lookAt(away + glm::dvec3(0.1 * frame, 0, 12), away);
  });
}

TEST(Occlusion, TheGpuSkipsWhatIsHiddenFromTheFirstFrameOn) {
  for (const Occlusion mode : cullingModes) {
    Shot shot;
    const MeshHandle dense = shot.scene.addMesh(sphere(30));
    for (int i = 0; i < 100; ++i) shot.add(dense, placed({0.1 * i - 5, 0, -15 - 0.1 * i}), i % 10 == 0 ? 0.5F : 1.0F);
    shot.add(dense, placed({0, 0, -5}));
    shot.add(dense, placed({0, 0, 5}));
    shot.addWall();
    const FrameStatistics unculled = shot.count(Occlusion::off);
    EXPECT_EQ(unculled.objectsDrawn, 102);
    EXPECT_EQ(unculled.trianglesDrawn, 101 * 3600 + 12);
    for (int frame = 0; frame < 5; ++frame) {
      const FrameStatistics culled = shot.count(mode);
      EXPECT_EQ(culled.occlusion, mode == Occlusion::automatic ? Occlusion::indirect : mode);
      EXPECT_EQ(culled.objectsInFrustum, 102);
      EXPECT_EQ(culled.objectsDrawn, 2);
      EXPECT_LT(culled.trianglesDrawn, 1800);
    }
  }
}

TEST(Occlusion, AutomaticStopsCullingWhereNothingIsHiddenAndStartsAgain) {
  Shot shot;
  for (int i = 0; i < 20; ++i) shot.add(shot.panel, placed({i - 10, 0, -20}, glm::vec3(0.4F)));
  for (int frame = 0; frame < 4; ++frame) shot.count(Occlusion::automatic);
  EXPECT_EQ(shot.count(Occlusion::automatic).occlusion, Occlusion::off);
  shot.addWall();
  for (int i = 0; i < 1000; ++i) shot.add(shot.ball, placed({0, 0, -30}));
  EXPECT_EQ(shot.count(Occlusion::automatic).objectsDrawn, 1);
}

TEST(Occlusion, AutomaticNoticesAWallThatMovedOnce) {
  Shot shot;
  shot.settings = plainSettings(33, 21);
  const ObjectHandle wall = shot.add(shot.panel, placed({0, 0, -40}, glm::vec3(50)));
  const MaterialHandle material = shot.scene.addMaterial(flat({1, 0, 0}));
  for (int i = 0; i < 8000; ++i) shot.scene.addObject(shot.panel, material, placed({0, 0, -20}));
  for (int frame = 0; frame < 4; ++frame) shot.count(Occlusion::automatic);
  shot.scene.moveObject(wall, placed({0, 0, -10}, glm::vec3(50)));
  for (int frame = 0; frame < 66; ++frame) shot.draw(Occlusion::automatic);
  EXPECT_EQ(shot.count(Occlusion::automatic).objectsDrawn, 1);
}

TEST(Occlusion, ShowsWhatWasCulled) {
  Shot shot;
  shot.settings.show = Show::occlusion;
  shot.addWall();
  shot.add(shot.ball, placed({0, 0, -20}, glm::vec3(3)));
  const HdrImage plain = shot.draw(Occlusion::off);
  for (const Occlusion mode : cullingModes) {
    const HdrImage shown = shot.draw(mode);
    EXPECT_NE(colourAt(shown, 48, 30), colourAt(plain, 48, 30));
    EXPECT_EQ(colourAt(shown, 5, 5), colourAt(plain, 5, 5));
  }
}

TEST(Occlusion, AFrameIsRecordedAndSubmittedWhileTheGpuCannotRunIt) {
  Shot shot;
  shot.addWall();
  shot.add(shot.ball, placed({0, 0, -20}));
  for (const Occlusion mode : cullingModes) {
    const std::uint64_t before = shot.count(mode).frame;
    Ref<ID3D12Fence> gate;
    ASSERT_EQ(device().get()->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(gate.put())), S_OK);
    device().queue()->Wait(gate.get(), 1);
    // A wait for either frame's results would never end.
    auto first = sharedRenderer().renderRadiance(shot.scene, shot.camera, shot.settings);
    auto second = sharedRenderer().renderRadiance(shot.scene, shot.camera, shot.settings);
    EXPECT_EQ(sharedRenderer().statistics().frame, before);
    gate->Signal(1);
    EXPECT_TRUE(samePicture(first.get(), second.get()));
  }
}

}  // namespace
}  // namespace tessera::test
