#include <gtest/gtest.h>

#include <algorithm>

#include "occlusion/stage.hpp"

namespace tessera::test {
namespace {

using Values = std::vector<std::uint64_t>;

const Prop wall{cube, {0, 0, -10}, {3, 3, 0.5F}};
const Prop behindWall{cube, {0, 0, -20}};
const Prop besideWall{cube, {-5, 0, -12}, {0.5F, 0.5F, 0.5F}};

struct QueryStage : Stage {
  using Stage::Stage;

  QueryResults query(const std::vector<Prop>& asked, QueryKind kind = QueryKind::binary) {
    std::vector<QueryBox> boxes(asked.size());
    std::ranges::transform(asked, boxes.begin(), boxOf);
    return queries.query(host.context.list(), host.context.clock(), view.view, queryTarget(), boxes, kind);
  }

  Values read(const QueryResults& results) {
    return host.read<std::uint64_t>(results.buffer, D3D12_RESOURCE_STATE_PREDICATION | gpu::computeRead, results.count);
  }

  Values ask(const std::vector<Prop>& asked, QueryKind kind = QueryKind::binary) {
    QueryResults results;
    host.frame([&](auto*, auto&) {
      drawAll();
      results = query(asked, kind);
    });
    Values values = read(results);
    if (kind == QueryKind::binary) std::ranges::replace_if(values, [](std::uint64_t value) { return value != 0; }, 1);
    return values;
  }

