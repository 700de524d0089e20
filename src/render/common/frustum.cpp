#include "render/common/frustum.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "occlusion/cull_camera.hpp"

namespace tessera::render {
namespace {

double sum(const glm::dvec3& v) {
  return v.x + v.y + v.z;
}

// The size of the terms that a vertex shader adds up before the translation.
double magnitudeOf(const Bounds<float>& box, const glm::dmat3& linear) {
  const glm::dvec3 farthest = glm::max(-box.low, box.high);
  return sum(glm::abs(linear[0]) * farthest.x + glm::abs(linear[1]) * farthest.y + glm::abs(linear[2]) * farthest.z);
}

}  // namespace

Bounds<double> paddedBounds(const Scene& scene, const Object& object) {
  const Bounds<double> box = scene.bounds(object);
  if (box.empty()) return box;
  const double error =
      2 * hlsl::relativeError * magnitudeOf(scene.meshes()[object.mesh.slot].bounds, object.worldFromObject.linear);
  return {box.low - error, box.high + error};
}

double screenSizeOf(const Bounds<double>& box, const Camera& camera) {
  const double size = glm::distance(box.low, box.high);
  const double distance = glm::distance((box.low + box.high) / 2.0, camera.position);
  const double height = 2 * (camera.projection == Projection::perspective ? distance * std::tan(camera.yFovRadians / 2)
                                                                          : camera.halfHeight);
  return size < height ? size / height : 1.0;
}

Viewport rectangleOf(const Box& box, const FrameView& view) {
  // Lines and points are drawn a little beyond their vertices.
  constexpr double marginPixels = 2.0;
  const glm::dvec2 size(view.passView.viewport.width, view.passView.viewport.height);
  const double error = hlsl::relativeError * sum(glm::max(glm::abs(std::bit_cast<glm::vec3>(box.low)),
                                                          glm::abs(std::bit_cast<glm::vec3>(box.high))));
  glm::dvec2 low = size;
  glm::dvec2 high(0.0);
  for (int corner = 0; corner < 8; ++corner) {
    const auto along = [&](int axis) {
      return (corner >> axis & 1) != 0 ? box.high[axis] + error : box.low[axis] - error;
    };
    const glm::dvec4 clip = glm::dmat4(view.clipFromEye) * glm::dvec4(along(0), along(1), along(2), 1.0);
    if (clip.w <= 0.0 || !std::isfinite(clip.x + clip.y + clip.w)) return view.passView.viewport;
    const glm::dvec2 pixel = (0.5 + glm::dvec2(clip.x, -clip.y) / (2.0 * clip.w)) * size;
    low = glm::min(low, pixel - marginPixels);
    high = glm::max(high, pixel + marginPixels);
  }
  const glm::uvec2 first(glm::max(low, 0.0));
  const glm::uvec2 end(glm::ceil(glm::min(high, size)));
  return {first.x, first.y, end.x - first.x, end.y - first.y};
}

double layersOf(std::span<const Box> boxes, const FrameView& view, double about) {
  // It takes hundreds of boxes of the sample to come to that many.
  const auto stride = static_cast<std::size_t>(std::max(about / 256, 1.0));
  double pixels = 0.0;
  for (std::size_t i = 0; i < boxes.size(); i += stride) {
    const Viewport area = rectangleOf(boxes[i], view);
    pixels += static_cast<double>(stride) * area.width * area.height;
  }
  return pixels / view.passView.viewport.width / view.passView.viewport.height;
}

Frustum::Frustum(const FrameView& view) : eye_(view.camera.position) {
  std::ranges::transform(occlusion::frustumPlanes(view.passView), planes_.begin(),
                         [](const hlsl::float4& plane) { return glm::dvec4(plane[0], plane[1], plane[2], plane[3]); });
}

bool Frustum::touches(const Bounds<double>& world) const {
  if (world.empty()) return false;
  const glm::dvec3 centre = (world.low + world.high) / 2.0 - eye_;
  const glm::dvec3 half = (world.high - world.low) / 2.0;
  const double error = hlsl::relativeError * sum(glm::abs(centre) + half);
  return std::ranges::none_of(planes_, [&](const glm::dvec4& plane) {
    const glm::dvec3 normal(plane);
    return glm::dot(normal, centre) + plane.w < -glm::dot(glm::abs(normal), half) - error;
  });
}

bool Frustum::holds(const Bounds<double>& world) const {
  const glm::dvec3 centre = (world.low + world.high) / 2.0 - eye_;
  const glm::dvec3 half = (world.high - world.low) / 2.0;
  return std::ranges::all_of(planes_, [&](const glm::dvec4& plane) {
    const glm::dvec3 normal(plane);
    return glm::dot(normal, centre) + plane.w >= glm::dot(glm::abs(normal), half);
  });
}

bool Frustum::touches(const Scene& scene, const Object& object) const {
  const Bounds<float>& box = scene.meshes()[object.mesh.slot].bounds;
  const glm::dmat3 linear = object.worldFromObject.linear;
  const glm::dvec3 translation = object.worldFromObject.translation - eye_;
  const glm::dvec3 half = (glm::dvec3(box.high) - glm::dvec3(box.low)) / 2.0;
  const glm::dvec3 centre = linear * (glm::dvec3(box.low) + half) + translation;
  const double error = hlsl::relativeError * (magnitudeOf(box, linear) + sum(glm::abs(translation)));
  return std::ranges::none_of(planes_, [&](const glm::dvec4& plane) {
    const glm::dvec3 normal(plane);
    return glm::dot(normal, centre) + plane.w < -glm::dot(glm::abs(normal * linear), half) - error;
  });
}

}  // namespace tessera::render
