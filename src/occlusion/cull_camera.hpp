// A view as the culling shaders see it.
#pragma once

#include <array>
#include <tessera/indirect_culler.hpp>

#include "occlusion/layouts.h"

namespace tessera::occlusion {

/// The frustum's planes in the view's world, facing inwards, the near one first. They leave room for rounding,
/// and for lines and points, which reach beyond their vertices.
std::array<hlsl::float4, 6> frustumPlanes(const View& view);

/// Throws Error for an unfit view, and for a pyramid that was built for another. `pyramid` may be null.
hlsl::CullCamera cullCamera(const CullView& view, const DepthPyramid* pyramid);

bool isSameView(const View& a, const View& b);

}  // namespace tessera::occlusion