  OcclusionQueries queries{device().get(), host.descriptors(OcclusionQueries::descriptorCount)};
};

class Queries : public testing::TestWithParam<Convention> {};
INSTANTIATE_TEST_SUITE_P(, Queries, testing::ValuesIn(conventions()), testing::PrintToStringParamName());

TEST_P(Queries, TellHiddenBoxesFromVisibleOnes) {
  QueryStage stage(GetParam());
  stage.queries.prepare({.format = GetParam().format, .samples = GetParam().samples}, GetParam().reversed);
  stage.setProps({wall});
  const Prop flushWithWall{sheet, {0, 0, -9.5F}};
  const Prop aroundCamera{cube, {0, 0, 0}, {30, 30, 30}};
  const Prop cutByNearPlane{cube, {0, 0, -15.3F}, {1, 1, 15}};
  const Prop behindCamera{cube, {0, 0, 5}};
  EXPECT_EQ(stage.ask({wall, behindWall, besideWall, flushWithWall, aroundCamera, cutByNearPlane, behindCamera}),
            (Values{1, 0, 1, 1, 1, 1, 0}));
}

TEST_P(Queries, DrawingOnlyTheVisibleGivesTheSameDepth) {
  QueryStage stage(GetParam());
  Random random(3);
  stage.setProps(randomProps(random, 300));
  const Values visible = stage.ask(stage.props);
  const std::vector<float> expected = stage.readDepth();
  EXPECT_LT(std::ranges::count(visible, 1), 200);
  stage.host.frame([&](auto*, auto&) {
    stage.clear();
    stage.beginDrawing();
    for (std::uint32_t i = 0; i < visible.size(); ++i) {
      if (visible[i] != 0) stage.draw(i);
    }
  });
  EXPECT_TRUE(stage.readDepth() == expected);
}

TEST_P(Queries, ACountIsTheSamplesThatTheBoxCovers) {
  QueryStage stage(GetParam());
  stage.setProps({{cube, {0, 0, -10}, {2, 3, 1}, 0.6F, 0.3F}});
  const Values counts = stage.ask({stage.props[0], {cube, {0, 0, 0}}}, QueryKind::counting);
  const std::vector<float> depth = stage.readDepth();
  const auto covered = std::ranges::count_if(depth, [](float value) { return value > 0 && value < 1; });
  EXPECT_GE(counts[0], covered);
  EXPECT_LE(counts[0], covered * 21 / 20);
  EXPECT_EQ(counts[1], GetParam().viewport.width * GetParam().viewport.height * GetParam().samples);
}

TEST(QueryResults, AreThresholdedCombinedAndReorderedOnTheGpu) {
  QueryStage stage;
  stage.setProps({wall});
  QueryResults counts;
  QueryResults large;
  QueryResults few;
  QueryResults gathered;
  stage.host.frame([&](auto* list, auto& clock) {
    stage.drawAll();
    counts = stage.query({wall, behindWall, besideWall}, QueryKind::counting);
    large = stage.queries.atLeast(list, clock, counts, 200);
    few = stage.queries.without(list, clock, counts, large);
  });
  EXPECT_EQ(stage.read(large), (Values{1, 0, 0}));
  EXPECT_EQ(stage.read(few), (Values{0, 0, 1}));
  const Words order{OcclusionQueries::assumeVisible, 2, 1, OcclusionQueries::assumeHidden};
  stage.host.frame([&](auto* list, auto& clock) {
    stage.query(std::vector(600, behindWall));
    gathered = stage.queries.gather(list, clock, counts, order);
  });
  EXPECT_EQ(stage.read(gathered), (Values{1, 1, 0, 0}));
  stage.host.frame(
      [&](auto* list, auto& clock) { EXPECT_THROW(stage.queries.atLeast(list, clock, counts, 1), Error); });
}

TEST(QueryResults, GrowWithTheBatchAndThenAllocateNothing) {
  QueryStage stage;
  stage.setProps({wall});
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(stage.ask({behindWall}), Values{0});
  std::vector<Prop> many(300, behindWall);
  many.back() = besideWall;
  Values expected(300, 0);
  expected.back() = 1;
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(stage.ask(many), expected);
  const std::uint64_t bytes = gpu::allocatedBytes();
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(stage.ask(many), expected);
  EXPECT_EQ(gpu::allocatedBytes(), bytes);
}

Predication open(bool ifVisible, ID3D12GraphicsCommandList* list, const Predicate& predicate) {
  return ifVisible ? Predication::ifVisible(list, predicate) : Predication::ifHidden(list, predicate);
}

TEST(Predication, SkipsDrawsAndIndirectDrawsByAQueryOfTheSameFrame) {
  QueryStage stage;
  stage.setProps({wall});
  IndirectCuller culler(device().get(), stage.host.descriptors(IndirectCuller::descriptorCount));
  stage.describeTo(culler);
  for (std::uint32_t variant = 0; variant < 8; ++variant) {
    const bool ifVisible = (variant & 1U) != 0;
    const bool visible = (variant & 2U) != 0;
    const bool indirect = (variant & 4U) != 0;
    stage.host.frame([&](auto* list, auto& clock) {
      const DrawList draws = culler.cull(list, clock, stage.view, nullptr);
      stage.drawAll();
      const QueryResults results = stage.query({behindWall, besideWall});
      stage.clear();
      stage.beginDrawing();
      const Predication scope = open(ifVisible, list, results[visible ? 1 : 0]);
      if (indirect) {
        stage.draw(draws);
      } else {
        stage.draw(0);
      }
    });
    EXPECT_EQ(std::ranges::max(stage.readDepth()) > 0, ifVisible == visible) << variant;
  }
}

TEST(Predication, SkipsDispatchesAndCopiesByAShadersValueOnBothKindsOfList) {
  for (const auto type : {D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_TYPE_COMPUTE}) {
    GpuHost host(type);
    BufferCopier copier(device().get(), host.descriptors(BufferCopier::descriptorCount));
    gpu::Resource predicates = host.upload(Words(4, 0));
    const gpu::Resource source = host.upload(Words{10, 11, 12, 13});
    for (std::uint32_t variant = 0; variant < 4; ++variant) {
      const bool ifVisible = (variant & 1U) != 0;
      const bool visible = (variant & 2U) != 0;
      gpu::Resource target = host.upload(Words(5, 0), D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
      host.frame([&](auto* list, auto& clock) {
        host.context.fill(predicates, visible ? 1 : 0, 2, 1);
        host.context.transition(predicates, D3D12_RESOURCE_STATE_PREDICATION);
        {
          const Predication scope = open(ifVisible, host.context.list(), {predicates.get(), 8});
          host.context.fill(target, 7, 0, 1);
          copier.copy(list, clock, target.get(), 4, source.get(), 8, 8);
        }
        host.context.fill(target, 9, 4, 1);
      });
      EXPECT_EQ(host.read<std::uint32_t>(target, 5),
                ifVisible == visible ? (Words{7, 12, 13, 0, 9}) : (Words{0, 0, 0, 0, 9}));
    }
  }
}

TEST(Predication, MisuseIsRefused) {
  QueryStage stage;
  stage.setProps({wall});
  BufferCopier copier(device().get(), stage.host.descriptors(BufferCopier::descriptorCount));
  const gpu::Resource other = stage.host.upload(Words{0});
  EXPECT_THROW(stage.queries.prepare({.format = DXGI_FORMAT_R32_TYPELESS}, true), Error);
  stage.host.frame([&](auto* list, auto& clock) {
    stage.drawAll();
    const QueryResults results = stage.query({wall});
    EXPECT_THROW(results[1], Error);
    EXPECT_THROW(open(true, list, {results.buffer, 4}), Error);
    EXPECT_THROW(open(true, list, {results.buffer, 1U << 30U}), Error);
    EXPECT_THROW(open(true, list, {}), Error);
    EXPECT_THROW(stage.queries.gather(list, clock, results, Words{1}), Error);
    EXPECT_THROW(copier.copy(list, clock, other.get(), 2, results.buffer, 0, 4), Error);
    EXPECT_THROW(copier.copy(list, clock, other.get(), 0, results.buffer, 0, 1024), Error);
    const std::array insideOut{QueryBox{{{1, 0, 0}, {0, 0, 0}}}};
    EXPECT_THROW(stage.queries.query(list, clock, stage.view.view, stage.queryTarget(), insideOut), Error);
    const Predication scope = Predication::ifVisible(list, results[0]);
    EXPECT_THROW(open(false, list, results[0]), Error);
    EXPECT_THROW(stage.query({wall}), Error);
  });
}

}  // namespace
}  // namespace tessera::test
