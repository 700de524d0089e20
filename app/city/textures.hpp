// The city's generated textures. All of them tile.
#pragma once

#include <memory>
#include <tessera/image.hpp>

namespace tessera::app::city {

using SharedImage = std::shared_ptr<const Image>;

struct SurfaceTextures {
  SharedImage colour;
  SharedImage roughness;
  SharedImage normal;
};

/// Damp grit, with smooth puddles.
SurfaceTextures asphaltTextures();
/// Slabs or bricks with joints. Every other row is shifted by `stagger` of a slab.
SurfaceTextures slabTextures(int columns, int rows, float stagger, float roughness);

/// A square grid of windows seen from outside at night. Each row has one mood.
SharedImage roomsTexture();
inline constexpr int roomsAcross = 8;
inline constexpr int warmRoomRows = 4;  ///< The first rows. Then come offices, and one row of dark rooms.
inline constexpr int officeRows = 3;

/// Clouds that the city lights from below, from the horizon at the bottom to black at the top.
SharedImage skyTexture();

}  // namespace tessera::app::city
