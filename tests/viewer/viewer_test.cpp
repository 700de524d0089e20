// `tessera view` in a real window, with real key and mouse events.
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <sstream>
#include <tessera/image_file.hpp>

#include "viewer/desktop.hpp"

namespace tessera::test {
namespace {

constexpr std::uint32_t panelWidth = 300;
constexpr const char* plain = " --msaa 1 --shadows off";

// A lamp whose name is markup to ImGui and to printf, and a camera.
constexpr const char* lampAndCamera =
    R"(,{"name": "key ##%s%n", "translation": [2, 3, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}})"
    R"(,{"name": "front ##%n", "translation": [0, 0, 9], "camera": 0})";
constexpr const char* theirDefinitions =
    R"(, "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 100, "range": 20}]}})";

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// The three numbers that follow an option.
glm::dvec3 pointAfter(const std::string& command, const std::string& option) {
  glm::dvec3 point{};
  char comma = 0;
  std::istringstream(command.substr(command.find(option) + option.size() + 1)) >> point.x >> comma >> point.y >>
      comma >> point.z;
  return point;
}

Image topLeft(const Image& image, std::uint32_t width, std::uint32_t height) {
  Image part{width, height, {}};
  for (std::uint32_t y = 0; y < height && width <= image.width && height <= image.height; ++y) {
    const auto row = image.rgba.begin() + std::ptrdiff_t{4} * y * image.width;
    part.rgba.insert(part.rgba.end(), row, row + std::ptrdiff_t{4} * width);
  }
  return part;
}

class Viewer : public testing::Test {
 protected:
  void open(const std::string& arguments, int dotsPerInch = 96) {
    desktop.emplace(dotsPerInch);
    process_ = files.start("view " + arguments + plain);
    ASSERT_TRUE(desktop->focus("gltf - Tessera")) << files.read("../errors");
  }

  Outcome finish() { return files.wait(std::exchange(process_, 0)); }

  void TearDown() override {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    finish();
  }

  /// The line that the viewer prints in answer to these events. It has then seen all before them too.
  std::string answerTo(const std::string& events) {
    const std::size_t before = files.read("../output").size();
    desktop->act(events);
    std::string line;
    EXPECT_TRUE(eventually([&] { return (line = files.read("../output").substr(before)).ends_with('\n'); })) << events;
    return line.substr(0, line.find('\n'));
  }

  std::string commandAfter(const std::string& events) { return answerTo(events + " key ctrl+c"); }

  /// Has a shell run the command, in another folder.
  static Image render(const std::string& command) {
    const Workspace elsewhere;
    const Outcome outcome = elsewhere.run(command.substr(command.find("render")));
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.errors;
    return readImage(elsewhere.path("view.png"));
  }

  /// Above the notices.
  bool windowShows(const Image& picture) {
    const Image upper = topLeft(picture, picture.width, picture.height * 2 / 3);
    return eventually([&] { return topLeft(desktop->look(), upper.width, upper.height) == upper; });
  }

  /// Whether the pixel in the middle of a picture of 160x400 comes to have this colour.
  bool middleBecomes(const std::function<bool(int red, int green, int blue)>& isRight, std::size_t y = 200) {
    return eventually([&] {
      const Image window = desktop->look();
      const std::uint8_t* pixel = &window.rgba[4 * (y * window.width + 80)];
      return isRight(pixel[0], pixel[1], pixel[2]);
    });
  }

  bool complains(const std::string& about) {
    return eventually([&] { return contains(files.read("../errors"), about); });
  }

  Workspace files;
  std::optional<Desktop> desktop;

 private:
  pid_t process_ = 0;
};

TEST_F(Viewer, WithoutADisplayPointsToRender) {
  unsetenv("DISPLAY");
  unsetenv("WAYLAND_DISPLAY");
  const Outcome outcome = files.run("view");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
  EXPECT_TRUE(contains(outcome.errors, "tessera render")) << outcome.errors;
}

TEST_F(Viewer, AFirstFileThatCannotBeReadEndsIt) {
  desktop.emplace();
  const Outcome outcome = files.run("view absent.glb --size 64x64");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors, "absent.glb")) << outcome.errors;
}

