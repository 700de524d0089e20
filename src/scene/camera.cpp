#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <tessera/camera.hpp>
#include <utility>

#include "scene/checks.hpp"

namespace tessera {
namespace {

// Reversed float depth loses nothing to a close near plane.
constexpr double nearPerDistance = 1e-3;

/// A GPU takes a denormal float for zero, and its reciprocal may overflow.
bool isPositive(float value) {
  return value > 0.0F && std::isnormal(value);
}

/// World from camera, for an upright camera whose +Z is the unit vector `back`.
glm::dmat3 uprightBasis(const glm::dvec3& back) {
  // Straight up or down, every heading is upright: take the one of a camera that faced -Z.
  const double level = std::hypot(back.x, back.z);
  const glm::dvec3 right = level > 1e-12 ? glm::dvec3(back.z, 0.0, -back.x) / level : glm::dvec3(1.0, 0.0, 0.0);
  return {right, glm::cross(back, right), back};
}

Camera perspective(const glm::dvec3& eye, const glm::dmat3& basis, float yFovRadians, double distance) {
  const Camera camera{.position = eye,
                      .orientation = glm::quat(glm::quat_cast(basis)),
                      .yFovRadians = yFovRadians,
                      .nearDistance = static_cast<float>(std::clamp(distance * nearPerDistance, 1e-30, 1e30))};
  validate(camera);
  return camera;
}

void addCorners(std::vector<glm::dvec3>& points, const Bounds<double>& box) {
  for (unsigned corner = 0; corner < 8; ++corner) {
    points.push_back(glm::mix(box.low, box.high, glm::bvec3(corner & 1U, corner & 2U, corner & 4U)));
  }
}

/// False, and adds nothing, if they are too many.
bool addVertices(std::vector<glm::dvec3>& points, const Scene& scene) {
  constexpr std::size_t mostVertices = 500'000;
  const Table<Object>& objects = scene.objects();
  std::size_t count = 0;
  for (std::uint32_t slot = 0; slot < objects.slotCount() && count <= mostVertices; ++slot) {
    count += objects.alive(slot) ? scene.meshes()[objects[slot].mesh].positions.size() : 0;
  }
  for (std::uint32_t slot = 0; slot < objects.slotCount() && count <= mostVertices; ++slot) {
    if (!objects.alive(slot)) continue;
    const auto& [linear, translation] = objects[slot].worldFromObject;
    for (const glm::vec3& position : scene.meshes()[objects[slot].mesh].positions) {
      points.push_back(glm::dmat3(linear) * glm::dvec3(position) + translation);
    }
  }
  return count <= mostVertices;
}

/// Moves the eye along one of the camera's axes until the margins on both sides are equal, by Newton's method.
void centreAlong(int axis, glm::dvec3& eye, const std::vector<glm::dvec3>& points) {
  const auto slope = [&](const glm::dvec3& point) { return (point[axis] - eye[axis]) / (eye.z - point.z); };
  for (int step = 0; step < 4; ++step) {
    const auto [low, high] = std::ranges::minmax(points, {}, slope);
    eye[axis] += (slope(low) + slope(high)) / (1.0 / (eye.z - low.z) + 1.0 / (eye.z - high.z));
  }
}

}  // namespace

Camera lookAt(const glm::dvec3& eye, const glm::dvec3& target, float yFovRadians) {
  const double distance = glm::distance(eye, target);
  require(std::isfinite(distance), "the camera's eye or target is not finite");
  require(distance > 0.0, "the camera's eye and target are the same point");
  return perspective(eye, uprightBasis((eye - target) / distance), yFovRadians, distance);
}

Camera widenedFor(Camera camera, float pictureAspect) {
  // Files round 16:9 in many ways.
  const float wider = std::exchange(camera.aspect, 0.0F) / pictureAspect;
  if (wider < 1.001F) return camera;
  camera.halfHeight *= wider;
  camera.yFovRadians = 2 * std::atan(std::min(wider * std::tan(camera.yFovRadians / 2), 1e4F));
  return camera;
}

Camera frameScene(const Scene& scene, float aspect, float yFovRadians) {
  Framing framing;
  framing.include(scene);
  return framing.camera(aspect, yFovRadians);
}

void Framing::include(const Scene& scene) {
  const Bounds<double> box = scene.bounds();
  if (box.empty()) return;
  box_ = {glm::min(box_.low, box.low), glm::max(box_.high, box.high)};
  if (!addVertices(points_, scene)) addCorners(points_, box);
}

glm::dvec3 Framing::centre() const {
  return box_.empty() ? glm::dvec3(0.0) : (box_.low + box_.high) / 2.0;
}

Camera Framing::camera(float aspect, float yFovRadians) const {
  return fit(aspect, yFovRadians, /*orbits=*/false);
}

Camera Framing::orbitingCamera(float aspect, float yFovRadians) const {
  return fit(aspect, yFovRadians, /*orbits=*/true);
}

Camera Framing::fit(float aspect, float yFovRadians, bool orbits) const {
  require(aspect > 0.0F && std::isfinite(aspect), "the image's aspect ratio is not positive");
  validate({.yFovRadians = yFovRadians});
  const glm::dvec3 middle = centre();
  std::vector<glm::dvec3> points = points_;
  glm::dvec3 half = (box_.high - box_.low) / 2.0;
  // What has no size is given a metre.
  if (std::ranges::adjacent_find(points, std::not_equal_to()) == points.end()) {
    half = glm::dvec3(0.5);
    addCorners(points, {middle - half, middle + half});
  }

  // A floor or a map shows little from the side.
  const bool liesFlat = half.y < 0.05 * std::min(half.x, half.z);
  const double elevation = glm::radians(liesFlat ? 45.0 : 27.0);
  const double azimuth = glm::radians(28.0);
  const glm::dmat3 basis = uprightBasis(
      {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), std::cos(azimuth) * std::cos(elevation)});

