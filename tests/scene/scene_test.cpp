#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <tessera/camera.hpp>

#include "support/errors.hpp"

namespace tessera {
namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

Mesh triangle() {
  return {.positions = {{0, 0, 0}, {0, 0, 2}, {1, 0, 0}}, .indices = {0, 1, 2}};
}

Scene sceneWithBox(const glm::vec3& size, const glm::dvec3& corner) {
  Scene scene;
  Mesh mesh{.topology = Topology::points};
  for (std::uint32_t i = 0; i < 8; ++i) {
    mesh.positions.push_back(size * glm::vec3(i & 1U, i >> 1U & 1U, i >> 2U));
    mesh.indices.push_back(i);
  }
  scene.addObject(scene.addMesh(mesh), scene.addMaterial({}), {.translation = corner});
  return scene;
}

TEST(Scene, RefusesMeshesThatCannotBeDrawnAndStaysAsItWas) {
  const std::vector<std::function<void(Mesh&)>> faults{[](Mesh& m) { m.indices[2] = 3; },
                                                       [](Mesh& m) { m.indices.pop_back(); },
                                                       [](Mesh& m) { m.indices.clear(); },
                                                       [](Mesh& m) { m.positions[1].y = notANumber; },
                                                       [](Mesh& m) { m.positions[2].z = -infinity; },
                                                       [](Mesh& m) { m.normals.assign(2, {0, 1, 0}); },
                                                       [](Mesh& m) { m.uv1.assign(3, {0, notANumber}); },
                                                       [](Mesh& m) { m.colours.assign(3, glm::vec4(infinity)); }};
  Scene scene;
  for (const auto& spoil : faults) {
    Mesh mesh = triangle();
    spoil(mesh);
    EXPECT_THROW(scene.addMesh(mesh), Error);
  }
  EXPECT_EQ(scene.meshes().slotCount(), 0U);
}

TEST(Scene, GivesNormalsAndTangentsUnitLengthAndReplacesZeroOnes) {
  Mesh mesh = triangle();
  mesh.normals = {{0, 0, 1e30F}, {3, 0, 4}, {0, 0, 0}};
  mesh.tangents = {{2, 0, 0, -3}, {0, 1e-30F, 0, 1}, {0, 0, 0, 0}};
  Scene scene;
  const Mesh& added = scene.meshes()[scene.addMesh(mesh)];
  EXPECT_EQ(added.normals, (std::vector<glm::vec3>{{0, 0, 1}, {0.6F, 0, 0.8F}, {0, 1, 0}}));
  EXPECT_EQ(added.tangents, (std::vector<glm::vec4>{{1, 0, 0, -1}, {0, 1, 0, 1}, {1, 0, 0, 1}}));
}

TEST(Scene, BoundsFollowTransformsAndDeformations) {
  Scene scene;
  EXPECT_TRUE(scene.bounds().empty());
  const MaterialHandle material = scene.addMaterial({});
  scene.addObject(scene.addMesh({}), material);
  EXPECT_TRUE(scene.bounds().empty());

  const MeshHandle mesh = scene.addMesh(triangle());
  scene.addObject(mesh, material, {glm::mat3(-2.0F), {1e9, 0.5, 0}});
  EXPECT_EQ(scene.bounds().low, glm::dvec3(1e9 - 2, 0.5, -4));
  EXPECT_EQ(scene.bounds().high, glm::dvec3(1e9, 0.5, 0));

  scene.deformMesh(mesh, {{0, 0, 0}, {0, 0, 1}, {0, -3, 0}}, {}, {});
  EXPECT_THROW(scene.deformMesh(mesh, {{0, 0, 0}}, {}, {}), Error);
  EXPECT_THROW(scene.deformMesh(mesh, std::vector(3, glm::vec3(notANumber)), {}, {}), Error);
  EXPECT_EQ(scene.bounds().low, glm::dvec3(1e9, 0.5, -2));
  EXPECT_EQ(scene.bounds().high, glm::dvec3(1e9, 6.5, 0));
}

TEST(Scene, KeepsWhatObjectsUseAndNoticesStaleHandles) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(triangle());
  const MaterialHandle material = scene.addMaterial({});
  const ObjectHandle first = scene.addObject(mesh, material);
  EXPECT_THROW(scene.removeMesh(mesh), Error);
  EXPECT_THROW(scene.removeMaterial(material), Error);
  EXPECT_THROW(scene.moveObject(first, {glm::mat3(infinity), {}}), Error);

  scene.removeObject(first);
  const ObjectHandle second = scene.addObject(mesh, material);
  EXPECT_EQ(second.slot, first.slot);
  EXPECT_EQ(scene.objects()[second].serial, 1U);
  EXPECT_THROW(scene.removeObject(first), Error);

  scene.removeObject(second);
  scene.removeMesh(mesh);
  EXPECT_THROW(scene.addObject(mesh, material), Error);
  scene.removeMaterial(material);
  EXPECT_THROW(scene.setMaterial(material, {}), Error);
}

