#include "render/shadows/shadow_map.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "render/shadows/shadow_layout.h"

namespace tessera::render {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double halfCells = hlsl::shadowCellsAcross / 2.0;
// Each cascade ends this many times farther away than the one before.
constexpr double cascadeRatio = 3.0;
// The share of a cascade's depth over which the next takes over.
constexpr double blendShare = 0.15;
// Up to here, one face twice as wide has texels no larger than a cube's.
constexpr float widestNarrowSpotRadians = 1.05F;

glm::dmat3 fromRows(const glm::dvec3& x, const glm::dvec3& y, const glm::dvec3& z) {
  return glm::transpose(glm::dmat3(x, y, z));
}

// The least power of `base` that is at least `value`.
double powerAbove(double value, double base) {
  return std::pow(base, std::ceil(std::log(value) / std::log(base)));
}

// Rounded up, so that it stays the same while objects move.
double radiusOf(const Bounds<double>& scene) {
  return powerAbove(std::max(0.5 * glm::distance(scene.low, scene.high), 1e-12), 1.25);
}

std::uint64_t cellsBetween(glm::dvec2 low, glm::dvec2 high) {
  // Over a texel of the smallest face: far more than rounding moves an edge.
  constexpr double margin = 0.02;
  low = (low - margin + 1.0) * halfCells;
  high = (high + margin + 1.0) * halfCells;
  if (high.x < 0.0 || high.y < 0.0 || low.x >= 2 * halfCells || low.y >= 2 * halfCells) return 0;
  const glm::uvec2 first(glm::max(low, 0.0));
  const glm::uvec2 last(glm::min(high, 2 * halfCells - 1));
  const std::uint64_t columns = (2U << last.x) - (1U << first.x);
  const std::uint64_t everyRow = 0x0101010101010101U;
  return columns * ((everyRow >> (8 * (7 - last.y + first.y))) << (8 * first.y));
}

struct DepthRange {
  double nearest, farthest;
};

// Points from the camera to `depth` lie in a sphere about a point of the view axis.
std::vector<CascadeSlice> perspectiveSlices(const FrameView& view, double cornerTangent, DepthRange depths,
                                            double sceneRadius) {
  const double squared = cornerTangent * cornerTangent;
  const double along = std::min(0.5 * (1.0 + squared), 1.0);
  std::vector<CascadeSlice> slices;
  // The near plane is the camera's one statement of scale.
  double depth = powerAbove(std::max(24.0 * view.camera.nearDistance, depths.nearest), cascadeRatio);
  do {
    slices.push_back({view.camera.position + along * depth * glm::dvec3(view.forward),
                      (cornerTangent < 1.0 ? along : cornerTangent) * depth, (1.0 - blendShare) * depth, depth});
    depth *= cascadeRatio;
  } while (slices.back().blendDepth < depths.farthest && slices.back().radius < sceneRadius);
  return slices;
}

std::vector<CascadeSlice> orthographicSlices(const FrameView& view, double halfDiagonal, DepthRange depths,
                                             double sceneRadius) {
  const double length =
      powerAbove(std::max(halfDiagonal, (depths.farthest - depths.nearest) / (hlsl::mostCascades - 2)), 2.0);
  const double halfLength = 0.5 * (1.0 + blendShare) * length;
  std::vector<CascadeSlice> slices;
  double depth = (std::floor(depths.nearest / length) + 1.0) * length;
  do {
    slices.push_back({view.camera.position + (depth - halfLength) * glm::dvec3(view.forward),
                      std::hypot(halfLength, halfDiagonal), depth - blendShare * length, depth});
    depth += length;
  } while (slices.back().blendDepth < depths.farthest && slices.back().radius < sceneRadius &&
           slices.size() < hlsl::mostCascades);
  return slices;
}

}  // namespace

glm::dmat4 ShadowMap::clipFromFace() const {
  glm::dmat4 matrix(1.0);
  matrix[1][1] = -1.0;
  matrix[2] = isCascade() ? glm::dvec4(0.0, 0.0, -0.5, 0.0) : glm::dvec4(0.0, 0.0, 0.0, 1.0);
  matrix[3] = isCascade() ? glm::dvec4(0.0, 0.0, 0.5, 1.0) : glm::dvec4(0.0, 0.0, nearDistance, 0.0);
  return matrix;
}

glm::mat4 ShadowMap::clipFromOrigin(std::size_t face) const {
  return clipFromFace() * glm::dmat4(faces.at(face).faceFromWorld);
}

Cells ShadowMap::allCells() const {
  Cells cells{};
  std::fill_n(cells.begin(), faceCount, ~std::uint64_t{0});
  return cells;
}

