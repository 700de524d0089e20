// The geometry that an occlusion query draws.
#pragma once

#include <array>
#include <cstdint>
#include <tessera/occlusion_queries.hpp>

#include "occlusion/layouts.h"

namespace tessera::occlusion {

/// In clip space. Bits 0, 1 and 2 of a corner's number choose its side along each axis.
using BoxCorners = std::array<hlsl::float4, 8>;

/// The faces that look at the camera are counter-clockwise.
inline constexpr std::array<std::uint16_t, 36> boxIndices{0, 2, 1, 1, 2, 3, 4, 5, 6, 6, 5, 7, 0, 1, 4, 4, 1, 5,
                                                          2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 5, 3, 7};

/// Corners whose front faces pass the depth test at every sample at which something within the box would.
/// `depthStep` is the distance between neighbouring values of the depth format.
BoxCorners queryCorners(const View& view, float depthStep, const QueryBox& box, QueryKind kind);

}  // namespace tessera::occlusion