TEST(Scene, RefusesImpossibleLightsAndMaterials) {
  Scene scene;
  for (const Light& light :
       {Light{.position = {0, notANumber, 0}}, Light{.intensity = -1}, Light{.intensity = infinity},
        Light{.colour = {1, -1, 1}}, Light{.rangeMetres = 0}, Light{.rangeMetres = notANumber},
        Light{.type = LightType::directional, .direction = {0, 0, 0}},
        Light{.type = LightType::spot, .outerConeRadians = 1.6F},
        Light{.type = LightType::spot, .innerConeRadians = 1}}) {
    EXPECT_THROW(scene.addLight(light), Error);
  }
  const LightHandle light = scene.addLight(
      {.type = LightType::spot, .direction = {0, -5, 0}, .intensity = 0, .outerConeRadians = glm::half_pi<float>()});
  EXPECT_EQ(scene.lights()[light].direction, glm::vec3(0, -1, 0));
  EXPECT_THROW(scene.moveLight(light, {infinity, 0, 0}), Error);

  EXPECT_THROW(scene.addMaterial({.roughness = notANumber}), Error);
  Material textured;
  textured.texture(TextureSlot::normal).image = std::make_shared<Image>(Image{2, 2, {1, 2, 3, 4}});
  EXPECT_THROW(scene.addMaterial(textured), Error);
}

TEST(Table, ReadersSeeEachChangeOnceOrAreToldToReadEverything) {
  Scene scene;
  scene.addLight({});
  const LightHandle light = scene.addLight({});
  ChangeCursor cursor;
  EXPECT_TRUE(scene.lights().changesSince(cursor).everything);
  EXPECT_FALSE(scene.lights().changesSince(cursor).any());

  scene.moveLight(light, {1, 2, 3});
  const Changes changes = scene.lights().changesSince(cursor);
  ASSERT_EQ(changes.slots.size(), 1U);
  EXPECT_EQ(changes.slots[0], light.slot);

  for (int i = 0; i < 10000; ++i) scene.moveLight(light, {i, 0, 0});
  EXPECT_TRUE(scene.lights().changesSince(cursor).everything);
  EXPECT_TRUE(Scene().lights().changesSince(cursor).everything);
}

TEST(Camera, LooksAtItsTargetAndStaysUprightEvenStraightUpOrDown) {
  const glm::dvec3 eye(1, 2, 3);
  for (const glm::vec3 way : {glm::vec3(3, -1, 2), glm::vec3(0, 0, 1), glm::vec3(0, 7, 0), glm::vec3(0, -7, 0)}) {
    const Camera camera = lookAt(eye, eye + glm::dvec3(way));
    EXPECT_LT(glm::distance(camera.orientation * glm::vec3(0, 0, -1), glm::normalize(way)), 1e-6F);
    EXPECT_NEAR((camera.orientation * glm::vec3(1, 0, 0)).y, 0.0F, 1e-6F);
    EXPECT_GT((camera.orientation * glm::vec3(0, 1, 0)).y, -1e-6F);
    EXPECT_FLOAT_EQ(camera.nearDistance, glm::length(way) / 1000);
  }
  EXPECT_THROW(lookAt(eye, eye), Error);
}

/// How far the corners of the scene's box reach across the image, where 1 is its edge.
double reachOfCorners(const Scene& scene, const Camera& camera, float aspect) {
  const Bounds<double> box = scene.bounds();
  const double slope = std::tan(camera.yFovRadians / 2);
  double reach = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 world = glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
    const glm::dvec3 view = glm::inverse(glm::dquat(camera.orientation)) * (world - camera.position);
    EXPECT_GT(-view.z, camera.nearDistance);
    reach = std::max({reach, std::abs(view.x / view.z) / (slope * aspect), std::abs(view.y / view.z) / slope});
  }
  return reach;
}

TEST(Camera, FramesAnyBoxTightlyFromTheFrontAndAbove) {
  for (const float scale : {1e-4F, 1.0F, 1e5F}) {
    for (const glm::vec3 shape : {glm::vec3(1), glm::vec3(1, 0, 1), glm::vec3(1, 1, 0), glm::vec3(0, 9, 0)}) {
      for (const float aspect : {0.3F, 16.0F / 9}) {
        const Scene scene = sceneWithBox(shape * scale, {6e6, -20, 3});
        const Camera camera = frameScene(scene, aspect);
        EXPECT_NEAR(reachOfCorners(scene, camera, aspect), 0.88, 0.01);
        const glm::vec3 forward = camera.orientation * glm::vec3(0, 0, -1);
        EXPECT_TRUE(forward.z < -0.5F && forward.y < 0 && forward.x < 0);
      }
    }
  }
}

TEST(Camera, CentresTheShapeRatherThanItsBox) {
  const std::vector<glm::vec3> corners{{0, 0, 0}, {9, 1, -7}, {1, 2, 0}};
  Scene scene;
  scene.addObject(scene.addMesh({.positions = corners, .indices = {0, 1, 2}}), scene.addMaterial({}));
  const Camera camera = frameScene(scene, 1);
  glm::vec2 low(9.0F);
  glm::vec2 high(-9.0F);
  for (const glm::vec3& corner : corners) {
    const glm::vec3 view = glm::inverse(camera.orientation) * (corner - glm::vec3(camera.position));
    const glm::vec2 shown = glm::vec2(view) / (-view.z * std::tan(camera.yFovRadians / 2));
    low = glm::min(low, shown);
    high = glm::max(high, shown);
  }
  EXPECT_LT(glm::length(low + high), 1e-3F);
  EXPECT_NEAR(high.x, 0.88F, 1e-3F);
}

