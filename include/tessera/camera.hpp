// A camera, as glTF has it: it looks along its own -Z, with +Y up.
// The image's aspect ratio gives the horizontal extent.
#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <tessera/scene.hpp>
#include <vector>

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
  /// If positive, the width ÷ height that the view was composed for. A narrower picture keeps that width.
  float aspect = 0.0F;
};

/// The camera as a picture of this width ÷ height has it, with no `aspect` left.
Camera widenedFor(Camera camera, float pictureAspect);

/// A perspective camera at `eye`, upright, whose near plane suits the distance to `target`.
/// Throws Error if the two points coincide.
Camera lookAt(const glm::dvec3& eye, const glm::dvec3& target, float yFovRadians = 1.0471976F);

/// A lens that distorts a model little.
inline constexpr float framingFovRadians = 0.5235988F;

/// A perspective camera that shows all of the scene, at any scale, in an image of this width ÷ height.
Camera frameScene(const Scene& scene, float aspect, float yFovRadians = framingFovRadians);

/// The same for all the poses of a shot.
class Framing {
 public:
  /// Takes in the scene as it stands now.
  void include(const Scene& scene);

  [[nodiscard]] Camera camera(float aspect, float yFovRadians = framingFovRadians) const;
  /// One that keeps all in view, and centred, as it circles the vertical through centre(). It looks at that line.
  [[nodiscard]] Camera orbitingCamera(float aspect, float yFovRadians = framingFovRadians) const;
  [[nodiscard]] glm::dvec3 centre() const;

 private:
  [[nodiscard]] Camera fit(float aspect, float yFovRadians, bool orbits) const;

  Bounds<double> box_;
  std::vector<glm::dvec3> points_;
};

/// Throws Error if no image can be made with this camera.
void validate(const Camera& camera);

}  // namespace tessera