TEST_F(Viewer, MovesTogglesResizesAndCloses) {
  files.writeCube("it's a $cube.gltf", 1.0, lampAndCamera, theirDefinitions);
  ASSERT_NO_FATAL_FAILURE(open(R"("it's a \$cube.gltf" --size 160x400 --eye=-3,2,6 --target 0,0,0 --exposure 1)"));
  const glm::dvec3 start(-3.0, 2.0, 6.0);

  std::string command = commandAfter("mousemove 60 200 mousedown 1 mousemove 100 220 mouseup 1");
  const glm::dvec3 orbited = pointAfter(command, "--eye");
  EXPECT_EQ(pointAfter(command, "--target"), glm::dvec3(0.0));
  EXPECT_NEAR(glm::length(orbited), glm::length(start), 1e-3);
  EXPECT_TRUE(orbited.x < start.x && orbited.y > start.y) << "the scene follows the pointer: " << command;

  const glm::dvec3 zoomed = pointAfter(commandAfter("click 4"), "--eye");
  EXPECT_LT(glm::length(zoomed), 0.95 * glm::length(orbited));
  EXPECT_NEAR(glm::distance(glm::normalize(zoomed), glm::normalize(orbited)), 0.0, 1e-3);

  const glm::dvec3 panned = pointAfter(commandAfter("mousedown 2 mousemove 110 220 mouseup 2"), "--target");
  EXPECT_GT(glm::length(panned), 0.05);
  EXPECT_NEAR(glm::dot(panned, zoomed), 0.0, 1e-2);

  const glm::dvec3 flown = pointAfter(commandAfter("key w"), "--target") - panned;
  EXPECT_LT(glm::dot(glm::normalize(flown), glm::normalize(zoomed)), -0.99);

  const glm::dvec3 framed = glm::abs(pointAfter(commandAfter("key f"), "--target"));
  EXPECT_LT(std::max({framed.x, framed.y, framed.z}), 0.5);
  const glm::dvec3 clicked =
      glm::abs(pointAfter(commandAfter("mousemove 80 200 click --repeat 2 --delay 0 1"), "--target"));
  EXPECT_NEAR(std::max({clicked.x, clicked.y, clicked.z}), 1.0, 1e-2) << "a double click finds the cube's surface";

  // The panel: scrub, and add lights twice, so that the second lot reuses the first one's slots.
  command = commandAfter("mousemove 390 183 click 1 mousemove 370 373 click 1 mousemove 310 373 click 1");
  EXPECT_TRUE(contains(command, "--time 0.") && contains(command, "--add-lights")) << command;
  EXPECT_EQ(desktop->clipboard(), command);
  const Image picture = render(command);
  EXPECT_TRUE(windowShows(picture)) << command;
  answerTo("key ctrl+s");
  EXPECT_TRUE(readImage(files.path("it's a $cube-1.png")) == picture);

  command = commandAfter("key c key 2 mousemove 80 200 windowsize --sync WINDOW 540 300");
  EXPECT_TRUE(contains(command, "--camera 'front ##%n'") && contains(command, "--show lights")) << command;
  EXPECT_TRUE(eventually([&] { return contains(command = commandAfter("mousemove 600 700"), "--size 240x300"); }))
      << command;
  EXPECT_TRUE(windowShows(render(command))) << command;

  desktop->close();
  const Outcome outcome = finish();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");
}

TEST_F(Viewer, ReloadsWhatIsSavedAndKeepsTheLastGoodState) {
  const auto isRed = [](int red, int green, int) { return red > 2 * green + 20; };
  const auto isGreen = [](int red, int green, int) { return green > 2 * red + 20; };
  const auto isBlack = [](int red, int green, int blue) { return red + green + blue == 0; };
  files.writeCube("cube.gltf", 1.0, lampAndCamera, theirDefinitions);
  std::filesystem::create_directory(files.path("parts"));
  files.write("paint.hlsl",
              "#include \"parts/tint.hlsli\"\nvoid customSurface(inout Surface s) { s.baseColour = TINT; }");
  files.write("parts/tint.hlsli", "#define TINT float3(1, 0, 0)\n");
  ASSERT_NO_FATAL_FAILURE(open("cube.gltf --size 160x400 --material clay=paint.hlsl"));
  EXPECT_TRUE(middleBecomes(isRed));

  files.write("parts/tint.hlsli", "#define TINT float3(0, 1, 0\n");
  EXPECT_TRUE(complains("paint.hlsl:2"));
  EXPECT_TRUE(middleBecomes(isRed, 30)) << "the error is shown";
  EXPECT_TRUE(middleBecomes(isRed));
  files.write("parts/tint.hlsli", "#define TINT float3(0, 1, 0)\n");
  EXPECT_TRUE(middleBecomes(isGreen));
  EXPECT_TRUE(middleBecomes(isBlack, 30)) << "the error has gone";

  files.write("cube.gltf.bin", "cut short");
  EXPECT_TRUE(complains("cube.gltf.bin"));
  EXPECT_TRUE(middleBecomes(isGreen));
  EXPECT_TRUE(middleBecomes(isBlack, 330));
  files.writeCube("cube.gltf", 2.0, lampAndCamera, theirDefinitions);
  EXPECT_TRUE(middleBecomes(isGreen, 330)) << "the cube has grown";

  files.writeCube("other.gltf", 0.01);
  desktop->drop(files.path("other.gltf"));
  ASSERT_TRUE(desktop->focus("other.gltf"));
  const std::string command = commandAfter("");
  EXPECT_FALSE(contains(command, "--material")) << command;
  EXPECT_LT(glm::length(pointAfter(command, "--eye")), 1.0) << command;
  desktop->act("key ctrl+q");
  EXPECT_EQ(finish().status, 0);
}

TEST_F(Viewer, ThePanelGrowsOnADenseScreenAndThePictureKeepsItsPixels) {
  files.writeCube("cube.gltf", 1.0, lampAndCamera, theirDefinitions);
  ASSERT_NO_FATAL_FAILURE(open("cube.gltf --size 160x400", 192));
  EXPECT_EQ(desktop->look().width, 160 + 2 * panelWidth);
  EXPECT_TRUE(contains(commandAfter(""), "--size 160x400"));
}

}  // namespace
}  // namespace tessera::test
