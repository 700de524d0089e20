// Each fault gets one line that names the file, the element and the cause.
#include <sys/stat.h>

#include <cmath>

#include "files/builder.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

/// A little of everything.
Gltf soundFile() {
  Gltf file;
  file.trianglePositions();
  file.indices({0, 1, 2});
  file.floats("SCALAR", {0, 1, 2});
  file.floats("VEC3", {0, 0, 0, NAN, 0, 0, 0, 0, 0});
  file.floats("SCALAR", {0, 2, 1});
  file.indices({0, 1, 3});
  file.floats("VEC4", std::vector<float>(12, 1.0F));
  file.texture(0);
  file.add("materials", R"("emissiveTexture":{"index":0})");
  file.mesh(0, R"("JOINTS_0":6,"WEIGHTS_0":6)", R"("indices":1,"material":0,"mode":4)");
  file.add("skins", R"("joints":[1,2])");
  file.add("cameras", R"("type":"perspective","perspective":{"yfov":1,"znear":1})");
  file.add("nodes", R"("mesh":0,"skin":0,"children":[1],"translation":[7,7,7])");
  file.add("nodes", R"("camera":0,"children":[2])");
  file.add("nodes", R"("children":[],"extensions":{"KHR_lights_punctual":{"light":0}})");
  file.add("animations",
           R"("channels":[{"sampler":0,"target":{"node":1,"path":"scale"}}],"samplers":[{"input":2,"output":0}])");
  file.set(R"("extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":5}]}})");
  return file;
}

struct Fault {
  std::string sound;
  std::string broken;
  std::string message;
};

