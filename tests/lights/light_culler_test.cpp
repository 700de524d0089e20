// LightCuller as an engine uses it, against a plain loop over every light.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <deque>

#include "gpu/check.hpp"
#include "lights/synthetic_view.hpp"
#include "shaders/probeLights.hpp"
#include "support/errors.hpp"

namespace tessera::test {
namespace {

using Lights = std::vector<LightBounds>;

bool reaches(const LightBounds& light, const Point& point) {
  const Point offset{point[0] - light.position[0], point[1] - light.position[1], point[2] - light.position[2]};
  const double distance = std::hypot(offset[0], offset[1], offset[2]);
  const double along = offset[0] * light.direction[0] + offset[1] * light.direction[1] + offset[2] * light.direction[2];
  return distance < light.range && along >= distance * light.cosOuterAngle;
}

Lights randomLights(const SyntheticView& view, Random& random, std::size_t count, float range) {
  Lights lights(count);
  const auto [left, top, width, height] = view.conventions.viewport;
  for (LightBounds& light : lights) {
    const double x = random.between(-0.2F, 1.2F) * static_cast<float>(width);
    const double y = random.between(-0.2F, 1.2F) * static_cast<float>(height);
    const Point at = view.worldPoint(x, y, random.between(-2, 30));
    light.position = {static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])};
    light.range = random.chance(0.01F) ? 0.0F : range * random.between(0.2F, 1.8F);
    const float turn = random.between(0, 6.3F);
    const float tilt = random.between(-1.5F, 1.5F);
    light.direction = {std::cos(turn) * std::cos(tilt), std::sin(tilt), std::sin(turn) * std::cos(tilt)};
    if (random.chance(0.4F)) light.cosOuterAngle = std::cos(std::min(random.between(0.02F, 1.7F), 1.5707964F));
  }
  return lights;
}

// A point that a shader lights, and asks for the list of.
struct Question {
  double x, y, distance;
  bool transparent = false;
};

// Asks the grid on the GPU, and then checks the answers.
class Probe {
 public:
  Probe(GpuHost& host, const SyntheticView& view, const Lights& lights, std::vector<Question> questions)
      : host_(host),
        view_(view),
        lights_(lights),
        questions_(std::move(questions)),
        words_(3 + gpu::divideUp(static_cast<std::uint32_t>(lights.size()), 32)) {
    std::vector<std::array<float, 4>> positions;
    positions.reserve(questions_.size());
    for (const Question& question : questions_) {
      positions.push_back({static_cast<float>(std::floor(question.x) + 0.5 + view.conventions.viewport.x),
                           static_cast<float>(std::floor(question.y) + 0.5 + view.conventions.viewport.y),
                           static_cast<float>(view.depthOf(question.distance)), question.transparent ? 1.0F : 0.0F});
    }
    positions_ = host.upload(positions);
    answers_ = gpu::createBuffer(device().get(), 4 * words_ * questions_.size(), "answers");
    root_ = gpu::RootLayout().constants(2, 0).table(1, 1).constantBuffer(3).table(2, 0, 7).create(device().get());
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root_.get(), {shaders::probeLights, sizeof shaders::probeLights}};
    gpu::check(device().get()->CreateComputePipelineState(&desc, IID_PPV_ARGS(pipeline_.put())), "create the probe");
  }

  void ask(const LightGrid& grid) {
    const auto count = static_cast<std::uint32_t>(questions_.size());
    host_.context.fill(answers_, 0);
    const auto table = host_.context.table({gpu::float4s(positions_)}, {gpu::uints(answers_)});
    ID3D12GraphicsCommandList* list = host_.context.list();
    list->SetComputeRootSignature(root_.get());
    list->SetPipelineState(pipeline_.get());
    list->SetComputeRoot32BitConstants(0, 2, std::array{count, words_}.data(), 0);
    list->SetComputeRootDescriptorTable(1, table);
    list->SetComputeRootConstantBufferView(2, grid.constants);
    list->SetComputeRootDescriptorTable(3, grid.table);
    list->Dispatch(gpu::divideUp(count, 64), 1, 1);
  }

  // Fails for a missing light or a list out of order. Returns the mean length of the lists.
  double check(ShadingPoint shadingPoint = ShadingPoint::anywhere) {
    const auto answers = host_.read<std::uint32_t>(answers_, words_ * questions_.size());
    std::size_t listed = 0;
    std::size_t reaching = 0;
    std::size_t missing = 0;
    for (std::size_t i = 0; i < questions_.size(); ++i) {
      const std::uint32_t* answer = &answers[i * words_];
      const auto [x, y, distance, transparent] = questions_[i];
      const Point point = shadingPoint == ShadingPoint::anywhere
                              ? view_.worldPoint(x, y, distance)
                              : view_.worldPoint(std::floor(x) + 0.5, std::floor(y) + 0.5,
                                                 view_.distanceOf(std::bit_cast<float>(answer[1])));
      EXPECT_EQ(answer[2], 1U) << "out of order";
      listed += answer[0];
      for (std::size_t light = 0; light < lights_.size(); ++light) {
        if (!reaches(lights_[light], point)) continue;
        ++reaching;
        missing += ((answer[3 + light / 32] >> (light % 32)) & 1U) == 0 ? 1 : 0;
      }
    }
    EXPECT_EQ(missing, 0U) << "of " << reaching;
    EXPECT_GT(reaching, questions_.size() / 4);
    excess = static_cast<double>(listed) / static_cast<double>(reaching);
    return static_cast<double>(listed) / static_cast<double>(questions_.size());
  }

  double excess = 0.0;  // lights listed ÷ lights that reach

 private:
  GpuHost& host_;
  const SyntheticView& view_;
  const Lights& lights_;
  std::vector<Question> questions_;
  std::uint32_t words_;
  gpu::Resource positions_, answers_;
  Ref<ID3D12RootSignature> root_;
  Ref<ID3D12PipelineState> pipeline_;
};