  for (glm::dvec3& point : points) point = (point - middle) * basis;

  // Slide each side plane of the frustum in until it touches a point, or the circle that the point makes about the
  // vertical. Opposite planes meet at the eye.
  const glm::dvec3 up = glm::dvec3(0.0, 1.0, 0.0) * basis;
  const auto reach = [&](const glm::dvec3& direction) {
    const double rise = glm::dot(direction, up);
    const double level = glm::length(direction - rise * up);
    const auto along = [&](const glm::dvec3& point) {
      const double height = glm::dot(point, up);
      return orbits ? rise * height + level * glm::length(point - height * up) : glm::dot(direction, point);
    };
    return along(std::ranges::max(points, {}, along));
  };
  const glm::dmat3 axes(1.0);
  constexpr double filled = 0.88;
  const glm::dvec2 slope = filled * std::tan(yFovRadians / 2.0) * glm::dvec2(aspect, 1.0);
  glm::dvec3 eye(0.0, 0.0, reach(axes[2]) + 0.01 * glm::length(half));
  for (int axis = 0; axis < 2; ++axis) {
    const double positive = reach(axes[2] * slope[axis] + axes[axis]);
    const double negative = reach(axes[2] * slope[axis] - axes[axis]);
    eye[axis] = (positive - negative) / 2.0;
    eye.z = std::max(eye.z, (positive + negative) / (2.0 * slope[axis]));
  }
  for (int axis = 0; axis < 2 && !orbits; ++axis) centreAlong(axis, eye, points);
  return perspective(middle + basis * eye, basis, yFovRadians, eye.z - reach(axes[2]));
}

void validate(const Camera& camera) {
  require(allFinite(camera.position), "the camera's position is not finite");
  require(std::abs(glm::length(camera.orientation) - 1.0F) < 1e-3F,
          "the camera's orientation is not a unit quaternion");
  if (camera.projection == Projection::perspective) {
    require(isPositive(camera.yFovRadians) && camera.yFovRadians < std::numbers::pi_v<float>,
            "the camera's field of view is not between 0 and 180 degrees");
    require(isPositive(camera.nearDistance), "the camera's near distance is not positive");
  } else {
    require(isPositive(camera.halfHeight), "the camera's height is not positive");
    require(camera.nearDistance >= 0.0F, "the camera's near distance is negative");
    require(std::isfinite(camera.farDistance), "an orthographic camera's far distance is not finite");
  }
  require(camera.aspect >= 0.0F && std::isfinite(camera.aspect), "the camera's aspect ratio is negative or not finite");
  require(camera.farDistance > camera.nearDistance, "the camera's far distance is not beyond its near distance");
}

}  // namespace tessera
