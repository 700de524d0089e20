#include "render/common/frame_view.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace tessera::render {
namespace {

glm::dmat4 reversedProjection(const Camera& camera, double aspect) {
  const double nearest = camera.nearDistance;
  const double farthest = camera.farDistance;
  const bool perspective = camera.projection == Projection::perspective;
  glm::dmat4 matrix(0.0);
  matrix[1][1] = 1.0 / (perspective ? std::tan(camera.yFovRadians / 2.0) : camera.halfHeight);
  matrix[0][0] = matrix[1][1] / aspect;
  if (perspective) {
    matrix[2][2] = nearest / (farthest - nearest);
    matrix[3][2] = nearest * (1.0 + matrix[2][2]);
    matrix[2][3] = -1.0;
  } else {
    matrix[2][2] = 1.0 / (farthest - nearest);
    matrix[3][2] = farthest / (farthest - nearest);
    matrix[3][3] = 1.0;
  }
  return matrix;
}

// From (x, y, depth, 1) as SV_Position has them.
glm::dmat4 clipFromPixel(const Viewport& viewport) {
  glm::dmat4 matrix(1.0);
  matrix[0][0] = 2.0 / viewport.width;
  matrix[1][1] = -2.0 / viewport.height;
  matrix[3] = {-1.0 - matrix[0][0] * viewport.x, 1.0 - matrix[1][1] * viewport.y, 0.0, 1.0};
  return matrix;
}

}  // namespace

FrameView::FrameView(const Camera& source, std::uint32_t width, std::uint32_t height, std::uint32_t sampleCount)
    : camera(widenedFor(source, static_cast<float>(width) / static_cast<float>(height))), samples(sampleCount) {
  const glm::dmat4 eyeFromView = glm::mat4_cast(glm::normalize(glm::dquat(camera.orientation)));
  const glm::dmat4 viewFromEye = glm::transpose(eyeFromView);
  // Rounded first, so that every pass inverts the very matrix that drew the depth.
  const glm::mat4 clipFromView = reversedProjection(camera, static_cast<double>(width) / height);

  forward = -glm::vec3(eyeFromView[2]);
  clipFromEye = glm::dmat4(clipFromView) * viewFromEye;
  eyeFromPixel = eyeFromView * glm::inverse(glm::dmat4(clipFromView)) * clipFromPixel({0, 0, width, height});
  passView = {plain(glm::mat4(viewFromEye)), plain(clipFromView), {0, 0, width, height}, true};
}

}  // namespace tessera::render
