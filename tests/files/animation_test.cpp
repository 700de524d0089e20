// Clips, instancing, skins and morph targets.
#include <cmath>
#include <numbers>

#include "files/builder.hpp"

namespace tessera::test {
namespace {

using std::numbers::pi;

std::string onNode(int node, std::string_view path) {
  return fill(R"("node":$,"path":"$")", node, path);
}

std::string onPointer(std::string_view pointer) {
  return fill(R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"$"}})", pointer);
}

/// A clip of one channel, with keys at 1 s and 3 s.
void addClip(Gltf& file, const std::string& target, std::string_view type, const std::vector<float>& values,
             std::string_view interpolation = "LINEAR") {
  const int times = file.floats("SCALAR", {1, 3});
  file.add("animations",
           fill(R"("channels":[{"sampler":0,"target":{$}}],"samplers":[{"input":$,"output":$,"interpolation":"$"}])",
                target, times, file.floats(type, values), interpolation));
}

Gltf triangleFile(const std::string& nodeMembers = R"("name":"")") {
  Gltf file;
  file.add("nodes", fill(R"("mesh":$,$)", file.mesh(file.trianglePositions()), nodeMembers));
  return file;
}

glm::dvec3 positionAt(Model& model, double seconds, std::size_t vertex = 0, std::uint32_t object = 0) {
  model.pose(seconds);
  return worldPosition(model, object, vertex);
}

TEST(Animation, StepAndLinearKeysAreHeldAtBothEnds) {
  for (const bool step : {false, true}) {
    Gltf file = triangleFile();
    addClip(file, onNode(0, "translation"), "VEC3", {2, 0, 0, 10, 0, 0}, step ? "STEP" : "LINEAR");
    Model model = file.load();
    EXPECT_EQ(model.animations()[0].seconds, 3.0);
    EXPECT_EQ(worldPosition(model, 0, 0).x, 2);
    EXPECT_EQ(positionAt(model, 1e300).x, 10);
    EXPECT_EQ(positionAt(model, 1.5).x, step ? 2 : 4);
    EXPECT_EQ(positionAt(model, 3).x, 10);
    EXPECT_EQ(positionAt(model, -5).x, 2);
  }
}

TEST(Animation, ACubicSplineReproducesACubic) {
  Gltf file = triangleFile();
  // x = t^3, whose slope is 3 t^2. The outer tangents must play no part.
  addClip(file, onNode(0, "translation"), "VEC3", {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0},
          "CUBICSPLINE");
  Model model = file.load();
  for (const double t : {1.0, 1.25, 2.0, 2.9, 3.0}) EXPECT_NEAR(positionAt(model, t).x, t * t * t, 1e-12);
}

TEST(Animation, RotationsTurnEvenlyAlongTheShorterArc) {
  Gltf file = triangleFile(R"("matrix":[2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,7,1])");
  addClip(file, onNode(0, "rotation"), "VEC4", {0, 0, 0, 1, 0, 0, -std::sqrt(0.75F), -0.5F});
  Model model = file.load();
  EXPECT_TRUE(isNear(positionAt(model, 1.5, 1), {2 * std::cos(pi / 6), 2 * std::sin(pi / 6), 7}));
}

TEST(Animation, AParentCarriesInstancesLightsAndCameras) {
  Gltf file;
  file.mesh(file.trianglePositions());
  file.floats("VEC3", {1, 0, 0, 0, 2, 0});
  file.accessor(bytesOf<std::int8_t>({0, 0, 0, 127, 0, 0, 127, 0}), 5120, "VEC4", 2, R"("normalized":true)");
  file.floats("VEC3", {1, 1, 1, 3, 3, 3});
  file.add("cameras", R"("type":"perspective","perspective":{"yfov":1,"znear":1})");
  file.set(R"("extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}})");
  file.add("nodes", R"("mesh":0,"camera":0,"translation":[0,0,1],"extensions":{"KHR_lights_punctual":{"light":0},
    "EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1,"ROTATION":2,"SCALE":3}}})");
  file.add("nodes", R"("children":[0])");
  addClip(file, onPointer("/nodes/1/scale"), "VEC3", {1, 1, 1, 19, 19, 19});
  Model model = file.load();
  EXPECT_TRUE(isNear(positionAt(model, 2, 1, 0), {20, 0, 10}));
  EXPECT_TRUE(isNear(positionAt(model, 2, 1, 1), {-30, 20, 10}));
  EXPECT_TRUE(isNear(model.scene().lights()[0].position, {0, 0, 10}));
  EXPECT_TRUE(isNear(model.cameras()[0].camera.position, {0, 0, 10}));
}

