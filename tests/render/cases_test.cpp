// Exported files that once came out wrong, with the right values. They are not part of the project.
#include <tessera/gltf.hpp>

#include "render/scenes.hpp"

namespace tessera::test {
namespace {

class Cases : public testing::Test {
 protected:
  explicit Cases(const char* kind) : folder(std::filesystem::path(TESSERA_SOURCE_DIR "/../shared/cases") / kind) {}

  void SetUp() override {
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "../shared/cases is absent";
  }

  [[nodiscard]] HdrImage pictureOf(const std::string& name, RenderSettings settings = {}) const {
    settings.width = 320;
    settings.height = 180;
    const Model model(folder / name);
    return radiance(model.scene(), model.cameras().front().camera, settings);
  }

  const std::filesystem::path folder;
};

struct ShadowCases : Cases {
  ShadowCases() : Cases("shadows") {}
};

struct PictureCases : Cases {
  PictureCases() : Cases("pictures") {}
};

double redIn(const HdrImage& image, std::uint32_t left, std::uint32_t top, std::uint32_t side) {
  double sum = 0.0;
  for (std::uint32_t i = 0; i < side * side; ++i) sum += colourAt(image, left + i % side, top + i / side).r;
  return sum;
}

TEST_F(ShadowCases, WhatIsHiddenIsBlack) {
  using Pixels = std::vector<glm::uvec2>;
  for (const auto& [name, pixels] : {std::pair("many_rooms.glb", Pixels{{272, 77}, {47, 102}, {22, 77}}),
                                     {"far_lamp.glb", {{160, 90}}},
                                     {"ground_ortho_1km.glb", {{199, 127}}},
                                     {"blend_shadow.glb", {{160, 135}}}}) {
    const HdrImage image = pictureOf(name);
    EXPECT_GT(litPixels(image), 10000U) << name;
    for (const glm::uvec2& pixel : pixels) EXPECT_EQ(colourAt(image, pixel.x, pixel.y), glm::vec3(0.0F)) << name;
  }
  EXPECT_EQ(litPixels(pictureOf("sealed_planes.glb")), 0U);
}

TEST_F(ShadowCases, ABlendedRoofPassesATenth) {
  EXPECT_NEAR(colourAt(pictureOf("blend_shadow.glb"), 250, 135).g, 1.8F, 0.05F);
}

TEST_F(ShadowCases, RedLampsNextDoorLeaveARoomWhite) {
  const HdrImage image = pictureOf("sealed_room_17_lights.glb");
  EXPECT_GT(litPixels(image), 10000U);
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) ASSERT_LE(image.rgba[i], 1.1F * image.rgba[i + 1]) << i / 4;
}

TEST_F(ShadowCases, AnOfficesPixelsSeeAsManyLampsInAnyBuilding) {
  for (const char* name : {"office128.glb", "office2000.glb"}) {
    EXPECT_GT(litPixels(pictureOf(name)), 50000U);
    sharedRenderer().finish();
    EXPECT_NEAR(sharedRenderer().statistics().lightsPerPixel, 23.0, 2.0) << name;
  }
}

TEST_F(PictureCases, LeavesKeepTheirCoverageAndHaveNoFringe) {
  const HdrImage image = pictureOf("foliage.glb");
  for (std::uint32_t card = 0; card < 4; ++card)
    EXPECT_NEAR(redIn(image, 8 + 80 * card, 58, 64) / 4096, 0.31, 0.06) << card;
  EXPECT_TRUE(closeTo(colourAt(pictureOf("fringe.glb", {.shadows = false}), 280, 90), glm::dvec3(1.0)));
}

TEST_F(PictureCases, TransparentThingsAreInOrder) {
  const HdrImage cards = pictureOf("order_in_mesh.glb", {.shadows = false});
  EXPECT_TRUE(closeTo(colourAt(cards, 88, 90), {1, 0, 0}));
  EXPECT_TRUE(closeTo(colourAt(cards, 232, 90), {0.8, 0, 0.16}));
  const HdrImage panes = pictureOf("crossing.gltf");
  EXPECT_GT(colourAt(panes, 145, 90).r, colourAt(panes, 145, 90).b);
  EXPECT_GT(colourAt(panes, 175, 90).b, colourAt(panes, 175, 90).r);
  const glm::vec3 ball = colourAt(pictureOf("nested_solid.glb"), 160, 90);
  EXPECT_GT(ball.r, 3 * std::max(ball.g, ball.b));
}

TEST_F(PictureCases, EqualBallsAreAboutEquallyBright) {
  const HdrImage image = pictureOf("sparkle.glb");
  for (std::uint32_t cell = 0; cell < 144; ++cell) {
    const double red = redIn(image, cell % 16 * 20, cell / 16 * 20, 20);
    EXPECT_TRUE(red > 1.1 && red < 4.5) << red << " in cell " << cell;
  }
}

TEST_F(PictureCases, NoDepthLiesInFrontOfThePortrait) {
  const HdrImage image = pictureOf("portrait.glb", {.show = Show::depth});
  EXPECT_GT(litPixels(image), 1000U);
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) ASSERT_TRUE(image.rgba[i] == 0.0F || image.rgba[i] > 7.14F);
}

}  // namespace
}  // namespace tessera::test