// One sample of each covered pixel. Under MSAA it lies anywhere in the pixel, and some stray in depth too.
std::vector<Question> surfaces(const SyntheticView& view, Random& random) {
  std::vector<Question> questions;
  const bool msaa = view.conventions.samples > 1;
  const auto within = [&] { return msaa ? random.between(0.001F, 0.999F) : 0.5; };
  for (std::uint32_t y = 0; y < view.conventions.viewport.height; ++y) {
    for (std::uint32_t x = 0; x < view.conventions.viewport.width; ++x) {
      double distance = view.distanceAt(x, y, random.below(view.conventions.samples));
      if (msaa && random.chance(0.1F)) distance *= random.between(0.7F, 1.1F);
      if (distance > 0.0) questions.push_back({x + within(), y + within(), distance});
    }
  }
  return questions;
}

class LightCulling : public testing::Test {
 protected:
  void cull(LightCuller& with, const LightCullInput& input, Probe& probe) {
    host.frame([&](auto* list, const FrameClock& clock) { probe.ask(with.cull(list, clock, input)); });
  }

  GpuHost host;
  LightCuller culler{device().get(), host.descriptors(LightCuller::descriptorCount)};
  Random random{11};
};

TEST_F(LightCulling, NoLightIsMissingUnderAnyConventions) {
  constexpr std::array formats{DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_D16_UNORM};
  const std::vector<std::uint32_t> sampleCounts = device().sampleCounts();
  for (std::uint32_t i = 0; i < 36; ++i) {
    SCOPED_TRACE(i);
    Conventions conventions{.reversed = i % 2 == 0,
                            .infinite = i / 2 % 3 == 1,
                            .leftHanded = random.chance(0.5F),
                            .orthographic = i / 2 % 3 == 2,
                            .format = formats.at(i / 6 % 3),
                            .samples = sampleCounts[random.below(static_cast<std::uint32_t>(sampleCounts.size()))]};
    const float shift = random.chance(0.5F) ? 0.01F : 1.2F;
    conventions.offCentre = {random.between(-shift, shift), random.between(-shift, shift)};
    conventions.viewport = {random.below(40), random.below(40), 30 + random.below(60), 30 + random.below(50)};
    const SyntheticView view(host, conventions, random);
    const Lights lights = randomLights(view, random, 400, 3.0F);
    const ShadingPoint point = i < 18 ? ShadingPoint::anywhere : ShadingPoint::listDepth;
    Probe probe(host, view, lights, surfaces(view, random));
    cull(culler, {.view = view.view(), .depth = view.depth(), .lights = lights, .shadingPoint = point}, probe);
    EXPECT_LT(probe.check(point), 40.0);
  }
}

