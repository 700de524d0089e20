// What the four dispatches of light culling share with the C++ that records them.
#ifndef TESSERA_CULL_LAYOUT_H
#define TESSERA_CULL_LAYOUT_H

#include "lights/hidden_layout.h"
#include "tessera/light_grid_layout.h"

TESSERA_LAYOUT_BEGIN

// Bins are the level above the tiles.
static const uint lightBinSize = 64;
#define LIGHTS_PER_BINNING_GROUP 256

// The pool is handed out in units of this many entries, so that its counter cannot wrap.
static const uint lightPoolUnit = 16;

// The words of the counter buffer.
static const uint counterPoolUsed = 0;
static const uint counterPoolMissing = 1;
static const uint counterCoveredPixels = 2;
static const uint counterListLengthsLow = 3;
static const uint counterListLengthsHigh = 4;
static const uint lightCounterCount = 5;

// A "set" is the opaque lists (0) or the transparent ones (1).
struct LightCullConstants {
  TesseraLightGridLayout grid;
  HiddenLayout hidden;
  float4x4 viewFromWorld;
  float4x4 clipFromView;
  float4x4 viewFromClip;

  uint2 viewportSize;
  uint2 binCount;

  uint2 listCount;  // bins share a list, in squares of 2^listShift, when there are very many lights
  uint listShift;
  uint wordsPerList;  // of the bit mask, which has a bit for each light

  uint lightCount;
  uint setCount;
  uint poolFirstUnit;  // the units before it hold the list of all lights
  uint poolUnits;

  float farNearness;
  float depthStep;
  float leastInverseW;
  float positionError;

  float pixelHalfSize;  // how far from a pixel's centre its lit point may be
  float leastSliceKeys;
  uint rowStride;  // threads that share a light take turns with the rows of bins
  uint everyLight;

  uint2 firstTile;  // of those that get lists: at least one
  uint2 endTile;
  uint2 firstBin;  // of those that hold them
  uint2 endBin;

  uint samples;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(LightCullConstants, 384)

TESSERA_LAYOUT_END

#endif
