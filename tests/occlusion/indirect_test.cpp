#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "occlusion/stage.hpp"
#include "shaders/askPyramid.hpp"
#include "support/errors.hpp"
#ifdef __linux__
#include "support/vtable.hpp"
#endif

namespace tessera::test {
namespace {

const Prop wall{cube, {0, 0, -10}, {3, 3, 0.5F}};
const Prop behindWall{ball, {0, 0, -20}};
const Prop besideWall{ball, {-5, 0, -12}, {0.5F, 0.5F, 0.5F}};
const Prop behindCamera{cube, {0, 0, 5}};

struct CullStage : Stage {
  using Stage::Stage;

  void show(const std::vector<Prop>& given, TriangleCulling culling = TriangleCulling::off) {
    setProps(given);
    describeTo(culler, culling);
  }

  // Leaves the depth of both phases.
  void recordFrame(ID3D12GraphicsCommandList* list, const FrameClock& clock) {
    const DrawList early = culler.cullEarly(list, clock, view);
    triangles.cull(list, clock, view, early, triangleBuffers(poolIndices));
    clear();
    draw(early);
    buildPyramid(pyramid);
    draws = culler.cullLate(list, clock, view, pyramid);
    triangles.cull(list, clock, view, draws.late, triangleBuffers(poolIndices), &pyramid);
    draw(draws.late);
    triangles.cull(list, clock, view, draws.visible, triangleBuffers(poolIndices), &pyramid);
  }

  void runFrame() {
    host.frame([&](auto* list, auto& clock) { recordFrame(list, clock); });
  }

  // The two phases together, and the visible set alone, must each give the depth of drawing everything.
  void expectExactFrame() {
    host.frame([&](auto*, auto&) { drawAll(); });
    const std::vector<float> expected = readDepth();
    runFrame();
    EXPECT_TRUE(readDepth() == expected);
    host.frame([&](auto*, auto&) {
      clear();
      draw(draws.visible);
    });
    EXPECT_TRUE(readDepth() == expected);
  }

  CullStatistics statistics() { return culler.statistics(host.clock().completed, view.id); }