TEST_F(LightCulling, ListsAreHardlyLongerThanTheyMustBeAndStatisticsSaySo) {
  const SyntheticView view(host, {.viewport = {0, 0, 150, 100}}, random);
  const Lights lights = randomLights(view, random, 500, 4.0F);
  Probe probe(host, view, lights, surfaces(view, random));
  cull(culler, {.view = view.view(), .depth = view.depth(), .lights = lights}, probe);
  const double meanLength = probe.check();
  EXPECT_LT(probe.excess, 1.5);
  EXPECT_EQ(culler.statistics(0).frame, 0U);
  const LightCullStatistics statistics = culler.statistics(host.clock().completed);
  EXPECT_EQ(statistics.coveredPixels, surfaces(view, random).size());
  EXPECT_NEAR(statistics.lightsPerPixel, meanLength, 1e-9);
}

TEST_F(LightCulling, TransparentListsHoldInFrontOfSurfacesAndOfSky) {
  for (std::uint32_t i = 0; i < 6; ++i) {
    SCOPED_TRACE(i);
    const SyntheticView view(host, {.reversed = i % 2 == 0, .infinite = i / 2 == 1, .orthographic = i / 2 == 2},
                             random);
    const Lights lights = randomLights(view, random, 400, 3.0F);
    // One huge box around the camera, or a small one around each point.
    std::vector<Box> boxes;
    if (i % 3 == 0) boxes.push_back({{-1e9F, -1e9F, -1e9F}, {1e9F, 1e9F, 1e9F}});
    std::vector<Question> questions;
    for (int k = 0; k < 1500; ++k) {
      const std::uint32_t x = random.below(70);
      const std::uint32_t y = random.below(45);
      const auto limit = static_cast<float>(view.distanceAt(x, y, 0));
      questions.push_back({x + 0.5, y + 0.5, random.between(0.6F, limit > 0 ? limit : 39.0F), true});
      const Point at = view.worldPoint(x + 0.5, y + 0.5, questions.back().distance);
      const auto corner = [&](double by) {
        return Float3{static_cast<float>(at[0] + by), static_cast<float>(at[1] + by), static_cast<float>(at[2] + by)};
      };
      if (i % 3 != 0) boxes.push_back({corner(-0.01), corner(0.01)});
    }
    Probe probe(host, view, lights, questions);
    cull(culler, {.view = view.view(), .depth = view.depth(), .lights = lights, .transparent = boxes}, probe);
    EXPECT_LT(probe.check(), 100.0);
  }
}

TEST_F(LightCulling, OnlyTheTilesOfTheDrawnRectangleGetLists) {
  const SyntheticView view(host, {.samples = 4, .viewport = {7, 5, 200, 110}}, random);
  const Lights lights = randomLights(view, random, 400, 3.0F);
  std::vector<Question> questions = surfaces(view, random);
  std::erase_if(questions,
                [](const Question& question) { return question.x < 116 || question.x >= 137 || question.y < 81; });
  Probe probe(host, view, lights, questions);
  cull(culler, {.view = view.view(), .depth = view.depth(), .lights = lights, .drawn = Viewport{123, 86, 21, ~0U}},
       probe);
  probe.check();
  EXPECT_LE(culler.statistics(~std::uint64_t{0}).coveredPixels, 32U * (110U - 80U));
}

// With so many bins and lights, bins share masks in twos. The rectangle starts in the second of a pair.
TEST_F(LightCulling, BinsThatShareAMaskKeepNothingOfTheLastFrame) {
  const SyntheticView view(host, {.viewport = {0, 0, 16000, 3}}, random);
  const Viewport drawn{64 * 125, 0, 200, 3};
  std::vector<Question> questions = surfaces(view, random);
  std::erase_if(questions, [&](const Question& question) { return question.x - drawn.x >= drawn.width; });
  std::erase_if(questions, [&](const Question& question) { return question.x < drawn.x || random.chance(0.98F); });
  Lights lights(2'200'000, LightBounds{.range = 0.0F});
  const auto poolEntriesWith = [&](std::size_t first) {
    const auto lit = std::span(lights).subspan(first, 50);
    std::ranges::fill(lit, LightBounds{.range = 1e6F});
    Probe probe(host, view, lights, questions);
    cull(culler, {.view = view.view(), .depth = view.depth(), .lights = lights, .drawn = drawn}, probe);
    EXPECT_EQ(probe.check(), 50.0);
    std::ranges::fill(lit, LightBounds{.range = 0.0F});
    return culler.statistics(~std::uint64_t{0}).poolEntries;
  };
  const std::uint64_t entries = poolEntriesWith(0);
  EXPECT_EQ(poolEntriesWith(lights.size() - 50), entries);
}

