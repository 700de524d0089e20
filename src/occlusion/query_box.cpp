#include "occlusion/query_box.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/view_math.hpp"
#include "occlusion/cull_camera.hpp"

namespace tessera::occlusion {
namespace {

using Vector = std::array<double, 3>;
using Axes = std::array<Vector, 3>;

// Far more than snapping moves an edge, and too little to matter to a count.
constexpr double marginPixels = 1.0 / 16;

double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double length(const Vector& v) {
  return std::sqrt(dot(v, v));
}

Vector scaled(const Vector& v, double factor) {
  return {v[0] * factor, v[1] * factor, v[2] * factor};
}

Vector transform(const Float4x4& matrix, const Vector& v, double w) {
  Vector result{};
  for (std::size_t i = 0; i < 3; ++i)
    result[i] = dot({matrix[i], matrix[4 + i], matrix[8 + i]}, v) + matrix[12 + i] * w;
  return result;
}

double reachAlong(const Axes& halves, const Vector& direction) {
  return std::abs(dot(halves[0], direction)) + std::abs(dot(halves[1], direction)) +
         std::abs(dot(halves[2], direction));
}

// A right-handed frame of unit vectors that follows the box's edges. A flat or sheared box can be padded in it.
Axes frameOf(Axes halves) {
  std::ranges::sort(halves, std::greater{}, length);
  const double longest = length(halves[0]);
  const Vector first = longest > 0 ? scaled(halves[0], 1 / longest) : Vector{1, 0, 0};
  Vector third = std::max(cross(first, halves[1]), cross(first, halves[2]),
                          [](const Vector& a, const Vector& b) { return length(a) < length(b); });
  if (length(third) <= 1e-9 * longest)
    third = cross(first, std::abs(first[0]) < 0.5 ? Vector{1, 0, 0} : Vector{0, 1, 0});
  third = scaled(third, 1 / length(third));
  return {first, cross(third, first), third};
}

// One face on the near plane, where every sample passes: a few pixels, or all for a count.
BoxCorners alwaysVisible(const View& view, QueryKind kind) {
  const auto halfSize = [&](std::uint32_t pixels) {
    return kind == QueryKind::counting ? 1.0F : std::min(1.0F, 2.0F / static_cast<float>(pixels));
  };
  const float x = halfSize(view.viewport.width);
  const float y = halfSize(view.viewport.height);
  BoxCorners corners{};
  for (std::size_t i = 0; i < 8; ++i) {
    corners[i] = {(i & 1U) != 0 ? x : -x, (i & 2U) != 0 ? y : -y, view.reversedDepth ? 1.0F : 0.0F, 1.0F};
  }
  return corners;
}

}  // namespace

BoxCorners queryCorners(const View& view, float depthStep, const QueryBox& box, QueryKind kind) {
  const Float4x4& projection = view.clipFromView;
  const auto& [low, high] = box.bounds;
  Vector middle{};
  Axes halves{};
  double magnitude = length(transform(view.viewFromWorld, {}, 1)) + length(transform(box.worldFromBox, {}, 1));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Vector unit{};
    unit[axis] = 1;
    const Vector edge = transform(view.viewFromWorld, transform(box.worldFromBox, unit, 0), 0);
    middle[axis] = (double{low[axis]} + high[axis]) / 2;
    halves[axis] = scaled(edge, high[axis] - middle[axis]);
    magnitude += length(edge) * std::max(-low[axis], high[axis]);
  }
  const Vector centre = transform(view.viewFromWorld, transform(box.worldFromBox, middle, 1), 1);

  const double mostW =
      std::abs(projection[11]) * reachAlong(halves, {0, 0, 1}) + projection[11] * centre[2] + projection[15];
  const double pixelsPerUnit =
      std::min(std::abs(projection[0]) * view.viewport.width, std::abs(projection[5]) * view.viewport.height) / 2.0;
  const double margin = marginPixels * std::max(mostW, 0.0) / pixelsPerUnit + 2 * hlsl::relativeError * magnitude;
  Axes padded = frameOf(halves);
  for (Vector& axis : padded) axis = scaled(axis, reachAlong(halves, axis) + margin);

  // A projection that mirrors turns the faces inside out; mirroring the box turns them back.
  const double towardsEye = view.reversedDepth ? 1 : -1;
  const double depthSlope = double{projection[10]} * projection[15] - double{projection[14]} * projection[11];
  const double area = double{projection[0]} * projection[5] - double{projection[1]} * projection[4];
  if (area * depthSlope * towardsEye < 0) padded[0] = scaled(padded[0], -1);

  BoxCorners corners{};
  const double depthMargin = hlsl::relativeError * std::abs(gpu::depthConstant(projection)) + depthStep;
  std::size_t beforeNearPlane = 0;
  std::size_t nearIt = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    Vector corner = centre;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t k = 0; k < 3; ++k) corner[k] += ((i >> axis) & 1U) != 0 ? padded[axis][k] : -padded[axis][k];
    }
    const auto [x, y, z] = transform(projection, corner, 1);
    const double w = projection[11] * corner[2] + projection[15];
    const double nudge = 2 * hlsl::relativeError * std::abs(z) + depthMargin * std::abs(w);
    const double inside = view.reversedDepth ? w - z : z;
    beforeNearPlane += inside < 0 ? 1 : 0;
    nearIt += inside < 2 * nudge ? 1 : 0;
    corners[i] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z + towardsEye * nudge),
                  static_cast<float>(w)};
  }
  // A box that the near plane cuts can rasterize nothing while its contents are in view.
  const bool holdsCamera = gpu::isPerspective(projection) && std::ranges::all_of(padded, [&](const Vector& axis) {
                             return std::abs(dot(centre, axis)) <= dot(axis, axis);
                           });
  return holdsCamera || (nearIt != 0 && beforeNearPlane != 8) ? alwaysVisible(view, kind) : corners;
}

}  // namespace tessera::occlusion
