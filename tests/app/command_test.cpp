#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <nlohmann/json.hpp>
#include <tessera/image_file.hpp>
#include <thread>

#include "app/workspace.hpp"

namespace tessera::test {
namespace {

using nlohmann::json;

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

class Command : public ::testing::Test, protected Workspace {
 protected:
  Command() { writeCube("cube.gltf"); }

  /// Returns what it printed.
  std::string succeed(const std::string& arguments) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments;
    EXPECT_EQ(outcome.errors, "") << arguments;
    return outcome.output;
  }

  /// Expects one line that mentions the cause, and no new file.
  void expectFailure(const std::string& arguments, int status, const std::string& cause) {
    SCOPED_TRACE(arguments);
    const std::set<std::string> before = files();
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.output, "");
    EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
    EXPECT_TRUE(contains(outcome.errors, cause)) << outcome.errors;
    EXPECT_EQ(files(), before);
  }

  /// Starts a command, and sends it a signal once a file exists.
  Outcome stopAfter(const std::string& arguments, const std::string& file, int signal) {
    const pid_t process = start(arguments);
    for (int i = 0; i < 12000 && !std::filesystem::exists(path(file)); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    kill(process, signal);
    return wait(process);
  }
};

const std::string tiny = " --size 48x32 --msaa 1 ";

TEST_F(Command, PrintsItsVersionAndHelp) {
  EXPECT_TRUE(succeed("--version").starts_with("tessera "));
  EXPECT_TRUE(contains(succeed("render --help"), "--add-lights"));
}

TEST_F(Command, AWrongCommandLineHasStatus2AndNamesTheFault) {
  expectFailure("", 2, "render, view, bench or info");
  expectFailure("paint", 2, "paint");
  expectFailure("render cube.gltf", 2, "--output");
  expectFailure("render cube.gltf -o out.jpg", 2, "out.jpg");
  expectFailure("render '' -o out.png", 2, "empty");
  expectFailure("render -o out.png --animation 0", 2, "--animation");
  for (const std::string option : {"--size 0x10",
                                   "--size 10x",
                                   "--size 10x10x10",
                                   "--size 99999999999x1",
                                   "--msaa 3",
                                   "--eye 1,2",
                                   "--eye 1,2,nan",
                                   "--fov -60",
                                   "--fov 180",
                                   "--add-lights -1",
                                   "--add-lights 1.5",
                                   "--light-cutoff 0",
                                   "--exposure dim",
                                   "--time inf",
                                   "--fps 0",
                                   "--frames 3:1",
                                   "--frames 0:1",
                                   "--show depths",
                                   "--environment a.png",
                                   "--material clay",
                                   "--nonsense 1",
                                   "--eye 1,2,3 --target 1,2,3",
                                   "--eye 1,2,3 --camera 0",
                                   "--time 1 --frames 0:0"}) {
    expectFailure("render cube.gltf -o out.png " + option, 2, option.substr(0, option.find(' ')));
  }
}

TEST_F(Command, BadInputHasStatus1AndLeavesTheOutputAsItWas) {
  write("out.png", "precious");
  write("cut.gltf", read("cube.gltf").substr(0, 200));
  expectFailure("render missing.glb -o out.png", 1, "missing.glb");
  expectFailure("render cut.gltf -o out.png", 1, "cut.gltf");
  expectFailure("info cut.gltf --json", 1, "cut.gltf");
  expectFailure("render cube.gltf -o out.png --camera top", 1, "no camera 'top'");
  expectFailure("render cube.gltf -o out.png --animation 1", 1, "'slide'");
  expectFailure("render cube.gltf -o out.png --scene other", 1, "other");
  expectFailure("render cube.gltf -o out.png --material stone=a.hlsl", 1, "'clay'");
  expectFailure("render cube.gltf -o out.png --material clay=a.hlsl", 1, "a.hlsl");
  expectFailure("render cube.gltf -o out.png --environment sky.hdr", 1, "sky.hdr");
  expectFailure("render cube.gltf -o out.png --adapter abacus", 1, "abacus");
  EXPECT_EQ(read("out.png"), "precious");
}

TEST_F(Command, OutputsAreCheckedBeforeTheSceneIsRead) {
  std::filesystem::create_directory(path("folder.png"));
  expectFailure("render missing.glb -o nowhere/out.png", 1, "nowhere/out.png");
  expectFailure("render missing.glb -o folder.png", 1, "folder.png");
  expectFailure("render missing.glb -o out.png --stats nowhere/s.json", 1, "nowhere/s.json");
  expectFailure("render cube.gltf -o out.png --stats ./cube.gltf", 2, "cube.gltf");
  expectFailure("render cube.gltf -o sky.exr --environment sky.exr", 2, "sky.exr");
}

TEST_F(Command, NeitherTheScenesOwnFilesNorAPictureOfAFailedRunAreReplaced) {
  write("data.png", std::string(36, '\0'));
  write("uses.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 36, "uri": "data.png"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}]})");
  for (const char* arguments : {"uses.gltf", "cube.gltf --stats /dev/full"}) {
    EXPECT_NE(run("render --size 8x8 --environment none -o data.png " + std::string(arguments)).status, 0);
    EXPECT_EQ(read("data.png"), std::string(36, '\0')) << arguments;
  }
}

TEST_F(Command, AReadOnlyFolderIsNamed) {
  std::filesystem::create_directory(path("locked"));
  std::filesystem::permissions(path("locked"), std::filesystem::perms::owner_read | std::filesystem::perms::owner_exec);
  const std::string arguments = "render cube.gltf -o locked/out.png";
  const Outcome outcome =
      geteuid() != 0 ? run(arguments)
                     : wait(start("--bounding-set=-dac_override '" TESSERA_COMMAND "' " + arguments, "setpriv"));
  if (outcome.errors.starts_with("setpriv")) GTEST_SKIP() << "root may write anywhere: " << outcome.errors;
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.errors, "tessera: locked/out.png: no permission to write in locked\n");
}

