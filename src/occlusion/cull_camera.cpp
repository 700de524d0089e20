#include "occlusion/cull_camera.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/check.hpp"
#include "gpu/view_math.hpp"
#include "occlusion/recording.hpp"
#include "tessera/instance.h"

namespace tessera::occlusion {
namespace {

using Row = std::array<double, 4>;

constexpr double overhangPixels = 2;

// The function of a point in the world that gives `weights` times its clip coordinates.
Row combineRows(const View& view, const Row& weights) {
  Row inView{};
  Row inWorld{};
  for (std::size_t i = 0; i < 16; ++i) inView[i / 4] += weights[i % 4] * view.clipFromView[i];
  for (std::size_t i = 0; i < 16; ++i) inWorld[i / 4] += inView[i % 4] * view.viewFromWorld[i];
  return inWorld;
}

hlsl::float4 toFloats(const Row& row, double scale = 1) {
  hlsl::float4 result{};
  std::ranges::transform(row, result.begin(), [&](double value) { return static_cast<float>(value * scale); });
  return result;
}

}  // namespace

std::array<hlsl::float4, 6> frustumPlanes(const View& view) {
  const double x = 1 + 2 * overhangPixels / view.viewport.width;
  const double y = 1 + 2 * overhangPixels / view.viewport.height;
  const double slack = hlsl::relativeError * std::abs(gpu::depthConstant(view.clipFromView));
  const Row depthZero{0, 0, 1, slack};
  const Row depthOne{0, 0, -1, 1 + slack + 2 * hlsl::relativeError};
  const std::array<Row, 6> weights{view.reversedDepth ? depthOne : depthZero,
                                   view.reversedDepth ? depthZero : depthOne,
                                   Row{1, 0, 0, x},
                                   Row{-1, 0, 0, x},
                                   Row{0, 1, 0, y},
                                   Row{0, -1, 0, y}};
  std::array<hlsl::float4, 6> planes{};
  std::ranges::transform(weights, planes.begin(), [&](const Row& side) {
    const Row plane = combineRows(view, side);
    const double length = std::hypot(plane[0], plane[1], plane[2]);
    // A far plane at infinity has no direction, and excludes nothing.
    return length > 0 ? toFloats(plane, 1 / length) : hlsl::float4{0, 0, 0, 1};
  });
  return planes;
}

hlsl::CullCamera cullCamera(const CullView& cullView, const DepthPyramid* pyramid) {
  const View& view = cullView.view;
  gpu::validate(view);
  gpu::require(std::has_single_bit(cullView.samples) && cullView.samples <= 16,
               "CullView::samples must be the target's: 1, 2, 4, 8 or 16");
  gpu::require(bufferBytes(cullView.instances) >= sizeof(hlsl::TesseraInstance),
               "CullView::instances must be a buffer");

  const Float4x4& projection = view.clipFromView;
  const bool perspective = gpu::isPerspective(projection);
  const double halfWidth = view.viewport.width / 2.0;
  const double halfHeight = view.viewport.height / 2.0;
  hlsl::CullCamera camera{};
  camera.rows[0] = toFloats(combineRows(view, {halfWidth, 0, 0, halfWidth}));
  camera.rows[1] = toFloats(combineRows(view, {0, -halfHeight, 0, halfHeight}));
  camera.rows[2] = toFloats(combineRows(view, {0, 0, 1, 0}));
  camera.rows[3] = toFloats(combineRows(view, {0, 0, 0, 1}));
  std::ranges::copy(frustumPlanes(view), camera.planes);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [high, low] = gpu::split(cullView.origin[axis]);
    gpu::require(std::isfinite(high), "CullView::origin is not finite");
    camera.origin[axis] = high;
    camera.originRemainder[axis] = low;
    camera.eyeDistance += std::abs(view.viewFromWorld[12 + axis]);
  }
  const auto clipPerUnit = [&](std::size_t row) {
    return std::hypot(projection[row], projection[4 + row], projection[8 + row]) + std::abs(projection[11]);
  };
  camera.pixelsPerUnit = static_cast<float>(std::max(halfWidth * clipPerUnit(0), halfHeight * clipPerUnit(1)));
  camera.size = {static_cast<float>(view.viewport.width), static_cast<float>(view.viewport.height)};
  for (std::uint32_t i = 0; i < cullView.samples; ++i) {
    const auto [x, y] = gpu::samplePosition(cullView.samples, i);
    camera.sampleReach = std::max({camera.sampleReach, std::abs(x - 0.5F), std::abs(y - 0.5F)});
  }
  camera.towardsEye = view.reversedDepth ? 1.0F : -1.0F;
  camera.depthConstant = gpu::depthConstant(projection);
  camera.depthPerUnit = perspective ? 0.0F : std::abs(projection[10]);
  if (pyramid != nullptr) {
    const DepthPyramid::Contents& contents = pyramid->contents();
    gpu::require(contents.samples == cullView.samples && isSameView(contents.view, view),
                 "the DepthPyramid was not built for this view and number of samples");
    camera.depthStep = contents.depthStep;
    camera.hasPyramid = 1;
    camera.pyramidShape = contents.shape;
  }
  return camera;
}

bool isSameView(const View& a, const View& b) {
  return a.viewFromWorld == b.viewFromWorld && a.clipFromView == b.clipFromView && a.reversedDepth == b.reversedDepth &&
         a.viewport.width == b.viewport.width && a.viewport.height == b.viewport.height;
}

}  // namespace tessera::occlusion
