// Exported files that once came out wrong, with the right values. They are not part of the project.
#include <tessera/gltf.hpp>

#include "render/scenes.hpp"

namespace tessera::test {
namespace {

class ShadowCases : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "../shared/cases is absent";
  }

  [[nodiscard]] HdrImage pictureOf(const std::string& name) const {
    const Model model(folder / name);
    return radiance(model.scene(), model.cameras().front().camera, {.width = 320, .height = 180});
  }

  const std::filesystem::path folder = TESSERA_SOURCE_DIR "/../shared/cases/shadows";
};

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

}  // namespace
}  // namespace tessera::test