TEST_F(LightCulling, ATransparentBoxMayBeOfAnySize) {
  for (const float size : {1e3F, 1e12F, 1e16F, 1e20F, 3e38F, std::numeric_limits<float>::infinity()}) {
    for (std::uint32_t i = 0; i < 3; ++i) {
      SCOPED_TRACE(testing::Message() << size << ", conventions " << i);
      const SyntheticView view(host, {.reversed = i != 0, .infinite = i == 1, .orthographic = i == 2}, random);
      const Lights lights = randomLights(view, random, 400, 3.0F);
      const std::array<Box, 1> box{{{{-size, -size, -size}, {size, size, size}}}};
      std::vector<Question> questions = surfaces(view, random);
      for (Question& question : questions) {
        question.distance = std::max(0.6, question.distance * random.between(0.1F, 1.0F));
        question.transparent = true;
      }
      Probe probe(host, view, lights, questions);
      cull(culler, {.view = view.view(), .depth = view.depth(), .lights = lights, .transparent = box}, probe);
      probe.check();
    }
  }
}

TEST_F(LightCulling, APoolThatRunsOutDropsNoLightAndGrows) {
  const SyntheticView view(host, {}, random);
  const Lights lights = randomLights(view, random, 3000, 3.0F);
  const LightCullInput input{.view = view.view(), .depth = view.depth(), .lights = lights};
  Probe probe(host, view, lights, surfaces(view, random));
  cull(culler, input, probe);
  const double roomy = probe.check();

  LightCuller cramped(device().get(), host.descriptors(LightCuller::descriptorCount), 64);
  cull(cramped, input, probe);
  EXPECT_GT(probe.check(), 2 * roomy);
  EXPECT_GT(cramped.statistics(host.clock().completed).poolEntriesMissing, 0U);
  for (int frame = 0; frame < 3; ++frame) cull(cramped, input, probe);
  EXPECT_EQ(probe.check(), roomy);
}

TEST_F(LightCulling, CrowdedTilesLoseNoLightAndStayPruned) {
  const SyntheticView view(host, {.viewport = {0, 0, 33, 20}}, random);
  for (const std::size_t count : {7000, 30000}) {
    const Lights lights = randomLights(view, random, count, 2.0F);
    const LightCullInput input{.view = view.view(), .depth = view.depth(), .lights = lights};
    Probe probe(host, view, lights, surfaces(view, random));
    for (int frame = 0; frame < 3; ++frame) cull(culler, input, probe);
    EXPECT_LT(probe.check(), static_cast<double>(count) / 10);
  }
}