TEST(Animation, ClipsThatShareNoTargetPlayTogetherUntilOneIsChosen) {
  Gltf file = triangleFile();
  addClip(file, onNode(0, "translation"), "VEC3", {0, 0, 0, 0, 0, 1});
  addClip(file, onNode(0, "translation"), "VEC3", {0, 0, 0, 0, 0, 2});
  addClip(file, onNode(0, "scale"), "VEC3", {1, 1, 1, 5, 5, 5});
  Model model = file.load();
  EXPECT_EQ(positionAt(model, 3, 1), glm::dvec3(5, 0, 1));
  model.selectAnimation(1);
  EXPECT_EQ(positionAt(model, 3, 1), glm::dvec3(1, 0, 2));
  model.selectAnimation(2);
  EXPECT_EQ(positionAt(model, 3, 1), glm::dvec3(5, 0, 0));
  EXPECT_TRUE(failsWith("no animation 3", [&] { model.selectAnimation(3); }));
}

TEST(Animation, APoseTouchesOnlyWhatChangedAndSkipsWhatWasRemoved) {
  Gltf file = triangleFile();
  file.add("nodes", R"("mesh":0)");
  addClip(file, onNode(1, "translation"), "VEC3", {0, 0, 0, 0, 0, 1});
  Model model = file.load();
  const Table<Object>& objects = model.scene().objects();
  ChangeCursor cursor;
  const auto changedBy = [&](double seconds) {
    objects.changesSince(cursor);
    model.pose(seconds);
    const Changes changes = objects.changesSince(cursor);
    return Indices(changes.slots.begin(), changes.slots.end());
  };
  EXPECT_EQ(changedBy(4), Indices{1});
  EXPECT_EQ(changedBy(5), Indices{});
  model.scene().removeObject(objects.handle(1));
  EXPECT_EQ(changedBy(2), Indices{});
}

TEST(Animation, PointersDriveEveryUseOfALight) {
  Gltf file;
  file.set(R"("extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":7}]}})");
  for (int use = 0; use < 2; ++use) file.add("nodes", R"("extensions":{"KHR_lights_punctual":{"light":0}})");
  const std::string light = "/extensions/KHR_lights_punctual/lights/0/";
  addClip(file, onPointer(light + "color"), "VEC3", {1, 0, 0, 0, 1, 0});
  addClip(file, onPointer(light + "intensity"), "SCALAR", {0, 100});
  addClip(file, onPointer(light + "range"), "SCALAR", {0, 8});
  addClip(file, onPointer(light + "spot/innerConeAngle"), "SCALAR", {0.5F, 0});
  addClip(file, onPointer(light + "spot/outerConeAngle"), "SCALAR", {0, 2});
  addClip(file, onPointer("/materials/0/alphaCutoff"), "SCALAR", {0, 1});
  file.add("materials", "");
  Model model = file.load();
  EXPECT_EQ(file.warnings.size(), 1U);
  model.pose(2);
  for (const std::uint32_t slot : {0, 1}) {
    EXPECT_EQ(model.scene().lights()[slot],
              (Light{LightType::spot, {0, 0, 0}, {0, 0, -1}, {0.5F, 0.5F, 0}, 50, 4, 0.25F, 1}));
  }
  model.selectAnimation(0);
  model.pose(2);
  EXPECT_EQ(model.scene().lights()[0].intensity, 7);
}

