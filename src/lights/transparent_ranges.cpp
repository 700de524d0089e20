#include "lights/transparent_ranges.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tessera {
namespace {

using Point = std::array<double, 4>;

Point transform(const Float4x4& matrix, const Point& point) {
  Point result{};
  for (std::size_t i = 0; i < 16; ++i) result[i % 4] += matrix[i] * point[i / 4];
  return result;
}

// A box in normalized device coordinates.
struct Extent {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  std::array<double, 3> low{infinity, infinity, infinity};
  std::array<double, 3> high{-infinity, -infinity, -infinity};

  void include(const Point& clip) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], clip[axis] / clip[3]);
      high[axis] = std::max(high[axis], clip[axis] / clip[3]);
    }
  }
};

// Of the part of a box that lies beyond the near plane. The whole view, if the box is too large for that to be known.
Extent project(const Box& box, const View& view) {
  constexpr Extent wholeView{{-1.0, -1.0, 0.0}, {1.0, 1.0, 1.0}};
  std::array<Point, 8> corners{};
  std::array<double, 8> beyondNear{};
  double size = 0.0;
  for (std::size_t i = 0; i < 8; ++i) {
    const auto along = [&](std::size_t axis) { return ((i >> axis) & 1U) != 0 ? box.high[axis] : box.low[axis]; };
    corners[i] = transform(view.clipFromView, transform(view.viewFromWorld, {along(0), along(1), along(2), 1.0}));
    beyondNear[i] = view.reversedDepth ? corners[i][3] - corners[i][2] : corners[i][2];
    for (const double coordinate : corners[i]) size += std::abs(coordinate);
  }
  if (!std::isfinite(size)) return wholeView;
  Extent extent;
  for (std::size_t i = 0; i < 8; ++i) {
    if (beyondNear[i] < 0.0) continue;
    extent.include(corners[i]);
    for (const std::size_t other : {i ^ 1U, i ^ 2U, i ^ 4U}) {
      if (beyondNear[other] >= 0.0) continue;
      const double t = beyondNear[i] / (beyondNear[i] - beyondNear[other]);
      Point cut{};
      for (std::size_t k = 0; k < 4; ++k) cut[k] = std::lerp(corners[i][k], corners[other][k], t);
      // The corners' rounding errors are in the cut too, however small it is.
      if (cut[3] < 1e-11 * size) return wholeView;
      extent.include(cut);
    }
  }
  return extent;
}

}  // namespace

void includeBoxes(std::span<const Box> boxes, const View& view, std::span<hlsl::float2> bins, std::uint32_t columns) {
  const double width = view.viewport.width;
  const double height = view.viewport.height;
  // Lines and points are drawn a little beyond their vertices.
  constexpr double marginPixels = 2.0;
  for (const Box& box : boxes) {
    const auto [low, high] = project(box, view);
    const double left = (1.0 + low[0]) * width / 2 - marginPixels;
    const double right = (1.0 + high[0]) * width / 2 + marginPixels;
    const double top = (1.0 - high[1]) * height / 2 - marginPixels;
    const double bottom = (1.0 - low[1]) * height / 2 + marginPixels;
    const bool onScreen = left < width && right > 0.0 && top < height && bottom > 0.0;
    if (!onScreen) continue;

    const auto depth = [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); };
    const float lowest = view.reversedDepth ? depth(low[2]) : -depth(high[2]);
    const float highest = view.reversedDepth ? depth(high[2]) : -depth(low[2]);
    const auto bin = [](double pixel, double size) {
      return static_cast<std::uint32_t>(std::clamp(pixel, 0.0, size - 1)) / hlsl::lightBinSize;
    };
    for (std::uint32_t y = bin(top, height); y <= bin(bottom, height); ++y) {
      for (std::uint32_t x = bin(left, width); x <= bin(right, width); ++x) {
        hlsl::float2& range = bins[y * columns + x];
        range = {std::min(range[0], lowest), std::max(range[1], highest)};
      }
    }
  }
}

}  // namespace tessera