TEST_F(Command, WhatTheRendererRefusesNamesTheScene) {
  for (const std::string command : {"bench", "render -o out.png", "render -o out.exr --exposure 3"}) {
    expectFailure(command + " cube.gltf --add-lights 100000 --lighting brute", 1, "cube.gltf: brute lighting");
  }
}

TEST_F(Command, TooLittleAddressSpaceGivesOneLine) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan reserves terabytes";
#endif
  write("huge.gltf", R"({"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_mesh_gpu_instancing"],
      "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"},
                    {"componentType": 5126, "count": 16000000, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}]})");
  const Outcome outcome = wait(
      start("-c 'ulimit -v 600000; exec timeout 60 \"$0\" render huge.gltf -o out.png' '" TESSERA_COMMAND "'", "sh"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors, "huge.gltf: ") && contains(outcome.errors, "memory")) << outcome.errors;
  EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
  EXPECT_FALSE(files().contains("out.png"));
}

TEST_F(Command, AFolderIsNotAFinishedFrame) {
  std::filesystem::create_directory(path("f1.png"));
  const Outcome outcome = run("render cube.gltf --frames 0:1 --skip-existing -o f#.png" + tiny);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors, "f1.png")) << outcome.errors;
}

TEST_F(Command, LightsThatAreAddedToAVastSceneStayFinite) {
  for (const double halfWidth : {1e19, 1e38}) {
    writeCube("vast.gltf", halfWidth);
    EXPECT_TRUE(contains(run("render vast.gltf --add-lights 10 -o out.png" + tiny).output, "Wrote"));
  }
}