TEST(Morph, EachNodeHasItsOwnWeightsAndBoundsFollowThem) {
  Gltf file;
  file.trianglePositions();
  file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
  file.floats("VEC3", {4, 0, 0, 4, 0, 0, 4, 0, 0});
  file.add("meshes", R"("weights":[0.5,0],"primitives":[{"attributes":{"POSITION":0,"NORMAL":1},
    "targets":[{"POSITION":1},{"POSITION":2,"NORMAL":2}]}])");
  file.add("nodes", R"("mesh":0)");
  file.add("nodes", R"("mesh":0,"weights":[2,0])");
  file.add("nodes", R"("mesh":0)");
  addClip(file, onNode(2, "weights"), "SCALAR", {0, 0, 6, 0.5F});
  Model model = file.load();
  EXPECT_EQ(positionAt(model, 2, 0, 0), glm::dvec3(0, 0, 0.5));
  EXPECT_EQ(positionAt(model, 2, 0, 1), glm::dvec3(0, 0, 2));
  EXPECT_EQ(positionAt(model, 2, 0, 2), glm::dvec3(1, 0, 3));
  EXPECT_TRUE(isNear(meshOf(model, 2).normals[0], {std::sqrt(0.5), 0, std::sqrt(0.5)}));
  EXPECT_EQ(meshOf(model, 2).bounds.high, glm::vec3(2, 1, 3));
}

/// Triangles whose corners follow the first joint, the second, and both equally. The second turns about (1, 0, 0).
Gltf skinnedFile(std::size_t triangles, const std::string& rootMembers) {
  const auto repeated = [&](const std::vector<float>& values) {
    std::vector<float> all;
    for (std::size_t i = 0; i < triangles; ++i) all.insert(all.end(), values.begin(), values.end());
    return all;
  };
  Gltf file;
  file.floats("VEC3", repeated({0, 0, 0, 2, 0, 0, 1, 1, 0}));
  file.floats("VEC3", repeated({0, 1, 0, 0, 1, 0, 0, 1, 0}));
  file.floats("VEC4", repeated({0, 99, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
  file.floats("VEC4", repeated({1, 0, 0, 0, 0.9F, 0, 0, 0, 3, 0, 0, 0}));
  file.floats("VEC4", repeated({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0}));
  file.floats("VEC4", repeated({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0}));
  file.floats("MAT4",
              {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
  file.mesh(0, R"("NORMAL":1,"JOINTS_0":2,"WEIGHTS_0":3,"JOINTS_1":4,"WEIGHTS_1":5)");
  file.add("skins", R"("joints":[1,2],"inverseBindMatrices":6)");
  file.add("nodes", R"("mesh":0,"skin":0,"translation":[5,5,5])");
  file.add("nodes", R"("children":[2],)" + rootMembers);
  file.add("nodes", R"("translation":[1,0,0])");
  file.add("nodes", R"("mesh":0)");
  addClip(file, onNode(2, "rotation"), "VEC4", {0, 0, 0, 1, 0, 0, 1, 1});
  return file;
}

TEST(Skin, BlendsJointsIgnoresItsOwnNodeAndHoldsItsPrecisionFarAway) {
  for (const std::size_t triangles : {1, 15000}) {
    Model model = skinnedFile(triangles, R"("translation":[1e8,0,0])").load();
    const std::size_t last = 3 * (triangles - 1);
    EXPECT_TRUE(isNear(positionAt(model, 3, last), {1e8, 0, 0}));
    EXPECT_TRUE(isNear(positionAt(model, 3, last + 1), {1e8 + 1, 1, 0}));
    EXPECT_TRUE(isNear(positionAt(model, 3, last + 2), {1e8 + 0.5, 0.5, 0}));
    EXPECT_TRUE(isNear(meshOf(model).normals[last + 1], {-1, 0, 0}));
    EXPECT_TRUE(isNear(meshOf(model).bounds.high, {1, 1, 0}));
    EXPECT_EQ(worldPosition(model, 1, last + 1), glm::dvec3(2, 0, 0)) << "the node with no skin";
  }
}

TEST(Skin, AMirroredSkeletonMirrorsTheObjectSoThatTrianglesKeepTheirFronts) {
  Model model = skinnedFile(1, R"("scale":[1,-1,1])").load();
  EXPECT_TRUE(isNear(positionAt(model, 3, 1), {1, -1, 0}));
  const glm::mat3& linear = model.scene().objects()[0].worldFromObject.linear;
  EXPECT_EQ(linear[0][0] * linear[1][1] * linear[2][2], -1.0F);
  EXPECT_TRUE(isNear(linear * meshOf(model).normals[0], {0, -1, 0}));
}

}  // namespace
}  // namespace tessera::test
