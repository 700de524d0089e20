// What the passes work out from a host's View, boxes and depth buffer.
#pragma once

#include <bit>
#include <tessera/box.hpp>
#include <tessera/pass.hpp>

namespace tessera::gpu {

/// Worked out in doubles. Throws Error for a matrix that has none.
Float4x4 inverse(const Float4x4& matrix);

inline bool isPerspective(const Float4x4& clipFromView) {
  return clipFromView[11] != 0.0F;
}

/// The part of a depth that does not vary with distance. Rounding errors grow with it.
float depthConstant(const Float4x4& clipFromView);

/// From the pixel's corner, in Direct3D's standard pattern for 1, 2, 4, 8 or 16 samples.
std::array<float, 2> samplePosition(std::uint32_t samples, std::uint32_t index);

/// A double as a float, and what that leaves over. By masking: the vectorizer of GCC 12, which is Debian's MinGW,
/// drops a conversion to float and back.
inline std::array<float, 2> split(double value) {
  const auto cut = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~std::uint64_t{0x1FFFFFFF});
  return {static_cast<float>(cut), static_cast<float>(value - cut)};
}

/// Throws Error for a view that breaks View's contract.
void validate(const View& view);
/// Throws Error for a box that is inside out or not finite.
void validate(const Box& box);

/// Grows `box` to hold the point.
void include(Box& box, const Float3& point);

/// The distance between neighbouring values of a depth view's format; 0 for floats. Throws Error for any other format.
float depthStepOf(DXGI_FORMAT format);

struct DepthInfo {
  std::uint32_t samples = 1;
  float step = 0.0F;  ///< As depthStepOf() gives it.
};

/// Throws Error unless shaders can read `depth` and the viewport lies within it.
DepthInfo describeDepth(ID3D12Resource* depth, const Viewport& viewport);

}  // namespace tessera::gpu