TEST_F(LightCulling, TwoViewsInAFrameShareLightsFromABufferOnAComputeQueue) {
  const SyntheticView first(host, {}, random);
  const SyntheticView second(host, {.reversed = false, .samples = 4, .viewport = {3, 2, 40, 90}}, random);
  Lights lights = randomLights(first, random, 300, 3.0F);
  for (const LightBounds& light : randomLights(second, random, 300, 3.0F)) lights.push_back(light);
  lights[17].range = std::numeric_limits<float>::infinity();
  Lights padded(5);
  padded.insert(padded.end(), lights.begin(), lights.end());

  GpuHost compute(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  LightCuller onCompute(device().get(), compute.descriptors(LightCuller::descriptorCount));
  const gpu::Resource buffer = compute.upload(padded);
  Probe firstProbe(compute, first, lights, surfaces(first, random));
  Probe secondProbe(compute, second, lights, surfaces(second, random));
  compute.frame([&](auto* list, const FrameClock& clock) {
    const LightBuffer onGpu{buffer.get(), 5, 600};
    const auto gridOf = [&](const SyntheticView& view) {
      return onCompute.cull(list, clock, {.view = view.view(), .depth = view.depth(), .lightBuffer = onGpu});
    };
    // Both are culled before either is read.
    const LightGrid firstGrid = gridOf(first);
    const LightGrid secondGrid = gridOf(second);
    firstProbe.ask(firstGrid);
    secondProbe.ask(secondGrid);
  });
  EXPECT_LT(firstProbe.check(), 40.0);
  EXPECT_LT(secondProbe.check(), 40.0);
}

TEST_F(LightCulling, TheLeastDescriptorsServeSixViewsThatGrowInEveryFrame) {
  std::deque<SyntheticView> views;
  for (std::uint32_t frame = 4; frame < 9; ++frame) {
    for (int i = 0; i < 6; ++i) views.emplace_back(host, Conventions{.viewport = {0, 0, 1U << frame, 64}}, random);
    const Lights lights = randomLights(views.back(), random, 1U << frame, 3.0F);
    host.frame([&](auto* list, auto&) {
      for (auto view = views.end() - 6; view != views.end(); ++view) {
        EXPECT_NO_THROW(
            culler.cull(list, {frame, frame - 3}, {.view = view->view(), .depth = view->depth(), .lights = lights}));
      }
    });
  }
}

TEST_F(LightCulling, ASteadyFrameAllocatesNothingWithFiveFramesInFlight) {
  const SyntheticView view(host, {}, random);
  const Lights lights = randomLights(view, random, 300, 3.0F);
  std::uint64_t settled = 0;
  for (std::uint64_t frame = 6; frame < 60; ++frame) {
    host.frame([&](auto* list, auto&) {
      culler.cull(list, {frame, frame - 5}, {.view = view.view(), .depth = view.depth(), .lights = lights});
    });
    if (frame == 30) settled = gpu::allocatedBytes();
  }
  EXPECT_EQ(gpu::allocatedBytes(), settled);
}

TEST_F(LightCulling, MisuseIsRefused) {
  const SyntheticView view(host, {}, random);
  const gpu::Resource buffer = host.upload(Lights(8));
  const Lights lights(1);
  std::vector<LightCullInput> inputs(8, {.view = view.view(), .depth = view.depth()});
  inputs[0].depth = nullptr;
  inputs[1].depth = buffer.get();
  inputs[2].view.viewport.width = 1000;
  inputs[3].view.reversedDepth = false;
  std::swap(inputs[4].view.viewFromWorld[3], inputs[4].view.viewFromWorld[12]);
  inputs[5].view.clipFromView[0] = std::nanf("");
  inputs[6].lightBuffer = {buffer.get(), 1, 8};
  inputs[7].lightBuffer = {buffer.get(), 0, 8};
  inputs[7].lights = lights;
  host.frame([&](auto* list, const FrameClock& clock) {
    for (const LightCullInput& input : inputs)
      EXPECT_THROW(culler.cull(list, clock, input), Error) << &input - inputs.data();
  });
}

TEST_F(LightCulling, AWrongProjectionIsRefusedForItsOwnFault) {
  const auto errorFor = [&](const SyntheticView& source, bool transposed, bool flipped) {
    View view = source.view();
    for (std::size_t i = 0; i < 16 && transposed; ++i)
      view.clipFromView[i] = source.view().clipFromView[i % 4 * 4 + i / 4];
    view.reversedDepth = view.reversedDepth != flipped;
    std::string error;
    host.frame(
        [&](auto* list, auto& clock) { error = errorOf([&] { culler.cull(list, clock, {view, source.depth()}); }); });
    return error;
  };
  for (std::uint32_t i = 0; i < 12; ++i) {
    SCOPED_TRACE(i);
    const SyntheticView view(
        host,
        {.reversed = i % 2 == 0, .infinite = i / 4 == 1, .leftHanded = i / 2 % 2 == 0, .orthographic = i / 4 == 2},
        random);
    EXPECT_EQ(errorFor(view, false, false), "");
    EXPECT_TRUE(errorFor(view, false, true).contains("reversedDepth"));
    for (const bool flipped : {false, true}) EXPECT_TRUE(errorFor(view, true, flipped).contains("transposed"));
  }
}

TEST(Viewport, OnlyWholePixelsAndDepthsFromZeroToOneAreTaken) {
  const auto [x, y, width, height] = viewportOf({1, 2, 30, 40, 0, 1});
  EXPECT_EQ((std::array{x, y, width, height}), (std::array{1U, 2U, 30U, 40U}));
  EXPECT_TRUE(errorOf([] { viewportOf({0, 0, 30, 40, 0.1F, 1}); }).contains("depth range"));
  EXPECT_TRUE(errorOf([] { viewportOf({0, 0, 30, 40, 1, 0}); }).contains("depth range"));
  EXPECT_TRUE(errorOf([] { viewportOf({0.5F, 0, 30, 40, 0, 1}); }).contains("whole pixels"));
}

}  // namespace
}  // namespace tessera::test