TEST_F(Command, ViewRunsTheViewerBesideItOrSaysThatThereIsNone) {
  std::filesystem::copy_file(TESSERA_COMMAND, path("tessera"));
  const Outcome absent = wait(start("view", "./tessera"));
  EXPECT_EQ(absent.status, 1);
  EXPECT_TRUE(contains(absent.errors, "tessera-view")) << absent.errors;

  write("tessera-view", "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
  std::filesystem::permissions(path("tessera-view"), std::filesystem::perms::owner_all);
  EXPECT_EQ(wait(start("view 'a b.glb' --msaa 2", "./tessera")).output, "[a b.glb][--msaa][2]");
}

TEST_F(Command, InfoSaysWhatAFileHolds) {
  const json info = json::parse(succeed("info cube.gltf --json"));
  EXPECT_EQ(info.at("objects"), 1);
  EXPECT_EQ(info.at("triangles"), 12);
  EXPECT_EQ(info.at("lights"), 0);
  EXPECT_EQ(info.at("bounds").dump(), R"({"max":[1.0,1.0,1.0],"min":[-1.0,-1.0,-1.0]})");
  EXPECT_EQ(info.at("animations").dump(), R"([{"name":"slide","seconds":1.0}])");
  EXPECT_FALSE(json::parse(succeed("info --json")).at("adapters").empty());
}

TEST_F(Command, NamesFromAFileStayText) {
  writeCube("names.gltf", 1.0, R"(,{"name": "\u001b[2J\n\u009b\"é\\", "camera": 0})",
            R"(, "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])");
  const std::string escaped = R"(\x1b[2J\n\x9b"é\)";
  EXPECT_TRUE(contains(succeed("info names.gltf"), escaped));
  EXPECT_EQ(json::parse(succeed("info names.gltf --json")).at("cameras").at(0).at("name"), "\x1b[2J\n\u009b\"é\\");
  expectFailure("render names.gltf -o out.png --camera none", 1, escaped);
  expectFailure("info 'caf\xe9 one\x07.glb'", 1, R"(caf\xe9 one\x07.glb)");
  expectFailure("render -o out.png --show 'l\xff\x1b\xe2'", 2, R"('l\xff\x1b\xe2')");
}

TEST_F(Command, RenderWritesThePictureTheReportAndTheStatistics) {
  const std::string report =
      succeed("render cube.gltf -o OUT.PNG --stats s.json --add-lights 40 --eye -4,1.8,-0.3 --target 0,-.5,0" + tiny);
  const Image image = readImage(path("OUT.PNG"));
  EXPECT_EQ(image.width, 48U);
  EXPECT_EQ(image.height, 32U);

  const json statistics = json::parse(read("s.json"));
  for (const char* key : {"objects", "objects_in_frustum", "objects_drawn"}) EXPECT_EQ(statistics.at(key), 1) << key;
  EXPECT_EQ(statistics.at("lights"), 40);
  EXPECT_GT(statistics.at("triangles_drawn"), 0);
  EXPECT_GT(statistics.at("lights_per_pixel"), 1.0);
  EXPECT_GT(statistics.at("gpu_ms").at("total"), 0.0);
  EXPECT_GT(statistics.at("cpu_ms"), 0.0);
  EXPECT_TRUE(contains(report, statistics.at("adapter"))) << report;

  const std::size_t printed = report.find("EV100 ") + 6;
  succeed("render cube.gltf -o again.png --add-lights 40 --eye -4,1.8,-0.3 --target 0,-.5,0" + tiny + "--exposure " +
          report.substr(printed, report.find('\n', printed) - printed));
  EXPECT_EQ(read("again.png"), read("OUT.PNG")) << "the printed exposure must give the same picture";
}

TEST_F(Command, DepthInAnExrIsTheDistanceFromTheGivenEye) {
  succeed("render cube.gltf -o depth.exr --show depth --eye -9,0,0 --target 0,0,0 --time 0.5" + tiny);
  EXPECT_NEAR(readHdrImage(path("depth.exr")).rgba.at(std::size_t{4} * (16 * 48 + 24)), 8.5F, 1e-3F);
}

TEST_F(Command, BenchPrintsOneObjectWithEveryKey) {
  const json result = json::parse(succeed("bench cube.gltf --json --count 7 --add-lights 40 --orbit 20" + tiny));
  EXPECT_EQ(result.at("frames"), 7);
  EXPECT_TRUE(result.at("adapter").is_string());
  EXPECT_GT(result.at("gpu_ms").at("total"), 0.0);
  for (const char* key :
       {"objects", "objects_in_frustum", "objects_drawn", "triangles_drawn", "lights", "lights_per_pixel", "cpu_ms",
        "frame_ms", "load_ms", "peak_rss_mb", "gpu_memory_mb", "worst_frame_ratio"}) {
    EXPECT_GT(result.at(key), 0) << key;
  }
}

