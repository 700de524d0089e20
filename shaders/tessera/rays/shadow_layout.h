// What ShadowTracer finds, as the GPU holds it. Not for hosts: tessera/shadows.hlsli needs it.
//
// A patch is the samples of one cell of 4x4 pixels that share a light list. Each cluster of the light grid is one,
// with the same index, and the patches of transparent surfaces follow. A patch has a record: the offset and the
// length of its list, and the range of nearness of its cluster. An entry of a list is the index of a light that all
// samples see, or the row of a shadow:
//
//   the light; a tint and flags; a bit for each sample that sees the light, in that tint
//
// With 8 samples a pixel a shadow has a second row, alike but for the bits. A tint is three square roots of 10 bits.
#ifndef TESSERA_RAYS_SHADOW_LAYOUT_H
#define TESSERA_RAYS_SHADOW_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// In a record's length.
static const uint tesseraPatchUntraced = 1U << 31U;  // the list is the light grid's: whoever reads it traces the rays
static const uint tesseraPatchUneven = 1U << 30U;    // it matters which samples of a pixel ask
static const uint tesseraPatchLengthMask = tesseraPatchUneven - 1;

static const uint tesseraEntryIsShadow = 1U << 31U;

static const uint tesseraWhite = (1U << 30U) - 1;
// A shadow's flags.
static const uint tesseraShadowTinted = 1U
                                        << 30U;  // in place of the bits: where each sample's tint lies among the lists
static const uint tesseraShadowUntraced = 2U << 30U;
static const uint tesseraShadowNone = 3U << 30U;

// Transparent fragments are counted in this many words, so that pixels seldom wait for one another. After those,
// each cell has two for the depths of its fragments, and each pixel one for its newest.
static const uint tesseraFragmentCounters = 256;

struct TesseraShadowLayout {
  // To a homogeneous point of the world, from a place in the viewport and its nearness.
  float4 worldFromX;
  float4 worldFromY;
  float4 worldFromNearness;
  float4 worldFromOne;
  float4 camera;  // its position and 1, or the direction towards it and 0
  float4 eye;     // its position, or the middle of its near plane

  // From the pixel's centre.
  float4 firstSamplesX;
  float4 firstSamplesY;
  float4 lastSamplesX;
  float4 lastSamplesY;

  float3 origin;
  uint rootTags;
  float3 originRemainder;
  uint samples;
  float3 originFromAnchor;  // the top level's boxes are measured from the anchor
  float anchorRounding;

  float snapMetres;         // how far the rasterizer may move a surface sideways, at a clip w of 1
  float metresPerNearness;  // at a clip w of 1
  float depthStep;
  float depthSign;

  uint2 viewportOrigin;
  uint2 viewportSize;

  uint2 cellCount;  // in whole tiles
  float farNearness;
  uint shadowRows;

  uint fragmentCapacity;  // 0 if transparent surfaces were not announced
  uint firstPixelWord;
  uint sampleShift;
  uint eyeIsOutdoors;
};
TESSERA_LAYOUT_SIZE(TesseraShadowLayout, 272)

TESSERA_LAYOUT_END

#endif
