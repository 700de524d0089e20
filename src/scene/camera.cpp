#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <tessera/camera.hpp>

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

/// The scene's box, or one of a metre where that has no size.
Bounds<double> boxToFrame(const Scene& scene) {
  const Bounds<double> box = scene.bounds();
  if (!box.empty() && box.low != box.high) return box;
  const glm::dvec3 centre = box.empty() ? glm::dvec3(0.0) : box.low;
  return {centre - 0.5, centre + 0.5};
}

/// What must be in view, measured from the box's centre: the vertices, or the box's corners if those are too many.
std::vector<glm::dvec3> pointsToFrame(const Scene& scene, const Bounds<double>& box) {
  constexpr std::size_t mostVertices = 500'000;
  const glm::dvec3 centre = (box.low + box.high) / 2.0;
  std::vector<glm::dvec3> points;
  bool complete = true;
  for (std::uint32_t slot = 0; slot < scene.objects().slotCount() && complete; ++slot) {
    if (!scene.objects().alive(slot)) continue;
    const Object& object = scene.objects()[slot];
    const std::vector<glm::vec3>& positions = scene.meshes()[object.mesh].positions;
    complete = points.size() + positions.size() <= mostVertices;
    for (std::size_t i = 0; i < positions.size() && complete; ++i) {
      points.push_back(glm::dmat3(object.worldFromObject.linear) * glm::dvec3(positions[i]) +
                       (object.worldFromObject.translation - centre));
    }
  }
  if (complete && std::ranges::adjacent_find(points, std::not_equal_to()) != points.end()) return points;
  points.clear();
  for (unsigned corner = 0; corner < 8; ++corner) {
    points.push_back(glm::mix(box.low, box.high, glm::bvec3(corner & 1U, corner & 2U, corner & 4U)) - centre);
  }
  return points;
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

Camera frameScene(const Scene& scene, float aspect, float yFovRadians) {
  require(aspect > 0.0F && std::isfinite(aspect), "the image's aspect ratio is not positive");
  validate({.yFovRadians = yFovRadians});
  const Bounds<double> box = boxToFrame(scene);
  const glm::dvec3 centre = (box.low + box.high) / 2.0;
  const glm::dvec3 half = (box.high - box.low) / 2.0;

  // A floor or a map shows little from the side.
  const bool liesFlat = half.y < 0.05 * std::min(half.x, half.z);
  const double elevation = glm::radians(liesFlat ? 45.0 : 18.0);
  const double azimuth = glm::radians(28.0);
  const glm::dmat3 basis = uprightBasis(
      {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), std::cos(azimuth) * std::cos(elevation)});

  std::vector<glm::dvec3> points = pointsToFrame(scene, box);
  for (glm::dvec3& point : points) point = point * basis;

  // Slide each side plane of the frustum in until it touches a point. Opposite planes meet at the eye.
  const auto reach = [&](const glm::dvec3& direction) {
    const auto along = [&](const glm::dvec3& point) { return glm::dot(direction, point); };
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
  for (int axis = 0; axis < 2; ++axis) centreAlong(axis, eye, points);
  return perspective(centre + basis * eye, basis, yFovRadians, eye.z - reach(axes[2]));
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
  require(camera.farDistance > camera.nearDistance, "the camera's far distance is not beyond its near distance");
}

}  // namespace tessera
