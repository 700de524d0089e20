#include "viewer/pose.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace tessera::viewer {
namespace {

// Just short of straight up and down, where an upright camera has no heading.
constexpr double steepest = glm::radians(89.5);

glm::dvec3 turned(const glm::dvec3& back, const glm::dvec2& radians) {
  const double heading = std::atan2(back.x, back.z) - radians.x;
  const double elevation = std::clamp(std::atan2(back.y, std::hypot(back.x, back.z)) + radians.y, -steepest, steepest);
  const double level = std::cos(elevation);
  return glm::length(back) * glm::dvec3(level * std::sin(heading), std::sin(elevation), level * std::cos(heading));
}

glm::dvec3 axisOf(const Camera& camera, const glm::vec3& axis) {
  return camera.orientation * axis;
}

}  // namespace

Pose Pose::closestTo(const Camera& camera, const Scene& scene) {
  const glm::dvec3 forward = axisOf(camera, {0, 0, -1});
  const Bounds<double> box = scene.bounds();
  double depth = 1.0;
  if (!box.empty() && box.low != box.high) {
    depth = std::max(glm::dot((box.low + box.high) / 2.0 - camera.position, forward),
                     0.05 * glm::distance(box.low, box.high));
  }
  Pose pose{camera.position, camera.position + depth * forward, camera.yFovRadians};
  if (camera.projection == Projection::orthographic) {
    // Stand where what lies at the target keeps its size.
    pose.yFovRadians = glm::radians(30.0F);
    pose.eye = pose.target - forward * (camera.halfHeight / std::tan(pose.yFovRadians / 2.0));
  }
  return pose;
}

void Pose::orbit(const glm::dvec2& radians) {
  eye = target + turned(eye - target, radians);
}

void Pose::look(const glm::dvec2& radians) {
  target = eye - turned(eye - target, radians);
}

void Pose::pan(const glm::dvec2& heights) {
  const double height = 2.0 * distance() * std::tan(yFovRadians / 2.0);
  const glm::dvec3 shift = height * axisOf(lookAt(eye, target), glm::vec3(-heights.x, heights.y, 0.0));
  eye += shift;
  target += shift;
}

void Pose::zoom(double factor) {
  const double shortest = std::max(1e-9, 1e-9 * glm::length(target));
  eye = target + (eye - target) * (std::clamp(distance() * factor, shortest, 1e12) / distance());
}

void Pose::fly(const glm::dvec3& steps) {
  const glm::dvec3 along = axisOf(lookAt(eye, target), glm::vec3(steps.x, 0.0, -steps.z));
  const glm::dvec3 shift = distance() * (along + glm::dvec3(0.0, steps.y, 0.0));
  eye += shift;
  target += shift;
}

double Pose::distance() const {
  return glm::distance(eye, target);
}

app::CameraOptions Pose::options() const {
  const double scale = std::pow(10.0, std::max(4.0 - std::floor(std::log10(distance())), 0.0));
  const auto rounded = [&](const glm::dvec3& point) { return glm::round(point * scale) / scale + 0.0; };
  const float degrees = std::clamp(std::round(glm::degrees(yFovRadians) * 1000.0F) / 1000.0F, 0.001F, 179.0F);
  return {.eye = rounded(eye), .target = rounded(target), .yFovRadians = glm::radians(degrees)};
}

}  // namespace tessera::viewer
