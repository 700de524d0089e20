// The constants that follow from a ShadowTracer's view and depth buffer.
#pragma once

#include <tessera/shadow_tracer.hpp>

#include "gpu/view_math.hpp"
#include "rays/geometry.hpp"
#include "tessera/rays/shadow_layout.h"

namespace tessera::rays {

/// All but what the casters' trees and the pools have to say.
hlsl::TesseraShadowLayout layoutOf(const ShadowInput& input, const gpu::DepthInfo& depth, const Double3& anchor);

}  // namespace tessera::rays
