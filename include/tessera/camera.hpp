// A camera, as glTF has it: it looks along its own -Z, with +Y up.
// The image's aspect ratio gives the horizontal extent.
#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <tessera/scene.hpp>

namespace tessera {

enum class Projection { perspective, orthographic };

struct Camera {
  glm::dvec3 position{0.0};
  glm::quat orientation{1.0F, 0.0F, 0.0F, 0.0F};  ///< World from camera.
  Projection projection = Projection::perspective;
  float yFovRadians = 1.0471976F;                              ///< Perspective only.
  float halfHeight = 1.0F;                                     ///< Orthographic only.
  float nearDistance = 0.1F;                                   ///< May be 0 for an orthographic camera.
  float farDistance = std::numeric_limits<float>::infinity();  ///< Finite for an orthographic camera.
};

/// A perspective camera at `eye`, upright, whose near plane suits the distance to `target`.
/// Throws Error if the two points coincide.
Camera lookAt(const glm::dvec3& eye, const glm::dvec3& target, float yFovRadians = 1.0471976F);

/// A perspective camera that shows all of the scene, at any scale, in an image of this width ÷ height.
Camera frameScene(const Scene& scene, float aspect, float yFovRadians = 0.6981317F);

/// Throws Error if no image can be made with this camera.
void validate(const Camera& camera);

}  // namespace tessera
