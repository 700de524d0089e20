// Shadows depend on the triangles alone: not on the edits that led to them, and not on how awkward they are.
#include <cmath>
#include <tessera/error.hpp>

#include "rays/rig.hpp"

namespace tessera::test {
namespace {

class CastersOf : public testing::Test {
 protected:
  // Returns the share of shadow.
  double expectTheOracle(const Soup& soup, double leastShare = 0.998) {
    Casters casters = soup.casters();
    const Answers answers = rig.trace(casters, view, lights);
    EXPECT_TRUE(sameVisibility(answers, rig.trace(casters, view, lights, {.everyRay = true})));
    const Agreement agreement = agreementOf(answers, soup, view, lights);
    EXPECT_GT(agreement.share, leastShare);
    return agreement.dark;
  }

  static Soup soupOf(const PlainMesh& mesh) { return {{{0, mesh}}, {{0, {}}}}; }

  Rig& rig = sharedRig();
  Random random{7};
  const SyntheticView view{rig.host, {}, random};
  std::vector<ShadowLight> lights = randomLights(view, random, 12);
  const Point a = view.worldPoint(-15, -5, 14), b = view.worldPoint(90, 5, 10), c = view.worldPoint(30, 60, 15);
};

TEST_F(CastersOf, AnyHistoryGiveTheSameBitsAsNewOnes) {
  Soup soup = randomSoup(view, random, 3);
  Casters edited = soup.casters();
  CasterMesh posed(soup.meshes[2].geometry());
  const auto place = [&](std::uint32_t id, float scale) {
    const Point position = pointBefore(view, random);
    PlainInstance instance = randomInstance(random, random.below(3), position);
    for (hlsl::float4* row : {&instance.transform.rowX, &instance.transform.rowY, &instance.transform.rowZ}) {
      for (std::size_t column = 0; column < 3; ++column) (*row)[column] *= scale;
    }
    soup.instances[id] = instance;
    edited.setInstance(id, instance.mesh, 0, instance.transform);
  };
  for (std::uint32_t frame = 0; frame < 40; ++frame) {
    // Now and then so many come that the trees over the instances are merged and rebuilt.
    const std::uint32_t edits = frame % 8 == 7 ? 700 : random.below(20);
    for (std::uint32_t i = 0; i < edits; ++i) place(random.below(3000), random.chance(0.01F) ? 1.0F : 0.1F);
    for (std::uint32_t i = 0; i < (frame == 30 ? 3000 : 100); ++i) {
      const std::uint32_t id = random.below(3000);
      soup.instances.erase(id);
      edited.removeInstance(id);
    }
    for (float& value : soup.meshes[2].positions) value += random.between(-0.2F, 0.2F);
    edited.setMesh(2, posed = posed.deformed(soup.meshes[2].geometry()));
    if (frame % 5 == 0) {
      soup.meshes[1] = randomMesh(random, random.below(30), 2.0F, 2.0F);
      edited.setMesh(1, CasterMesh(soup.meshes[1].geometry()));
    }
    Casters fresh = soup.casters();
    ASSERT_TRUE(sameVisibility(rig.trace(edited, view, lights), rig.trace(fresh, view, lights)))
        << "in frame " << frame;
  }
}

TEST_F(CastersOf, NothingLetAllLightPass) {
  EXPECT_EQ(expectTheOracle({}), 0.0);
  EXPECT_EQ(expectTheOracle(soupOf({})), 0.0);
}

TEST_F(CastersOf, NoAreaHideNothingAndLeaveTheOthersAlone) {
  PlainMesh mesh;
  mesh.add(a, a, a);
  mesh.add(a, b, b);
  mesh.add(c, b, c);
  Soup soup = soupOf(mesh);
  soup.meshes[1].add(a, b, c);
  soup.instances[1] = {1, {}};
  EXPECT_EQ(expectTheOracle(soup), 0.0);
  soup.meshes[0].add(a, b, c);
  EXPECT_GT(expectTheOracle(soup), 0.05);
}

TEST_F(CastersOf, AMeshThatIsScaledFlatStillCast) {
  Soup soup = soupOf(randomMesh(random, 12, 6.0F, 12.0F));
  soup.instances[0] = randomInstance(random, 0, view.worldPoint(35, 22, 10));
  std::fill_n(soup.instances[0].transform.rowY.begin(), 3, 0.0F);
  EXPECT_GT(expectTheOracle(soup), 0.02);
}

TEST_F(CastersOf, AThousandCoincidentTrianglesCastAsOne) {
  PlainMesh mesh;
  for (int i = 0; i < 1000; ++i) mesh.add(a, b, c);
  EXPECT_GT(expectTheOracle(soupOf(mesh)), 0.05);

  Soup soup;
  soup.meshes[0].add(a, b, c);
  for (std::uint32_t id = 0; id < 1000; ++id) soup.instances[id] = {};
  EXPECT_GT(expectTheOracle(soup), 0.05);
}

TEST_F(CastersOf, HugeTrianglesCastAndSpoilNoOthers) {
  PlainMesh ground;
  ground.add({-1e4, 2, -1e4}, {1e4, 2, -1e4}, {0, 2, 2e4});
  // It is as thick as a millionth of its size, and some samples lie within it.
  EXPECT_GT(expectTheOracle(soupOf(ground), 0.995), 0.1);
  for (const double size : {1e9, 1e18, 1e30}) {
    PlainMesh mesh;
    mesh.add({-size, -size, -size}, {size, -size, -size}, {0, -size, size});
    mesh.add(a, b, c);
    EXPECT_GT(expectTheOracle(soupOf(mesh)), 0.05) << size;
  }
}

// Each is smaller than the last and lies beside it, so that the cheapest tree would be a chain.
TEST_F(CastersOf, AChainOfEverSmallerTrianglesMissNone) {
  PlainMesh chain;
  Soup soup;
  for (std::uint32_t i = 0; i < 200; ++i) {
    const double size = std::pow(1.5, 8.0 - i);
    chain.add({size, 0, 0}, {0, size, 0.3 * size}, {0, 0.1 * size, size});
    soup.meshes[i + 1].add({size, 0, 0}, {0, size, 0.3 * size}, {0, 0.1 * size, size});
    soup.instances[i] = {i + 1};
  }
  const PlainInstance placed = randomInstance(random, 0, view.worldPoint(35, 22, 10));
  for (auto& [id, instance] : soup.instances) instance.transform = placed.transform;
  EXPECT_GT(expectTheOracle(soup), 0.02);
  EXPECT_GT(expectTheOracle({{{0, chain}}, {{0, placed}}}), 0.02);
}

TEST_F(CastersOf, ATriangleThatHoldsALightHideItFromNoSide) {
  PlainMesh mesh;
  mesh.add(a, b, c);
  Casters casters = soupOf(mesh).casters();
  const auto between = [&](std::size_t axis) { return static_cast<float>((a[axis] + b[axis] + c[axis]) / 3); };
  const std::vector<ShadowLight> held{ShadowLight::at({between(0), between(1), between(2)}),
                                      ShadowLight::at({mesh.positions[0], mesh.positions[1], mesh.positions[2]})};
  EXPECT_EQ(agreementOf(rig.trace(casters, view, held), {}, view, held).share, 1.0);
}

TEST_F(CastersOf, ASoupGiveTheOraclesFirstHitOnTheCpu) {
  Soup soup = randomSoup(view, random, 60);
  for (auto& [id, instance] : soup.instances) instance.surface = id % 2;
  Casters casters = soup.casters();
  casters.setSurface(1, {.coverage = CasterSurface::Coverage::blend, .alpha = {0.5F}});
  const Oracle oracle(soup);
  int hits = 0;
  for (int i = 0; i < 400; ++i) {
    const Point from = pointBefore(view, random);
    const Point along{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    double nearest = 20.0;
    for (const Oracle::Hit& hit : oracle.hits(from, along, 20.0)) {
      if (i % 2 == 0 || hit.surface == 0) nearest = std::min(nearest, hit.t);
    }
    hits += nearest < 20.0 ? 1 : 0;
    const auto kind = i % 2 == 0 ? Casters::Hits::visible : Casters::Hits::opaque;
    EXPECT_NEAR(casters.firstHit(from, along, 20.0, kind).value_or(20.0), nearest, 1e-3);
  }
  EXPECT_GT(hits, 50);
}

TEST_F(CastersOf, BadDataAreRefusedAndStayAsTheyWere) {
  const Soup soup = randomSoup(view, random, 6);
  Casters casters = soup.casters();
  const Answers before = rig.trace(casters, view, lights);
  const std::vector<float> corners{0, 0, 0, 1, 0, 0, 0, NAN, 0};
  EXPECT_THROW(CasterMesh({.positions = corners, .indices = std::array{0U, 1U, 2U}}), Error);
  EXPECT_THROW(CasterMesh({.positions = std::span(corners).first(6), .indices = std::array{0U, 1U, 2U}}), Error);
  EXPECT_THROW(CasterMesh({.positions = std::span(corners).first(6), .indices = std::array{0U, 1U}}), Error);
  EXPECT_THROW(casters.setInstance(0, 9, 0, {}), Error);
  EXPECT_THROW(casters.setInstance(0, 0, 0, {{NAN, 0, 0, 0}}), Error);
  EXPECT_THROW(casters.removeMesh(0), Error);
  EXPECT_THROW(casters.setTexture(0, 2, 2, std::array<std::uint8_t, 3>{}), Error);
  EXPECT_THROW(casters.setSurface(0, {.coverage = CasterSurface::Coverage::mask, .alpha = {.texture = 4}}), Error);
  EXPECT_TRUE(sameVisibility(rig.trace(casters, view, lights), before));
}

}  // namespace
}  // namespace tessera::test
