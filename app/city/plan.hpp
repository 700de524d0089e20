// The street plan, in metres. Streets cross at whole multiples of `pitch`; the avenue runs along -Z at X = 0.
#pragma once

#include "city/shape.hpp"
#include "common/random.hpp"

namespace tessera::app::city {

inline constexpr float laneWidth = 3.25F;
inline constexpr float roadHalfWidth = 2 * laneWidth;
inline constexpr float pavementWidth = 4.5F;
inline constexpr float kerbHeight = 0.14F;

/// A block is three lots wide, with a courtyard in the middle.
inline constexpr float lotWidth = 16.0F;
inline constexpr float blockHalfWidth = 1.5F * lotWidth;
inline constexpr float pitch = 2 * (blockHalfWidth + pavementWidth + roadHalfWidth);

/// The ground floor has two shops on each street side, between square corner piers.
inline constexpr float groundFloorHeight = 4.8F;
inline constexpr float shopDepth = 1.8F;
inline constexpr float shopWidth = lotWidth / 2 - shopDepth;

/// Blocks lie on both sides of the avenue, and from Z = 0 onwards.
inline constexpr int blocksEachSide = 2;
inline constexpr int blockRows = 5;

/// The frame of one of a square's four sides: X runs along it from its middle, and Z points outwards.
inline Place sideOf(int side, float halfWidth) {
  const Place turn{.yawRadians = static_cast<float>(side) * pi / 2};
  return turn * Place{{0.0F, 0.0F, halfWidth}};
}

/// Calls `visit(place)` with the middle of each block, at the height of the road.
template <class Visit>
void forEachBlock(Visit visit) {
  for (int row = 0; row < blockRows; ++row) {
    for (int column = -blocksEachSide; column < blocksEachSide; ++column) {
      visit(Place{pitch * (vec3(column, 0, -row) + vec3(0.5F, 0.0F, -0.5F))});
    }
  }
}

}  // namespace tessera::app::city
