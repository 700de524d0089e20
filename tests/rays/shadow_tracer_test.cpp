// ShadowTracer as an engine uses it, against rays in doubles, and against itself with no shortcuts.
#include <gmock/gmock.h>

#include <tessera/error.hpp>

#include "rays/rig.hpp"

namespace tessera::test {
namespace {

class ShadowTracing : public testing::Test {
 protected:
  Rig& rig = sharedRig();
  Random random{5};
};

TEST_F(ShadowTracing, EverySampleSeesWhatARayDoesUnderAnyConventions) {
  constexpr std::array formats{DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_D16_UNORM};
  const std::vector<std::uint32_t> sampleCounts = device().sampleCounts();
  for (std::uint32_t i = 0; i < 18; ++i) {
    SCOPED_TRACE(i);
    Conventions conventions{.reversed = i % 2 == 0,
                            .infinite = i / 2 % 3 == 1,
                            .leftHanded = random.chance(0.5F),
                            .orthographic = i / 2 % 3 == 2,
                            .format = formats.at(i / 6),
                            .samples = sampleCounts[random.below(static_cast<std::uint32_t>(sampleCounts.size()))]};
    conventions.offCentre = {random.between(-0.5F, 0.5F), random.between(-0.5F, 0.5F)};
    conventions.viewport = {random.below(40), random.below(40), 30 + random.below(60), 30 + random.below(50)};
    const SyntheticView view(rig.host, conventions, random);
    const std::vector<ShadowLight> lights = randomLights(view, random, 12);
    const Soup soup = randomSoup(view, random, 30);
    Casters casters = soup.casters();

    const Answers answers = rig.trace(casters, view, lights);
    const Agreement agreement = agreementOf(answers, soup, view, lights);
    // A ray starts off its sample by the depth's precision, and these casters pass through the samples' surfaces.
    EXPECT_GT(agreement.share, conventions.format == DXGI_FORMAT_D16_UNORM ? 0.98 : 0.99);
    EXPECT_GT(agreement.dark, 0.05);
    EXPECT_GE(std::ranges::min(answers)[0], 0.0F);
    EXPECT_TRUE(sameVisibility(answers, rig.trace(casters, view, lights, {.everyRay = true})));
    EXPECT_TRUE(sameVisibility(answers, rig.trace(casters, view, lights, {.survey = false, .lightsInBuffer = true})));
  }
}

TEST_F(ShadowTracing, SheerSurfacesMultiplyInAnyNumber) {
  for (const std::uint32_t samples : device().sampleCounts()) {
    const SyntheticView view(rig.host, {.samples = samples}, random);
    const std::vector<ShadowLight> lights = randomLights(view, random, 8);
    Soup soup = randomSoup(view, random, 24);
    for (auto& [id, instance] : soup.instances) instance.surface = id % 8 == 7 ? 0 : 1 + id % 2;
    Casters casters = soup.casters();
    casters.setSurface(1, {.coverage = CasterSurface::Coverage::blend, .alpha = {0.25F}});
    casters.setSurface(2, {.colour = {{{0.5F}, {1.0F}, {0.0F}}}, .transmission = {0.8F}});

    const Answers answers = rig.trace(casters, view, lights);
    EXPECT_GT(agreementOf(answers, soup, view, lights, {0.0, 0.75, 0.4}).share, 0.98);
    EXPECT_TRUE(sameVisibility(answers, rig.trace(casters, view, lights, {.everyRay = true})));
  }
}

TEST_F(ShadowTracing, AWallTakesItsLightsOutOfEveryListWithFewBeams) {
  const SyntheticView view(rig.host, {.viewport = {0, 0, 128, 128}}, random);
  Soup soup;
  soup.meshes[0].add(view.worldPoint(-3000, -3000, 37), view.worldPoint(9000, -3000, 37),
                     view.worldPoint(-3000, 9000, 37));
  soup.instances[0] = {};
  Casters casters = soup.casters();
  std::vector<ShadowLight> lights;
  for (int i = 0; i < 60; ++i) {
    const Point at = view.worldPoint(2 * i, 64, i % 20 == 0 ? 2 : 39);
    lights.push_back(
        ShadowLight::at({static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])}));
  }
  std::array<std::uint64_t, 2> beams{};
  for (const bool survey : {false, true}) {
    const Answers answers = rig.trace(casters, view, lights, {.survey = survey});
    for (std::size_t i = 0; i < answers.size(); ++i) {
      ASSERT_EQ(answers[i][3], i % 20 == 0 && view.distanceAt(i / 60 % 128, i / 60 / 128, 0) != 0.0 ? 1.0F : 0.0F) << i;
    }
    EXPECT_EQ(rig.statistics().lightsPerPixel, 3.0);
    EXPECT_EQ(rig.statistics().rays, 0U);
    beams.at(survey ? 1 : 0) = rig.statistics().beams;
  }
  EXPECT_GT(beams[0], 60U * 32 * 24);
  EXPECT_LT(beams[1], beams[0] / 10);
}

TEST_F(ShadowTracing, PoolsThatRunOutChangeNothingAndGrow) {
  Rig small(D3D12_COMMAND_LIST_TYPE_COMPUTE, 256);
  const SyntheticView view(rig.host, {.samples = 4}, random);
  const std::vector<ShadowLight> lights = randomLights(view, random, 20);
  Soup soup = randomSoup(view, random, 20);
  for (auto& [id, instance] : soup.instances) instance.surface = id % 2;
  const auto casting = [&] {
    Casters casters = soup.casters();
    casters.setSurface(1, {.coverage = CasterSurface::Coverage::blend, .alpha = {0.5F}});
    return casters;
  };
  Casters reference = casting();
  const Answers expected = rig.trace(reference, view, lights, {.everyRay = true});
  EXPECT_FALSE(rig.statistics().poolRanOut);

  Casters casters = casting();
  std::vector<bool> ranOut;
  for (int frame = 0; frame < 8; ++frame) {
    EXPECT_TRUE(sameVisibility(small.trace(casters, view, lights), expected)) << frame;
    ranOut.push_back(small.statistics().poolRanOut);
  }
  EXPECT_TRUE(ranOut.front());
  EXPECT_FALSE(ranOut.back());
}

TEST_F(ShadowTracing, MisuseIsRefused) {
  const SyntheticView view(rig.host, {}, random);
  Casters casters;
  ShadowTracer tracer(device().get(), rig.host.descriptors(ShadowTracer::descriptorCount));
  rig.host.frame([&](ID3D12GraphicsCommandList* list, const FrameClock& clock) {
    EXPECT_THAT([&] { tracer.findHidden(list); }, testing::ThrowsMessage<Error>(testing::HasSubstr("begin() first")));
    EXPECT_THROW(tracer.begin(list, clock, casters, {.view = view.view()}), Error);
    EXPECT_THROW(
        tracer.begin(list, clock, casters, {.view = view.view(), .origin = {NAN, 0, 0}, .depth = view.depth()}), Error);
    tracer.begin(list, clock, casters, {.view = view.view(), .depth = view.depth()});
    EXPECT_THAT([&] { tracer.trace(list, {}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("LightGrid")));
  });
}

}  // namespace
}  // namespace tessera::test
