// What the shaders that store transparent fragments share with those that composite them.
#ifndef TESSERA_RENDER_LAYERS_LAYOUT_H
#define TESSERA_RENDER_LAYERS_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// What a pass does with a fragment.
static const uint tesseraStoreAll = 0;
static const uint tesseraRank = 1;          // finds each pixel's nearest
static const uint tesseraStoreNearest = 2;  // and sums up the others

// The words. After the first four comes each pixel's newest fragment, and in a band then each pixel's ranks and sums.
static const uint tesseraUsedWord = 0;
static const uint tesseraRanOutWord = 2;
static const uint tesseraFirstHeadWord = 4;
static const uint tesseraRanks = 33;  // one more than is kept: 16 layers, each with an edge through the pixel
static const uint tesseraPeakWord = tesseraRanks;          // the brightest channel of any fragment
static const uint tesseraSumWords = tesseraRanks + 1;      // four of what is added, as shares of that peak
static const uint tesseraHalvingWords = tesseraRanks + 5;  // three of what is kept
static const uint tesseraBandWords = tesseraRanks + 8;
static const float tesseraSumUnit = 16384;
static const float tesseraHalvingUnit = 4096;

struct TesseraLayerConstants {
  uint2 corner;  // of the pixels that have lists
  uint2 extent;

  uint2 size;  // of the picture
  uint mode;
  uint capacity;  // fragment 0 ends a list, and is not used

  uint samples;
  uint refracts;
  float brightest;
  uint mips;  // of the backdrop

  float4 sampleOffsets[8];  // from the pixel's centre
};
TESSERA_LAYOUT_SIZE(TesseraLayerConstants, 176)

TESSERA_LAYOUT_END

#endif
