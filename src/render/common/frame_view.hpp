// The camera of one frame, as the passes want it.
//
// "Eye space" has the world's axes and the camera's origin. All lighting happens in it, so that nothing
// loses precision far from the world's origin.
#pragma once

#include <bit>
#include <glm/mat4x4.hpp>
#include <tessera/camera.hpp>
#include <tessera/pass.hpp>

#include "gpu/view_math.hpp"

namespace tessera::render {

/// A double as a float, and what that leaves over.
struct SplitPoint {
  explicit SplitPoint(const glm::dvec3& point) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::array<float, 2> parts = gpu::split(point[axis]);
      high[axis] = parts[0];
      low[axis] = parts[1];
    }
  }

  glm::vec3 high;
  glm::vec3 low;
};

inline Float3 plain(const glm::vec3& v) {
  return {v.x, v.y, v.z};
}
inline std::array<float, 4> plain(const glm::vec3& v, float w) {
  return {v.x, v.y, v.z, w};
}
inline std::array<float, 4> plain(const glm::vec4& v) {
  return {v.x, v.y, v.z, v.w};
}
inline Float4x4 plain(const glm::mat4& m) {
  return std::bit_cast<Float4x4>(m);
}

struct FrameView {
  FrameView(const Camera& source, std::uint32_t width, std::uint32_t height, std::uint32_t sampleCount);

  Camera camera;
  glm::vec3 forward;
  glm::mat4 clipFromEye;   ///< Depth is reversed.
  glm::mat4 eyeFromPixel;  ///< From (x, y, depth, 1) as SV_Position has them, to a homogeneous point.
  View passView;           ///< Its "world" is eye space.
  std::uint32_t samples;
};

}  // namespace tessera::render
