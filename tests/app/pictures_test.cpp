// Whole pictures of the project's own scenes, with default settings, against ones that were looked at.
// After an intended change, set TESSERA_UPDATE_REFERENCES, and look at the new ones.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <tessera/image_file.hpp>

#include "app/workspace.hpp"

namespace tessera::test {
namespace {

struct Picture {
  const char* name;
  const char* scene;  // the arguments of make_scene.py; none for the built-in city
  const char* options = "";
};

class Pictures : public testing::TestWithParam<Picture>, protected Workspace {};

TEST_P(Pictures, AreLikeTheirReferences) {
  const auto& [name, scene, options] = GetParam();
  const std::filesystem::path source = TESSERA_SOURCE_DIR;
  const bool generated = *scene != '\0';
  if (generated) {
    ASSERT_EQ(wait(start(std::string(scene) + " -o scene.glb", source / "bench/make_scene.py")).status, 0);
  }
  const Outcome outcome =
      run(std::string("render --size 192x108 -o out.png ") + options + (generated ? " scene.glb" : ""));
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const Image actual = readImage(path("out.png"));
  const std::filesystem::path reference = source / "tests/app/references" / (std::string(name) + ".png");
  if (std::getenv("TESSERA_UPDATE_REFERENCES") != nullptr) writePng(reference, actual);
  const Image expected = readImage(reference);
  ASSERT_EQ(actual.rgba.size(), expected.rgba.size());

  double sum = 0.0;
  double farOff = 0.0;
  for (std::size_t i = 0; i < actual.rgba.size(); i += 4) {
    const auto gap = [&](std::size_t channel) {
      return std::abs(actual.rgba[i + channel] - expected.rgba[i + channel]);
    };
    const int most = std::max({gap(0), gap(1), gap(2)});
    sum += most;
    farOff += most > 24 ? 1 : 0;
  }
  // Drivers differ in how they filter textures, and where they put an edge's samples.
  const double pixels = actual.width * actual.height;
  std::printf("%s is off by %.2f codes on average, and %.2f%% of its pixels by much\n", name, sum / pixels,
              100 * farOff / pixels);
  EXPECT_LT(sum / pixels, 1.5);
  EXPECT_LT(farOff / pixels, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Own, Pictures,
                         testing::Values(Picture{"city", ""}, Picture{"glass", "much-glass --lights 256"},
                                         Picture{"office", "office --lights 32"},
                                         Picture{"studio", "small", "--environment studio"}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace tessera::test