TEST_F(Command, AFileWithNoCameraOrLightsIsFramedAndLitAtAnyScale) {
  for (const std::string lights : {"", "--add-lights 100"}) {
    for (const double halfWidth : {0.001, 5000.0}) {
      SCOPED_TRACE(lights + " at " + std::to_string(halfWidth));
      writeCube("scaled.gltf", halfWidth);
      succeed(("render scaled.gltf -o out.png --background transparent" + tiny).append(lights));
      const Image image = readImage(path("out.png"));
      int covered = 0;
      int green = 0;
      for (std::size_t pixel = 0; pixel < image.rgba.size() / 4; ++pixel) {
        if (image.rgba[4 * pixel + 3] == 0) continue;
        const std::size_t row = pixel / image.width;
        EXPECT_TRUE(row != 0 && row != image.height - 1) << "the cube is cut off";
        ++covered;
        green += image.rgba[4 * pixel + 1];
      }
      ASSERT_GT(covered, 48 * 32 / 8);
      EXPECT_GT(green / covered, 50);
      EXPECT_LT(green / covered, 230);
    }
  }
}

TEST_F(Command, ManyLightsWithNoRangeGetOneLineThatNamesTheCutoffIfPixelsSeeThem) {
  const auto writeLit = [&](const std::string& position) {
    std::string nodes;
    for (int i = 0; i < 400; ++i)
      nodes += R"(,{"translation": )" + position + R"(, "extensions": {"KHR_lights_punctual": {"light": 0}}})";
    writeCube("lit.gltf", 1.0, nodes, R"(, "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}})");
  };
  writeLit("[3, 3, 3]");
  const Outcome outcome = run("render lit.gltf -o out.png" + tiny);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1);
  EXPECT_TRUE(contains(outcome.errors, "400 lights") && contains(outcome.errors, "--light-cutoff")) << outcome.errors;
  succeed("render lit.gltf -o out.png --light-cutoff 0.01" + tiny);
  writeLit("[0.1, 0.1, 0.1]");
  succeed("render lit.gltf -o out.png --environment studio" + tiny);
}

TEST_F(Command, ARefusalNamesTheOptionThatLiftsIt) {
  expectFailure("render cube.gltf -o out.png --lighting brute --add-lights 100000", 1, "--watchdog off");
  succeed("render cube.gltf -o out.png --watchdog off" + tiny);
  write("outside.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "../data.bin", "byteLength": 36}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  expectFailure("render outside.gltf -o out.png", 1, "--asset-root DIR");
}

TEST_F(Command, ExposureSuitsAShotThatStartsEmpty) {
  // The cube moves into the view of this narrow camera, under a sun of 1,000 lux.
  writeCube("late.gltf", 1.0,
            R"(,{"camera": 0, "translation": [1.8, 0, 9]},{"extensions": {"KHR_lights_punctual": {"light": 0}}})",
            R"(, "cameras": [{"type": "perspective", "perspective": {"yfov": 0.05, "znear": 1, "aspectRatio": 2}}],
               "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 1000}]}})");
  succeed("render late.gltf --size 16 --time 1 -o late.png");
  const Image image = readImage(path("late.png"));
  EXPECT_EQ(image.height, 8U);
  EXPECT_TRUE(image.rgba[0] > 60 && image.rgba[0] < 240) << int{image.rgba[0]};

  const Outcome early = run("render late.gltf --size 16 -o early.png");
  EXPECT_EQ(early.status, 0);
  EXPECT_TRUE(contains(early.errors, "black: nothing is in the camera's view")) << early.errors;
  EXPECT_TRUE(
      contains(run("render cube.gltf --environment none -o dark.png" + tiny).errors, "black: the scene has no lights"));
}

TEST_F(Command, AMaterialShaderChangesThePicture) {
  const std::string render = "render cube.gltf --add-lights 40 --exposure 0" + tiny;
  succeed(render + "-o plain.png");
  succeed(render + "-o toon.png --material 'clay=" TESSERA_SOURCE_DIR "/examples/materials/toon.hlsl'");
  EXPECT_NE(read("toon.png"), read("plain.png"));
}

TEST_F(Command, AnySplitOfARangeGivesTheSameFiles) {
  const std::string render = "render cube.gltf --add-lights 40 --fps 8" + tiny;
  succeed(render + "-o 'whole##.png' --frames 0:4");
  succeed(render + "-o 'part##.png' --frames 3:4");
  succeed(render + "-o still.png --time 0.25");
  EXPECT_EQ(read("part03.png"), read("whole03.png"));
  EXPECT_EQ(read("part04.png"), read("whole04.png"));
  EXPECT_EQ(read("still.png"), read("whole02.png"));
  EXPECT_NE(read("whole03.png"), read("whole04.png"));
  EXPECT_FALSE(files().contains("part02.png"));
}

TEST_F(Command, AnInterruptLeavesOnlyWholeFrames) {
  const Outcome outcome = stopAfter("render cube.gltf -o 'f#.png' --frames 0:99999" + tiny, "f3.png", SIGINT);
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_TRUE(contains(outcome.errors, "--skip-existing")) << outcome.errors;
  const std::size_t frames = files().size() - 2;
  ASSERT_GE(frames, 4U);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    EXPECT_EQ(readImage(path("f" + std::to_string(frame) + ".png")).width, 48U);
  }
}