  IndirectCuller culler{device().get(), host.descriptors(IndirectCuller::descriptorCount)};
  DepthPyramid pyramid{device().get(), host.descriptors(DepthPyramid::descriptorCount)};
  TriangleCuller triangles{device().get(), host.descriptors(TriangleCuller::descriptorCount)};
  IndirectCuller::LateDraws draws;
  std::uint32_t poolIndices = poolRoom;
};

class Indirect : public testing::TestWithParam<Convention> {};
INSTANTIATE_TEST_SUITE_P(, Indirect, testing::ValuesIn(conventions()), testing::PrintToStringParamName());

TEST_P(Indirect, ThePyramidAnswersAsALoopOverTheSamplesDoes) {
  Stage stage(GetParam());
  DepthPyramid pyramid(device().get(), stage.host.descriptors(DepthPyramid::descriptorCount));
  Random random(1);
  stage.setProps(randomProps(random, 100));
  stage.host.frame([&](auto*, auto&) {
    stage.drawAll();
    stage.buildPyramid(pyramid);
  });
  const std::vector<float> depth = stage.readDepth();
  const Viewport viewport = GetParam().viewport;
  const float towardsEye = GetParam().reversed ? 1.0F : -1.0F;

  constexpr std::uint32_t count = 1000;
  std::vector<hlsl::uint4> rectangles;
  std::vector<float> depths;
  Words expected;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t left = random.below(viewport.width);
    const std::uint32_t top = random.below(viewport.height);
    const std::uint32_t right = std::min(left + random.below(2U << (i % 8)), viewport.width - 1);
    const std::uint32_t bottom = std::min(top + random.below(2U << (i % 7)), viewport.height - 1);
    float farthest = 1;
    for (std::uint32_t y = top; y <= bottom; ++y) {
      const std::uint32_t row = (viewport.y + y) * stage.targetWidth + viewport.x;
      for (std::uint32_t k = (row + left) * GetParam().samples; k < (row + right + 1) * GetParam().samples; ++k) {
        farthest = std::min(farthest, depth[k] * towardsEye);
      }
    }
    rectangles.push_back({left, top, right, bottom});
    expected.push_back(random.below(2));
    depths.push_back((farthest - 1e-6F * static_cast<float>(expected.back())) * towardsEye);
  }
  gpu::Resource rectangleBuffer = stage.host.upload(rectangles);
  gpu::Resource depthBuffer = stage.host.upload(depths);
  gpu::Resource hidden = stage.host.upload(Words(count, 2));
  const gpu::Kernel ask(device().get(), shaders::askPyramid, 3, 1, "ask the pyramid");
  stage.host.frame([&](auto*, auto&) {
    stage.host.context.dispatch(
        ask, stage.host.context.constants(pyramid.contents().shape),
        {gpu::floats(pyramid.contents().buffer), gpu::uint4s(rectangleBuffer), gpu::floats(depthBuffer)},
        {gpu::uints(hidden)}, {count});
  });
  EXPECT_EQ(stage.host.read<std::uint32_t>(hidden, count), expected);
}

TEST_P(Indirect, CullingObjectsAndTrianglesLeavesEverySampleAsItWas) {
  CullStage stage(GetParam());
  Random random(2);
  for (const TriangleCulling culling :
       {TriangleCulling::dropClockwise, TriangleCulling::off, TriangleCulling::keepBothSides}) {
    stage.show(randomProps(random, 400), culling);
    for (const float yaw : {0.6F, 0.02F, 0.0F}) {
      stage.turnCamera(yaw);
      stage.expectExactFrame();
    }
    const CullStatistics counted = stage.statistics();
    const Words drawn = stage.readObjects(stage.draws.visible);
    EXPECT_EQ(counted.objectsVisible, std::set(drawn.begin(), drawn.end()).size());
    EXPECT_LT(counted.objectsVisible, counted.objectsInFrustum * 4 / 5);
    if (culling == TriangleCulling::off) continue;
    std::uint64_t kept = 0;
    for (const auto& command : stage.readCommands(stage.draws.visible)) kept += command.IndexCountPerInstance / 3;
    EXPECT_EQ(kept,
              counted.trianglesVisible - stage.triangles.statistics(stage.host.clock().completed).trianglesDropped);
    EXPECT_LT(kept, counted.trianglesVisible * 2 / 3);
  }
}

TEST(IndirectCuller, TheFirstFrameDrawsTheLargestEarlyAndLaterOnesWhatWasVisible) {
  CullStage stage;
  stage.show({behindWall, besideWall, wall, behindCamera});
  stage.runFrame();
  EXPECT_EQ(stage.readObjects(stage.draws.late), Words{1});
  EXPECT_EQ(stage.readObjects(stage.draws.visible), (Words{2, 1}));
  EXPECT_EQ(stage.statistics().objectsInFrustum, 3);
  EXPECT_EQ(stage.statistics().trianglesVisible, 12 + 2 * 14 * 14);

  // Enough new objects to move every table: history goes by id.
  std::vector<Prop> more = stage.props;
  more.resize(500, behindCamera);
  stage.show(more);
  stage.runFrame();
  EXPECT_EQ(stage.readObjects(stage.draws.late), Words{});

  DrawList hidden;
  stage.culler.forgetHistory();
  stage.host.frame([&](auto* list, auto& clock) {
    stage.recordFrame(list, clock);
    hidden = stage.culler.listHidden(list, clock);
  });
  EXPECT_EQ(stage.readObjects(hidden), Words{0});

  stage.culler.removeObject(2);
  stage.runFrame();
  EXPECT_EQ(stage.readObjects(stage.draws.late), Words{0});
}

TEST(IndirectCuller, TheEarlyListGoesFromFrontToBackAndThenToInstancedMeshes) {
  CullStage stage;
  stage.show({{ball, {-9, 0, -40}}, {cube, {0, 4, -15}}, {ball, {2, 0, -5}}, {ball, {0, 0, -15}}},
             TriangleCulling::dropClockwise);
  stage.culler.setMesh(cube, {.parts = stage.parts[cube]});
  stage.runFrame();
  DrawList early;
  stage.host.frame([&](auto* list, auto& clock) { early = stage.culler.cullEarly(list, clock, stage.view); });
  EXPECT_EQ(stage.readObjects(early), (Words{2, 3, 0, 1}));
}

TEST(IndirectCuller, SeesThroughAGapOfOnePixelAndNoFurther) {
  CullStage stage;
  const float pixel = 10.0F / 48;
  stage.show({{cube, {-20, 0, -10}, {20, 20, 0}},
              {cube, {20 + pixel, 0, -10}, {20, 20, 0}},
              {cube, {0, 0, -20}, {4, 4, 0.1F}},
              {cube, {-4 - 2 * pixel, 0, -20}, {4, 4, 0.1F}}});
  stage.expectExactFrame();
  stage.runFrame();
  EXPECT_EQ(stage.readObjects(stage.draws.visible), (Words{0, 1, 2}));
}

TEST(IndirectCuller, EachViewOfAFrameHasItsOwnHistory) {
  CullStage stage;
  stage.show({behindWall, besideWall, wall, behindCamera});
  std::array<IndirectCuller::LateDraws, 2> draws;
  for (int frame = 0; frame < 2; ++frame) {
    stage.host.frame([&](auto* list, auto& clock) {
      for (stage.view.id = 0; stage.view.id < 2; ++stage.view.id) {
        stage.turnCamera(3.0F * static_cast<float>(stage.view.id));
        stage.recordFrame(list, clock);
        draws[stage.view.id] = stage.draws;
      }
    });
  }
  EXPECT_EQ(stage.readObjects(draws[0].visible), (Words{2, 1}));
  EXPECT_EQ(stage.readObjects(draws[1].visible), Words{3});
  EXPECT_EQ(stage.readObjects(draws[0].late), Words{});
  EXPECT_EQ(stage.readObjects(draws[1].late), Words{});
}

TEST(IndirectCuller, KeepsTheOrderOfASortedListThroughAnyEdits) {
  constexpr std::uint32_t objectCount = 3000;
  constexpr std::uint32_t meshCount = 9;
  CullStage stage;
  Random random(4);
  std::vector<Prop> props(objectCount, wall);
  for (std::uint32_t i = 0; i < objectCount; i += 3) props[i] = behindCamera;
  stage.setProps(props);
  std::array<IndirectMesh, meshCount> meshes;
  const auto changeMesh = [&](std::uint32_t id) {
    meshes[id] = {.batch = random.below(5), .order = random.below(3), .parts = stage.parts[random.below(shapeCount)]};
    stage.culler.setMesh(id, meshes[id]);
  };
  for (std::uint32_t id = 0; id < meshCount; ++id) changeMesh(id);

  std::map<std::uint32_t, std::pair<std::uint32_t, std::uint64_t>> objects;
  for (std::uint32_t round = 0; round < 60; ++round) {
    if (round % 4 == 0) changeMesh(random.below(meshCount));
    if (round == 45) {
      stage.culler.clear();
      objects.clear();
      for (std::uint32_t id = 0; id < meshCount; ++id) changeMesh(id);
    }
    for (std::uint32_t edit = 0; edit < (round % 5 == 1 ? 6000 : 30); ++edit) {
      const std::uint32_t id = random.below(objectCount);
      if (objects.contains(id) && random.chance(0.5F)) {
        stage.culler.removeObject(id);
        objects.erase(id);
      } else if (round % 20 != 16) {
        objects[id] = {random.below(1 + random.below(meshCount)),
                       random.chance(0.5F) ? 1000 + round : random.below(1000)};
        stage.culler.setObject(id, objects[id].first, objects[id].second);
      }
    }
    Words expected;
    for (const auto& [id, object] : objects) {
      if (id % 3 != 0) expected.insert(expected.end(), meshes[object.first].parts.size(), id);
    }
    std::ranges::sort(expected, {}, [&](std::uint32_t id) {
      const auto [mesh, order] = objects[id];
      return std::tuple(meshes[mesh].batch, meshes[mesh].order, mesh, order, id);
    });
    DrawList draws;
    stage.host.frame([&](auto* list, auto& clock) { draws = stage.culler.cull(list, clock, stage.view, nullptr); });
    ASSERT_EQ(stage.readObjects(draws), expected) << round;
  }
}

TEST(IndirectCuller, TakesItsVisibleSetFromQueries) {
  CullStage stage;
  stage.show({besideWall, besideWall, besideWall, behindCamera});
  const gpu::Resource results = stage.host.upload(std::vector<std::uint64_t>{0, 5});
  const gpu::Resource boxes = stage.host.upload(Words{1, 0, ~0U, 1});
  DrawList draws;
  stage.host.frame([&](auto* list, auto& clock) {
    draws = stage.culler.cullByQueries(list, clock, stage.view, {results.get(), 2}, boxes.get());
  });
  EXPECT_EQ(stage.readObjects(draws), (Words{0, 2}));
}

TEST(IndirectCuller, RunsOnAComputeQueueAndItsStatisticsArriveLater) {
  Stage stage;
  stage.setProps({wall, behindCamera, besideWall});
  GpuHost host(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  IndirectCuller culler(device().get(), host.descriptors(IndirectCuller::descriptorCount));
  stage.describeTo(culler);
  DrawList draws;
  host.frame([&](auto* list, auto& clock) {
    draws = culler.cull(list, clock, stage.view, nullptr);
    EXPECT_EQ(culler.statistics(clock.completed).frame, 0);
  });
  EXPECT_EQ(culler.statistics(host.clock().completed).objectsVisible, 2);
  EXPECT_EQ(stage.readObjects(draws), (Words{0, 2}));
}

TEST(TriangleCuller, AFullPoolCostsNoTriangleAndReportsWhatWasWanted) {
  CullStage stage;
  Random random(5);
  stage.show(randomProps(random, 200), TriangleCulling::dropClockwise);
  stage.runFrame();
  stage.runFrame();
  const std::uint64_t bytes = gpu::allocatedBytes();
  stage.runFrame();
  EXPECT_EQ(gpu::allocatedBytes(), bytes);
  const TriangleStatistics roomy = stage.triangles.statistics(stage.host.clock().completed);
  stage.poolIndices = static_cast<std::uint32_t>(roomy.poolIndicesWanted * 2 / 3);
  stage.expectExactFrame();
  const TriangleStatistics cramped = stage.triangles.statistics(stage.host.clock().completed);
  EXPECT_EQ(cramped.poolIndicesWanted, roomy.poolIndicesWanted);
  EXPECT_LT(cramped.trianglesDropped, roomy.trianglesDropped);
}

TEST(IndirectCuller, MisuseIsRefused) {
  CullStage stage;
  stage.show({wall});
  EXPECT_THROW(stage.culler.setObject(1, 99, 0), Error);
  EXPECT_THROW(stage.culler.removeObject(1), Error);
  EXPECT_THROW(stage.culler.removeMesh(cube), Error);
  EXPECT_THROW(stage.culler.setMesh(5, {}), Error);
  const std::array tooLong{MeshPart{0, 3 * mostTrianglesInPart + 3}};
  EXPECT_THROW(stage.culler.setMesh(5, {.parts = tooLong, .triangleCulling = TriangleCulling::keepBothSides}), Error);
  EXPECT_THROW(splitIntoParts(Words{0, 1, 2}, std::vector<float>(6)), Error);
  stage.runFrame();
  stage.host.frame([&](auto* list, auto& clock) {
    EXPECT_THROW(stage.culler.cullLate(list, clock, stage.view, stage.pyramid), Error);
    EXPECT_THROW(stage.culler.listHidden(list, clock), Error);
    EXPECT_THROW(stage.triangles.cull(list, clock, stage.view, {}, stage.triangleBuffers(1U << 30U)), Error);
    EXPECT_THROW(stage.pyramid.build(list, clock, stage.view.view, stage.view.instances), Error);
    EXPECT_THROW(stage.culler.cullByQueries(list, clock, stage.view, {nullptr, 1}, stage.view.instances), Error);
    stage.turnCamera(1);
    EXPECT_THROW(stage.culler.cull(list, clock, stage.view, &stage.pyramid), Error);
    EXPECT_THROW(stage.culler.cullEarly(list, clock, {stage.view.view, 0, stage.view.instances}), Error);
    stage.culler.setObject(1000, cube, 0);
    EXPECT_THROW(stage.culler.cullEarly(list, clock, stage.view), Error);
  });
}

TEST(IndirectCuller, AStaleDrawListIsRefused) {
  CullStage stage;
  stage.show({wall, besideWall}, TriangleCulling::keepBothSides);
  DrawList kept;
  stage.host.frame([&](auto* list, auto& clock) {
    const auto isRefused = [&](const DrawList& draws) {
      return errorOf([&] { draws.draw(list, 99); }).contains("stale") &&
             errorOf([&] {
               stage.triangles.cull(list, clock, stage.view, draws, stage.triangleBuffers());
             }).contains("stale");
    };
    const DrawList early = stage.culler.cullEarly(list, clock, stage.view);
    stage.clear();
    stage.buildPyramid(stage.pyramid);
    EXPECT_FALSE(isRefused(early));
    const auto [late, visible] = stage.culler.cullLate(list, clock, stage.view, stage.pyramid);
    EXPECT_TRUE(isRefused(early));
    stage.culler.listHidden(list, clock);
    EXPECT_TRUE(isRefused(late));

    CullView other = stage.view;
    other.id = 1;
    stage.culler.cullEarly(list, clock, other);
    stage.culler.removeObject(1);
    EXPECT_FALSE(isRefused(visible));
    kept = stage.culler.cullEarly(list, clock, other);
    EXPECT_TRUE(isRefused(visible));
  });
  const IndirectCuller moved = std::move(stage.culler);
  EXPECT_FALSE(kept.isStale());
  EXPECT_EQ(kindOf([&] { stage.culler.clear(); }), ErrorKind::misuse);
}

#ifdef __linux__
std::vector<D3D12_RESOURCE_TRANSITION_BARRIER> transitions;
void(STDMETHODCALLTYPE* realBarrier)(ID3D12GraphicsCommandList*, UINT, const D3D12_RESOURCE_BARRIER*);

void STDMETHODCALLTYPE noteBarriers(ID3D12GraphicsCommandList* list, UINT count,
                                    const D3D12_RESOURCE_BARRIER* barriers) {
  for (const D3D12_RESOURCE_BARRIER& barrier : std::span(barriers, count)) {
    if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) transitions.push_back(barrier.Transition);
  }
  realBarrier(list, count, barriers);
}

// A buffer decays to COMMON when its list is submitted. The host's draws then promote it to the state that they use.
TEST(IndirectCuller, BarriersHoldIfTheHostSubmitsBetweenThePhases) {
  constexpr std::size_t resourceBarrier = 26;
  CullStage stage;
  stage.show({wall}, TriangleCulling::keepBothSides);
  const FrameClock clock = stage.host.clock();
  DrawList early;
  stage.host.frame([&](auto* list, auto&) {
    early = stage.culler.cullEarly(list, clock, stage.view);
    stage.triangles.cull(list, clock, stage.view, early, stage.triangleBuffers());
  });
  stage.host.frame([&](auto* list, auto&) {
    stage.clear();
    stage.draw(early);
    stage.buildPyramid(stage.pyramid);
    realBarrier = replaceMethod(list, resourceBarrier, &noteBarriers);
    stage.culler.cullLate(list, clock, stage.view, stage.pyramid);
    replaceMethod(list, resourceBarrier, realBarrier);
  });
  for (ID3D12Resource* buffer : {early.counts, early.commands}) {
    const auto first = std::ranges::find(transitions, buffer, &D3D12_RESOURCE_TRANSITION_BARRIER::pResource);
    ASSERT_NE(first, transitions.end());
    EXPECT_EQ(first->StateBefore, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
  }
}
#endif

}  // namespace
}  // namespace tessera::test
