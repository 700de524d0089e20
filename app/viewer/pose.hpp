// The free camera: upright, and looking at the point that it orbits.
#pragma once

#include <glm/vec2.hpp>

#include "common/options.hpp"

namespace tessera::viewer {

struct Pose {
  glm::dvec3 eye{};
  glm::dvec3 target{};
  float yFovRadians = 0.0F;

  /// Stands in for any camera. It looks as deep into the scene as the middle lies.
  static Pose closestTo(const Camera& camera, const Scene& scene);

  /// Angles are to the right and down, as the pointer moves.
  void orbit(const glm::dvec2& radians);
  void look(const glm::dvec2& radians);
  /// Drags what lies at the target's depth by this many heights of the picture.
  void pan(const glm::dvec2& heights);
  /// Multiplies the distance to the target.
  void zoom(double factor);
  /// To the right, straight up and forward, in distances to the target.
  void fly(const glm::dvec3& steps);

  [[nodiscard]] double distance() const;
  /// Rounded to a few digits, so that they read well on a command line.
  [[nodiscard]] app::CameraOptions options() const;
};

}  // namespace tessera::viewer