TEST_F(Command, SkipExistingResumesAfterAKill) {
  const std::string render = "render cube.gltf -o 'f#.png' --skip-existing" + tiny + "--frames 0:";
  EXPECT_EQ(stopAfter(render + "99999", "f2.png", SIGKILL).status, 128 + SIGKILL);
  write("f1.png", "kept");
  const std::size_t last = files().size() + 8;
  succeed(render + std::to_string(last));
  EXPECT_EQ(read("f1.png"), "kept");
  for (std::size_t frame = 2; frame <= last; ++frame) {
    EXPECT_EQ(readImage(path("f" + std::to_string(frame) + ".png")).width, 48U);
  }
  EXPECT_TRUE(contains(succeed(render + "2"), "Nothing to render"));
}

TEST_F(Command, ALostDeviceEndsARangeWithWholeFramesAndItResumes) {
  namespace fs = std::filesystem;
  if (!fs::exists(fs::path(TESSERA_COMMAND).parent_path() / "../lib/tessera/libtessera_cpu_driver.so")) {
    GTEST_SKIP() << "there is no CPU driver";
  }
  // With no driver of the system's in sight, the command takes the one beside it.
  for (const char* folder : {"../bin", "../lib/tessera"}) fs::create_directories(path(folder));
  fs::copy_file(TESSERA_COMMAND, path("../bin/tessera"));
  fs::copy_file(TESSERA_FAILING_DRIVER, path("../lib/tessera/libtessera_cpu_driver.so"));
  const auto render = [&](const std::string& program, const std::string& name) {
    return wait(start("-s KILL 200 env VK_DRIVER_FILES=/dev/null " + program + " render cube.gltf --add-lights 9" +
                          tiny + "--frames 0:19 --skip-existing -o '" + name + "#.png'",
                      "timeout"));
  };
  const std::string sound = "'" TESSERA_COMMAND "'";
  ASSERT_EQ(render(sound, "whole").status, 0);

  for (const std::string fault : {"submit", "wait", "memory"}) {
    SCOPED_TRACE(fault);
    const Outcome outcome = render("TESSERA_TEST_FAULT=" + fault + " ../bin/tessera", fault);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
    EXPECT_TRUE(contains(outcome.errors, fault == "memory" ? "out of memory" : "the device was lost"))
        << outcome.errors;
    EXPECT_TRUE(files().contains(fault + "2.png") && !files().contains(fault + "19.png"));

    EXPECT_EQ(render(sound, fault).status, 0);
    for (int frame = 0; frame < 20; ++frame) {
      const std::string ending = std::to_string(frame) + ".png";
      EXPECT_EQ(read(fault + ending), read("whole" + ending)) << frame;
    }
  }
  EXPECT_EQ(files().size(), 2U + 4U * 20U);
}

TEST_F(Command, TheBuiltInCityIsTheSameWithAndWithoutCulling) {
  succeed("render -o culled.png --time 1" + tiny);
  succeed("render -o plain.png --time 1 --lighting brute --occlusion off" + tiny);
  EXPECT_EQ(read("culled.png"), read("plain.png"));
  const Image image = readImage(path("culled.png"));
  EXPECT_GT(std::set(image.rgba.begin(), image.rgba.end()).size(), 100U);
}

}  // namespace
}  // namespace tessera::test
