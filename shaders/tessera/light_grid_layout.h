// The light grid, as LightCuller writes it and light_grid.hlsli reads it.
//
// The screen is divided into tiles of 16x16 pixels. A tile has up to 32 clusters for opaque surfaces and up
// to 32 for transparent ones, and each cluster has a list: an offset and a count in one buffer of indices.
//
//   opaque       4x4 cells of 4x4 pixels. A cell has two records, for its nearer and its farther surfaces:
//                offset, count, and the lowest and highest nearness that the list holds for.
//   transparent  slices by depth. A tile has a header (lowest and highest nearness, slices per key, last
//                slice) and then a record for each slice: offset, count.
//
// Nearness is depth with the sign that makes it rise towards the camera.
#ifndef TESSERA_LIGHT_GRID_LAYOUT_H
#define TESSERA_LIGHT_GRID_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

static const uint tesseraTileSize = 16;
static const uint tesseraCellSize = 4;
static const uint tesseraClustersPerTile = 32;

struct TesseraLightGridLayout {
  uint2 viewportOrigin;
  uint cellColumns;
  uint tileColumns;

  float depthSign;
  float keyBias;
  uint firstTransparentRecord;  // 0 if there are no transparent lists
  uint strayPointsUseSlices;

  uint cellShift;  // from a pixel to its cell
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(TesseraLightGridLayout, 48)

TESSERA_LAYOUT_END

#ifndef __cplusplus

// An integer that rises with nearness: like the logarithm of 1 / distance under perspective, as a float's
// bits do, and linearly under an orthographic projection, whose bias puts all depths into one octave.
uint tesseraDepthKey(TesseraLightGridLayout grid, float nearness) {
  return asuint(max(nearness + grid.keyBias, 1e-30));
}

uint tesseraCellRecord(TesseraLightGridLayout grid, uint2 cell) {
  return 2 * (cell.y * grid.cellColumns + cell.x);
}

uint tesseraSliceHeader(TesseraLightGridLayout grid, uint2 tile) {
  return grid.firstTransparentRecord + (tesseraClustersPerTile + 1) * (tile.y * grid.tileColumns + tile.x);
}

#endif
#endif