TEST(BadFiles, EachFaultIsNamedWithItsFileAndElement) {
  const std::vector<Fault> faults{
      {R"("2.0")", R"("1.0")", R"(asset.version: glTF "1.0" is not supported)"},
      {R"("asset")", R"("other")", "not a glTF file"},
      {R"("mesh":0)", R"("mesh":1)", "nodes[0].mesh: 1 is out of range: there are 1 meshes"},
      {R"("mesh":0)", R"("mesh":-1)", "nodes[0].mesh: -1 is negative"},
      {R"("mesh":0)", R"("mesh":"0")", "nodes[0].mesh: is not a number"},
      {R"("children":[])", R"("children":[0])", "nodes[0]: is its own ancestor"},
      {R"("children":[])", R"("children":[1])", "nodes[2].children[0]: node 1 is already a child of node 0"},
      {"[7,7,7]", "[7,7]", "nodes[0].translation: has 2 numbers, not 3"},
      {"[7,7,7]", "[7,1e39,7]", "nodes[0].translation[1]: 1e+39 is not finite"},
      {"[7,7,7]", "[7,1e999,7]", "nodes[0].translation[1]: malformed JSON, or a number that is not finite"},
      {"[7,7,7]", "[7,7,NaN]", "nodes[0].translation[2]: malformed JSON, or a number that is not finite"},
      {"[7,7,7]", std::string(999, '[') + std::string(999, ']'), "the JSON is nested more than 256 levels"},
      {R"("POSITION":0)", R"("POSITION":3)", "accessors[3]: element 1 is not finite"},
      {R"("POSITION":0)", R"("POSITION":2)", "accessors[2]: has 1 components where 3 are needed"},
      {R"("indices":1)", R"("indices":5)", "accessors[5]: the index 3 is out of range"},
      {R"("indices":1)", R"("indices":2)", "accessors[2]: holds floats where indices are needed"},
      {R"("mode":4)", R"("mode":7)", "meshes[0].primitives[0].mode: 7 is not a primitive mode"},
      {R"("VEC4","count":3)", R"("VEC4","count":2)",
       "meshes[0].primitives[0].attributes.JOINTS_0: has 2 elements for 3"},
      {R"("count":3)", R"("count":4)", "accessors[0]: ends at byte 48 of a buffer view of 36"},
      {R"("count":3)", R"("count":1537228672809129302)", "accessors[0].count: 1.5372286728091292e+18 is too large"},
      {R"("count":3)", R"("count":1000000000000)", "accessors[0].count: 1000000000000 is more than the limit"},
      {R"(,"count":3)", "", "accessors[0].count: is missing"},
      {R"("byteOffset":0)", R"("byteOffset":4294967296)", "bufferViews[0]: ends at byte 4294967332 of a buffer"},
      {R"("byteOffset":0)", R"("byteStride":4)", "bufferViews[0].byteStride: 4 does not suit elements of 12"},
      {R"([{"byteLength":)", R"([{"byteLength":1000000000)", "buffers[0]: its data is cut short"},
      {"base64,", "base64,!", "buffers[0].uri: the embedded data is not valid base64"},
      {R"("bufferView":7)", R"("bufferView":0)", "images[0]: not a PNG, JPEG or WebP image"},
      {R"("bufferView":7)", R"("uri":"\u001b[2J\n\u009b\u202e")", R"(images[0].uri: "\x1b[2J\n\x9b\u202e": )"},
      {R"("source":0)", R"("extensions":{"KHR_texture_basisu":{"source":0}})",
       R"(textures[0]: has no image but that of "KHR_texture_basisu")"},
      {R"("yfov":1)", R"("yfov":0)", "cameras[0]: the camera's field of view"},
      {R"("znear":1)", R"("znear":1,"zfar":1)", "cameras[0]: the camera's far distance"},
      {R"("intensity":5)", R"("intensity":-5)", "extensions.KHR_lights_punctual.lights[0].intensity: -5 is negative"},
      {R"("intensity":5)", R"("spot":{"outerConeAngle":45})",
       "extensions.KHR_lights_punctual.lights[0].spot.outerConeAngle: 45 radians"},
      {R"("joints":[1,2])", R"("joints":[1])", "nodes[0].skin: has 1 joints, but the mesh uses joint 1"},
      {R"("input":2)", R"("input":4)", "animations[0].samplers[0].input: the times of its keys are not in order"},
      {R"("output":0)", R"("output":2)",
       "animations[0].samplers[0].output: its 3 numbers do not suit 3 keys of scale"}};
  Gltf file = soundFile();
  EXPECT_EQ(file.load().scene().objects().size(), 1U);
  const Folder folder;
  for (const Fault& fault : faults) {
    std::string text = file.json(dataUri(file.binary()));
    text.replace(text.find(fault.sound), fault.sound.size(), fault.broken);
    EXPECT_TRUE(failsWith("bad.gltf: " + fault.message, [&] { Model(folder.write("bad.gltf", text)); }));
  }
}

TEST(BadFiles, TruncationAnywhereIsRefused) {
  const Gltf file = soundFile();
  const Folder folder;
  for (const std::string& whole : {file.glb(), file.json(dataUri(file.binary()))}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      ASSERT_TRUE(failsWith("cut: ", [&] { Model(folder.write("cut", whole.substr(0, size))); })) << size;
      fs::remove(folder / "cut");
    }
  }
  folder.write("short.bin", file.binary().substr(1));
  EXPECT_TRUE(failsWith(R"("short.bin" is cut short)", [&] { Model(folder.write("a.gltf", file.json("short.bin"))); }));
}

TEST(BadFiles, WhatIsNotAGltfFileIsCalledWhatItIs) {
  const Folder folder;
  EXPECT_TRUE(failsWith("absent.glb: ", [&] { Model(folder / "absent.glb"); }));
  EXPECT_TRUE(failsWith("is a folder", [&] { Model(folder / ""); }));
  EXPECT_TRUE(failsWith("is empty", [&] { Model(folder.write("a", "")); }));
  EXPECT_TRUE(failsWith("UTF-16", [&] { Model(folder.write("a", "\xFF\xFE{")); }));
  EXPECT_TRUE(failsWith("not a glTF file", [&] { Model(folder.write("a", "solid cube")); }));
}

TEST(BadFiles, UrisStayInTheScenesFolderUnlessTheAssetRootWidensIt) {
  const Gltf file = soundFile();
  const Folder folder;
  const fs::path outside = folder.write("scene-data/a.bin", file.binary());
  fs::create_directory(folder / "scene");
  std::vector<std::string> uris{"../scene-data/a.bin", "%2e%2e%2fscene-data/a.bin", R"(..\\scene-data\\a.bin)",
                                outside.generic_string()};
  fs::create_symlink(outside, folder / "scene/link.bin");
  fs::create_directory_symlink(outside.parent_path(), folder / "scene/linked");
  uris.insert(uris.end(), {"link.bin", "linked/a.bin", "absent/../link.bin"});
  for (const std::string& uri : uris) {
    const fs::path scene = folder.write("scene/a.gltf", file.json(uri));
    EXPECT_TRUE(failsWith("give an asset root", [&] { Model{scene}; })) << uri;
    EXPECT_EQ(Model(scene, {.assetRoot = folder / "scene-data/"}).scene().objects().size(), 1U) << uri;
  }
}

TEST(BadFiles, UrisNameOnlyRegularFiles) {
  const Gltf file = soundFile();
  const Folder folder;
  folder.write("data/a.bin", file.binary());
  const auto refuses = [&](const std::string& uri, std::string_view words) {
    return failsWith(words, [&] { Model(folder.write("a.gltf", file.json(uri))); });
  };
  EXPECT_TRUE(refuses("file://" + (folder / "data/a.bin").generic_string(), "is a URL"));
  EXPECT_TRUE(refuses("data/a.bin%00.png", "null character"));
  EXPECT_TRUE(refuses("data", "is a folder"));
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(refuses("pipe", "is a device or a pipe"));
}

TEST(Limits, ASmallFileCannotAskForHugeWork) {
  Gltf instanced;
  instanced.mesh(instanced.trianglePositions());
  instanced.add("accessors", R"("componentType":5120,"type":"VEC3","count":1000000)");
  for (int node = 0; node < 17; ++node) {
    instanced.add("nodes", R"("mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}})");
  }
  EXPECT_TRUE(instanced.isRefused("nodes[16]: brings the scene past the limit of 16777216 objects"));

  Gltf zeros;
  zeros.mesh(zeros.add("accessors", R"("componentType":5126,"type":"VEC3","count":3000000)"));
  zeros.add("nodes", R"("mesh":0)");
  EXPECT_TRUE(
      zeros.isRefused("accessors[0]: the file decodes to more than the limit of 1 MiB", {.maxDecodedBytes = 1 << 20}));
}

}  // namespace
}  // namespace tessera::test
