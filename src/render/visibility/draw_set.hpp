// The sets of objects that a frame draws.
#pragma once

#include <cstddef>

namespace tessera::render {

enum class DrawSet {
  early,        ///< Opaque and masked objects, for the depth pass before the occlusion test.
  late,         ///< Those that the test found visible and that were not drawn early.
  opaque,       ///< All visible ones, in the one total order.
  transparent,  ///< From back to front.
  culled,       ///< In the frustum, but hidden. Only under Show::occlusion.
};

/// With no more transparent objects than this in the frustum, each is bound and drawn alone, so that glass can
/// be given a picture of the glass behind it.
inline constexpr std::size_t mostTransparentDrawnAlone = 16;

}  // namespace tessera::render
