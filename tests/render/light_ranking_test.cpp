// Which lights get shadow maps.
#include "render/shadows/light_ranking.hpp"

#include <cmath>
#include <map>

#include "render/expectations.hpp"
#include "render/shadow_scenes.hpp"

namespace tessera::test {
namespace {

std::map<std::uint32_t, float> strengths(render::LightRanking& ranking, const Scene& scene, const Camera& camera) {
  ranking.update(scene, render::FrameView(camera, 160, 90, 1), 0.0F);
  std::map<std::uint32_t, float> bySlot;
  for (const render::ChosenLight& light : ranking.locals()) bySlot[light.slot] = light.strength;
  return bySlot;
}

TEST(LightRanking, PrefersNearLightsInViewAndFadesTheLast) {
  Scene scene;
  for (int i = 0; i < 30; ++i) scene.addLight(pointLight({0, 0, -3.0 - i}, 2.0F));
  scene.addLight(pointLight({0, 0, 2.5}, 2.0F, 1000.0F));
  render::LightRanking ranking;
  const auto chosen = strengths(ranking, scene, lookAt({}, {0, 0, -1}));
  ASSERT_EQ(chosen.size(), 16U);
  for (std::uint32_t slot = 0; slot < 12; ++slot) EXPECT_EQ(chosen.at(slot), 1.0F);
  for (std::uint32_t slot = 13; slot < 16; ++slot) EXPECT_LT(chosen.at(slot), chosen.at(slot - 1));
}

void expectNoPopsAlongAWalk(Random random) {
  Scene scene;
  addRandomLights(scene, random, 200, 10.0F, 3.0F);
  render::LightRanking ranking;
  std::map<std::uint32_t, float> before;
  std::size_t arrivals = 0;
  for (int step = 0; step < 8000; ++step) {
    const glm::dvec3 eye(0.0, 0.0, 9.0 - 1e-3 * step);
    auto now = strengths(ranking, scene, lookAt(eye, eye + glm::dvec3(std::sin(2e-4 * step), 0, -1)));
    if (step > 0) {
      for (const auto& [slot, strength] : now) {
        arrivals += before.contains(slot) ? 0 : 1;
        ASSERT_NEAR(strength, before.contains(slot) ? before[slot] : 0.0F, 0.2F) << step;
      }
      for (const auto& [slot, strength] : before) ASSERT_TRUE(now.contains(slot) || strength < 0.2F) << step;
    }
    before = std::move(now);
  }
  EXPECT_GT(arrivals, 10U);
}

TEST(LightRanking, NoShadowPopsAlongAWalk) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE(seed);
    expectNoPopsAlongAWalk(Random(seed));
  }
}

TEST(LightRanking, WhatItKeepsBetweenFramesNeverChangesTheChoice) {
  Random random(6);
  Scene scene;
  addRandomLights(scene, random, 6000, 40.0F, 3.0F);
  render::LightRanking ranking;
  for (int frame = 0; frame < 120; ++frame) {
    const glm::dvec3 eye = randomPoint(random, 50.0F);
    const LightHandle handle = scene.lights().handle(random.below(6000));
    if (scene.lights().contains(handle) && random.chance(0.3F)) {
      scene.removeLight(handle);
    } else if (scene.lights().contains(handle)) {
      scene.moveLight(handle, 0.95 * eye);
    } else {
      scene.addLight(pointLight(0.9 * eye, unlimited));
    }
    const Camera camera =
        frame % 5 == 0 ? orthographic(eye, {}, 5.0F, 100.0F) : lookAt(eye, randomPoint(random, 30.0F));
    render::LightRanking fresh;
    ASSERT_EQ(strengths(ranking, scene, camera), strengths(fresh, scene, camera)) << frame;
  }
}

}  // namespace
}  // namespace tessera::test
