#include "rays/view_layout.hpp"

#include "gpu/check.hpp"
#include "tessera/rays/caster_layout.h"

namespace tessera::rays {
namespace {

using Double4 = std::array<double, 4>;

// Vertices snap to this share of a pixel.
constexpr double subpixel = 1.0 / 256;

Double4 operator*(const Float4x4& matrix, const Double4& v) {
  Double4 result{};
  for (std::size_t i = 0; i < 16; ++i) result[i % 4] += matrix[i] * v[i / 4];
  return result;
}

double lengthOf(const Double4& v) {
  return std::hypot(v[0], v[1], v[2]);
}

hlsl::float4 toFloats(const Double4& v, double scale = 1.0) {
  return {toFloat(v[0] * scale), toFloat(v[1] * scale), toFloat(v[2] * scale), toFloat(v[3] * scale)};
}

void describeCamera(hlsl::TesseraShadowLayout& layout, const View& view) {
  const Float4x4& projection = view.clipFromView;
  const Float4x4 viewFromClip = gpu::inverse(projection);
  const Float4x4 worldFromView = gpu::inverse(view.viewFromWorld);
  const double sign = view.reversedDepth ? 1.0 : -1.0;
  const Double4 perX = viewFromClip * Double4{2.0 / view.viewport.width, 0, 0, 0};
  const Double4 perY = viewFromClip * Double4{0, -2.0 / view.viewport.height, 0, 0};
  const Double4 perNearness = viewFromClip * Double4{0, 0, sign, 0};
  layout.worldFromX = toFloats(worldFromView * perX);
  layout.worldFromY = toFloats(worldFromView * perY);
  layout.worldFromNearness = toFloats(worldFromView * perNearness);
  layout.worldFromOne = toFloats(worldFromView * (viewFromClip * Double4{-1, 1, 0, 1}));
  // All lines of sight meet where nearness is infinite.
  const bool perspective = gpu::isPerspective(projection);
  layout.camera = toFloats(worldFromView * perNearness, 1.0 / (perspective ? perNearness[3] : lengthOf(perNearness)));
  layout.camera[3] = perspective ? 1.0F : 0.0F;
  const Double4 nearest = worldFromView * (viewFromClip * Double4{0, 0, view.reversedDepth ? 1.0 : 0.0, 1});
  layout.eye = perspective ? layout.camera : toFloats(nearest, 1.0 / nearest[3]);
  layout.snapMetres = toFloat(subpixel * std::max(lengthOf(perX), lengthOf(perY)));
  layout.metresPerNearness = toFloat(perspective ? std::abs(perNearness[3] / projection[11]) : lengthOf(perNearness));
  layout.depthSign = static_cast<float>(sign);
  layout.farNearness = view.reversedDepth ? 0.0F : -1.0F;
}

}  // namespace

hlsl::TesseraShadowLayout layoutOf(const ShadowInput& input, const gpu::DepthInfo& depth, const Double3& anchor) {
  hlsl::TesseraShadowLayout layout{};
  describeCamera(layout, input.view);
  const auto [x, y, width, height] = input.view.viewport;
  layout.viewportOrigin = {x, y};
  layout.viewportSize = {width, height};
  layout.cellCount = {4 * gpu::divideUp(width, 16), 4 * gpu::divideUp(height, 16)};
  layout.depthStep = depth.step;
  layout.samples = depth.samples;
  layout.sampleShift = std::countr_zero(depth.samples);
  layout.shadowRows = depth.samples > 4 ? 2 : 1;
  for (std::uint32_t i = 0; i < std::max(depth.samples, 4U); ++i) {
    const std::array<float, 2> position = gpu::samplePosition(depth.samples, i % depth.samples);
    (i < 4 ? layout.firstSamplesX : layout.lastSamplesX)[i % 4] = position[0] - 0.5F;
    (i < 4 ? layout.firstSamplesY : layout.lastSamplesY)[i % 4] = position[1] - 0.5F;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [high, low] = gpu::split(input.origin[axis]);
    layout.origin[axis] = high;
    layout.originRemainder[axis] = low;
    layout.originFromAnchor[axis] = toFloat(input.origin[axis] - anchor[axis]);
  }
  layout.anchorRounding = hlsl::tesseraBoxRounding * largest(layout.originFromAnchor);
  return layout;
}

}  // namespace tessera::rays
