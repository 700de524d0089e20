#include <cstdlib>
#include <map>
#include <set>
#include <sstream>

#include "platform/programs.hpp"

#ifdef TESSERA_HAS_FILES
#include <tessera/image_file.hpp>
#endif

namespace tessera::test {
namespace {

// The package test names examples that were built outside the checkout.
std::string example(const std::string& name) {
  const char* elsewhere = std::getenv("TESSERA_TEST_EXAMPLES");
  return std::string(elsewhere != nullptr ? elsewhere : EXAMPLES_DIR) + '/' + name;
}

class Examples : public ProgramTest {
 protected:
  using Figures = std::map<std::string, double>;

  // Runs an example with and without culling, and expects one picture, in many colours, from both.
  void expectTheReferencePicture(const std::string& name) {
    culled = figuresOf(name, {path("culled.bmp")});
    reference = figuresOf(name, {path("reference.bmp"), "--reference"});
    const std::string picture = read("culled.bmp");
    constexpr std::size_t headerBytes = 54;
    ASSERT_EQ(picture.size(), headerBytes + 4 * 512 * 288);
    EXPECT_TRUE(picture == read("reference.bmp"));
    std::set<std::string> colours;
    for (std::size_t at = headerBytes; at < picture.size(); at += 4) colours.insert(picture.substr(at, 3));
    EXPECT_GT(colours.size(), 10000U);
  }

  Figures culled;
  Figures reference;

 private:
  [[nodiscard]] Figures figuresOf(const std::string& name, const std::vector<std::string>& arguments) const {
    const Outcome outcome = run(example(name), arguments);
    EXPECT_TRUE(outcome.succeeded) << outcome.output;
    Figures figures;
    std::istringstream lines(outcome.output);
    for (std::string label, value; std::getline(lines, label, ':') && std::getline(lines, value);) {
      figures[label] = std::strtod(value.c_str(), nullptr);
    }
    return figures;
  }
};

TEST_F(Examples, LightCullingEvaluatesFewLampsForTheSamePicture) {
  expectTheReferencePicture("light_culling");
  EXPECT_EQ(reference["lamps per pixel"], 400);
  EXPECT_GT(culled["lamps per pixel"], 1);
  EXPECT_LT(culled["lamps per pixel"], 15);
}

TEST_F(Examples, ShadowsTakeFewRaysForThePictureOfEveryRay) {
  expectTheReferencePicture("shadows");
  EXPECT_EQ(reference["lamps per pixel"], 48);
  EXPECT_LT(culled["lamps per pixel"], 8);
  EXPECT_GT(culled["beams"], 10000);
  EXPECT_LT(culled["rays"], 512 * 288);
}

TEST_F(Examples, PredicationSkipsTheDispatchesAndCopiesOfHiddenPillars) {
  expectTheReferencePicture("predication");
  EXPECT_EQ(reference["dispatches run"], 100);
  EXPECT_EQ(reference["copies run"], 100);
  EXPECT_GT(culled["dispatches run"], 20);
  EXPECT_LT(culled["dispatches run"], 60);
  EXPECT_EQ(culled["copies run"], culled["dispatches run"]);
}

TEST_F(Examples, IndirectCullingLeavesOutWhatTheWallsHide) {
  expectTheReferencePicture("indirect_culling");
  EXPECT_GT(culled["drawn"], 1000);
  EXPECT_LT(culled["drawn"], 0.7 * culled["in the frustum"]);
}

#ifdef TESSERA_HAS_FILES
TEST_F(Examples, GltfToPngFramesARedTriangle) {
  const std::vector<float> corners{-1, -1, 0, 1, -1, 0, 0, 1, 0};
  write("corners.bin", {reinterpret_cast<const char*>(corners.data()), 36});
  write("triangle.gltf", R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "doubleSided": true,
                   "extensions": {"KHR_materials_unlit": {}}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                   "min": [-1, -1, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "corners.bin", "byteLength": 36}]})");
  const Outcome outcome = run(example("gltf_to_png"), {path("triangle.gltf"), path("triangle.png")});
  ASSERT_TRUE(outcome.succeeded) << outcome.output;

  const Image image = readImage(path("triangle.png"));
  ASSERT_EQ(image.rgba.size(), 4U * 1280 * 720);
  const auto redness = [&](std::size_t x, std::size_t y) {
    return image.rgba[4 * (y * 1280 + x)] - image.rgba[4 * (y * 1280 + x) + 1];
  };
  EXPECT_GT(redness(640, 360), 150);
  EXPECT_LT(redness(0, 0), 20);
}
#endif

}  // namespace
}  // namespace tessera::test
