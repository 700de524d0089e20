// What pixel_lists.hlsl is told, and what it counts.
#ifndef TESSERA_BENCH_PIXEL_LISTS_LAYOUT_H
#define TESSERA_BENCH_PIXEL_LISTS_LAYOUT_H

#include "tessera/light_grid_layout.h"

TESSERA_LAYOUT_BEGIN

static const uint counterPoolUsed = 0;
static const uint counterListLengths = 1;
static const uint counterPixels = 2;

struct PixelListConstants {
  TesseraLightGridLayout grid;
  float4x4 viewFromClip;
  float4x4 worldFromView;

  uint2 size;
  uint lightCount;
  uint poolEntries;
};
TESSERA_LAYOUT_SIZE(PixelListConstants, 192)

TESSERA_LAYOUT_END

#endif