Cells ShadowMap::cellsUnder(const Bounds<double>& box) const {
  Cells cells{};
  if (box.empty()) return cells;
  const glm::dvec3 middle = 0.5 * (box.low + box.high) - origin;
  const glm::dvec3 half = 0.5 * (box.high - box.low);
  const glm::dvec3 gap = glm::max(glm::abs(middle) - half, 0.0);
  if (glm::dot(gap, gap) > range * range) return cells;
  for (std::size_t face = 0; face < faceCount; ++face) {
    const glm::dmat3& axes = faces[face].faceFromWorld;
    const glm::dvec3 centre = axes * middle;
    const glm::dvec3 reach = glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z;
    const glm::dvec3 low = centre - reach;
    const glm::dvec3 high = centre + reach;
    if (isCascade()) {
      if (low.z < 1.0) cells[face] = cellsBetween(low, high);
    } else if (high.z > nearDistance) {
      const double nearest = std::max(low.z, nearDistance);
      cells[face] = cellsBetween(glm::min(low / nearest, low / high.z), glm::max(high / nearest, high / high.z));
    }
  }
  return cells;
}

glm::dmat3 lightFromWorld(const Light& light) {
  if (light.type == LightType::point) return glm::identity<glm::dmat3>();
  // Continuous but for one direction, straight up, so that a turning light's texels turn with it.
  const glm::dvec3 z = glm::normalize(glm::dvec3(light.direction));
  const double k = 1.0 - z.y;
  const glm::dvec3 x = k > 1e-6 ? glm::dvec3(1.0 - z.x * z.x / k, z.x, -z.x * z.z / k) : glm::dvec3(1.0, 0.0, 0.0);
  const glm::dvec3 y = glm::normalize(glm::cross(z, x));
  return fromRows(glm::cross(y, z), y, z);
}

ShadowMap localMap(const Light& light, double range, const Bounds<double>& scene, std::uint32_t faceTexels) {
  const bool spot = light.type == LightType::spot;
  const bool narrow = spot && light.outerConeRadians <= widestNarrowSpotRadians;
  // Near enough to lose no caster that matters, and far enough to clip a wall that the light lies in.
  ShadowMap map{.origin = light.position,
                .nearDistance = std::min({range, 2.0 * radiusOf(scene), 16.0}) / 2048.0,
                .range = range,
                .faceTexels = narrow ? 2 * faceTexels : faceTexels,
                .faceCount = narrow ? 1U
                             : spot ? 5U
                                    : 6U};
  const double tangent = narrow ? std::max(std::tan(static_cast<double>(light.outerConeRadians)), 0.01) : 1.0;
  const double zoom = (1.0 - 2.0 * hlsl::shadowBorderTexels / map.faceTexels) / tangent;
  const glm::dmat3 rows = glm::transpose(lightFromWorld(light));
  for (std::uint32_t face = 0; face < map.faceCount; ++face) {
    // The face behind comes last.
    const glm::uvec2 place(face < 3 ? face : (face - 2) % 3, face / 3);
    const auto row = [&](std::uint32_t i) { return rows[static_cast<int>((place.x + i) % 3)]; };
    map.faces.at(face) = {fromRows(zoom * row(0), zoom * row(1), place.y == 0 ? row(2) : -row(2)), place * faceTexels};
  }
  return map;
}

std::vector<CascadeSlice> cascadeSlices(const FrameView& view, const Bounds<double>& scene) {
  const Camera& camera = view.camera;
  const glm::dvec3 forward = view.forward;
  const glm::dvec3 centre = 0.5 * (scene.low + scene.high);
  const double middle = glm::dot(centre - camera.position, forward);
  const double reach = glm::dot(scene.high - centre, glm::abs(forward));
  const DepthRange depths{std::clamp<double>(middle - reach, camera.nearDistance, camera.farDistance),
                          std::clamp<double>(middle + reach, camera.nearDistance, camera.farDistance)};

  const Float4x4& projection = view.passView.clipFromView;
  // Rounded up, so that a slightly different lens or shape of picture keeps the maps.
  const double corner = powerAbove(std::hypot(1.0 / projection[0], 1.0 / projection[5]), 1.06);
  const double sceneRadius = radiusOf(scene);
  std::vector<CascadeSlice> slices = camera.projection == Projection::perspective
                                         ? perspectiveSlices(view, corner, depths, sceneRadius)
                                         : orthographicSlices(view, corner, depths, sceneRadius);
  // One that holds the whole scene never moves, and needs none after it.
  if (slices.back().radius >= sceneRadius) slices.back() = {centre, sceneRadius, infinity, infinity};
  slices.back().blendDepth = slices.back().endDepth = infinity;
  if (slices.size() > hlsl::mostCascades) slices.erase(slices.begin(), slices.end() - hlsl::mostCascades);
  return slices;
}

ShadowMap cascadeMap(const glm::dmat3& lightAxes, const CascadeSlice& slice, std::uint32_t texels) {
  const double halfWidth = slice.radius / (1.0 - 0.5 / halfCells - 2.0 * hlsl::shadowBorderTexels / texels);
  const double cell = halfWidth / halfCells;
  ShadowMap map{.origin = glm::transpose(lightAxes) * (glm::round(lightAxes * slice.centre / cell) * cell),
                .faceTexels = texels};
  map.faces[0].faceFromWorld = lightAxes / halfWidth;
  return map;
}

}  // namespace tessera::render
