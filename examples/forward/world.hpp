// The examples' scene: a yard at night, with two walls and rows of pillars. Every object is a cube, stretched.
#pragma once

#include <tessera/instance.h>

#include <cstdint>
#include <tessera/box.hpp>
#include <vector>

/// The engine's own light. Tessera never sees it.
struct Lamp {
  tessera::Float3 position;
  float radius;
  tessera::Float3 colour;
  float power;
};

/// The indirect culler reads transforms in this layout. The other passes leave it to the engine.
using Object = tessera::hlsl::TesseraInstance;

inline constexpr tessera::Box cube{{-1, -1, -1}, {1, 1, 1}};
inline const std::vector<float> cubeCorners{-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                            -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
inline const std::vector<std::uint32_t> cubeIndices{0, 2, 3, 0, 3, 1, 5, 7, 6, 5, 6, 4, 4, 6, 2, 4, 2, 0,
                                                    1, 3, 7, 1, 7, 5, 2, 6, 7, 2, 7, 3, 4, 0, 1, 4, 1, 5};

struct World {
  /// The first objects are the ground and the walls; the pillars follow.
  static constexpr std::uint32_t firstPillar = 3;

  World(std::uint32_t pillarsPerRow, std::uint32_t lampCount);

  std::vector<Object> objects;
  std::vector<Lamp> lamps;
};

/// Left-handed, with depth from 0 at the near plane to 1 at the far one. The passes take other conventions too.
tessera::View makeView(std::uint32_t width, std::uint32_t height);