TEST(Camera, FramesAPointAndAnEmptyScene) {
  const Scene point = sceneWithBox(glm::vec3(0), {5, 5, 5});
  EXPECT_LT(reachOfCorners(point, frameScene(point, 1), 1), 0.25);
  EXPECT_NO_THROW(validate(frameScene(Scene(), 1)));
}

TEST(Camera, RefusesWhatCanMakeNoImage) {
  for (const Camera& camera : {Camera{.position = {notANumber, 0, 0}}, Camera{.orientation = {0, 0, 0, 0}},
                               Camera{.yFovRadians = 0}, Camera{.yFovRadians = 3.2F}, Camera{.nearDistance = 0},
                               Camera{.yFovRadians = 1e-40F}, Camera{.nearDistance = 1e-40F},
                               Camera{.projection = Projection::orthographic, .halfHeight = 1e-40F, .farDistance = 1},
                               Camera{.farDistance = 0.1F}, Camera{.projection = Projection::orthographic}}) {
    EXPECT_THROW(validate(camera), Error);
  }
  EXPECT_NO_THROW(validate({.projection = Projection::orthographic, .nearDistance = 0, .farDistance = 1}));
}

TEST(Scene, AHandleOfAnotherSceneNamesNothing) {
  Scene mine = sceneWithBox({1, 1, 1}, {});
  Scene other = sceneWithBox({1, 1, 1}, {});
  const ObjectHandle object = other.objects().handle(0);
  mine.addLight({});
  EXPECT_EQ(test::kindOf([&] { mine.removeObject(object); }), ErrorKind::misuse);
  EXPECT_EQ(test::kindOf([&] { mine.moveLight(other.addLight({}), {}); }), ErrorKind::misuse);
  EXPECT_EQ(test::kindOf([&] { mine.addObject(other.meshes().handle(0), mine.materials().handle(0)); }),
            ErrorKind::misuse);
  EXPECT_EQ(mine.objects().size(), 1U);

  mine = std::move(other);
  mine.removeObject(object);
  EXPECT_EQ(mine.objects().size(), 0U);
}

// Where a point lands in a picture, from -1 to 1.
glm::dvec2 placeInPicture(const Camera& camera, double aspect, const glm::dvec3& point) {
  const glm::dvec3 seen = glm::inverse(glm::dquat(camera.orientation)) * (point - camera.position);
  return glm::dvec2(seen.x / aspect, seen.y) / (-seen.z * std::tan(camera.yFovRadians / 2));
}

TEST(Framing, AnOrbitKeepsEveryPoseWholeAndCentred) {
  for (const glm::vec3& size : {glm::vec3(8, 1, 1), glm::vec3(1, 6, 1), glm::vec3(3, 0, 3)}) {
    const std::array corners{glm::dvec3(100, 5, -40), glm::dvec3(101, 7, -40)};
    Framing framing;
    for (const glm::dvec3& corner : corners) framing.include(sceneWithBox(size, corner));
    const Camera start = framing.orbitingCamera(1.5F);
    double farthest = 0.0;
    for (int degrees = 0; degrees < 360; degrees += 5) {
      const glm::dquat turn = glm::angleAxis(glm::radians<double>(degrees), glm::dvec3(0, 1, 0));
      Camera camera = start;
      camera.position = framing.centre() + turn * (start.position - framing.centre());
      camera.orientation = glm::quat(turn) * start.orientation;
      EXPECT_NEAR(placeInPicture(camera, 1.5, framing.centre()).x, 0.0, 1e-4);
      for (std::uint32_t i = 0; i < 16; ++i) {
        const glm::dvec2 place = placeInPicture(
            camera, 1.5, corners.at(i / 8) + glm::dvec3(size * glm::vec3(i & 1U, i >> 1U & 1U, i >> 2U & 1U)));
        farthest = std::max({farthest, std::abs(place.x), std::abs(place.y)});
      }
    }
    EXPECT_NEAR(farthest, 0.88, 0.01);
  }
}

TEST(Framing, ANarrowerPictureKeepsTheCamerasWidth) {
  const Camera wide{.yFovRadians = 0.5F, .halfHeight = 3.0F, .aspect = 2.0F};
  EXPECT_EQ(widenedFor(wide, 3.0F).yFovRadians, 0.5F);
  EXPECT_FLOAT_EQ(widenedFor(wide, 0.5F).halfHeight, 12.0F);
  EXPECT_NEAR(placeInPicture(widenedFor(wide, 0.5F), 0.5, {2 * std::tan(0.25), 0, -1}).x, 1.0, 1e-5);
}

}  // namespace
}  // namespace tessera
