// Finds the depths at which each bin may hold a transparent surface.
#pragma once

#include <cstdint>
#include <span>
#include <tessera/box.hpp>

#include "lights/cull_layout.h"

namespace tessera {

/// Widens each bin's range of nearness to hold the boxes that overlap it. `bins` are in rows of `columns`.
void includeBoxes(std::span<const Box> boxes, const View& view, std::span<hlsl::float2> bins, std::uint32_t columns);

}  // namespace tessera
