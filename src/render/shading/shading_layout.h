// What the depth and shading passes share with the C++ that records them.
#ifndef TESSERA_RENDER_SHADING_LAYOUT_H
#define TESSERA_RENDER_SHADING_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// As in TextureSlot. A draw's features have the bit 1 << slot for each texture that it has.
static const uint slotBaseColour = 0;
static const uint slotMetallicRoughness = 1;
static const uint slotNormal = 2;
static const uint slotOcclusion = 3;
static const uint slotEmissive = 4;
static const uint slotCustom0 = 15;
static const uint slotCustom1 = 16;
static const uint textureSlots = 17;

static const uint featureBlend = 1U << 17U;
static const uint featureMask = 1U << 18U;
static const uint featureFlat = 1U << 19U;
static const uint featureUnlit = 1U << 20U;
static const uint featureTextureTransforms = 1U << 21U;  // or the second UV set
static const uint featureVertexColours = 1U << 22U;

// What the two cheaper shaders can do. Anything more takes the general one.
static const uint plainFeatures = featureBlend | featureMask | featureFlat;
static const uint texturedFeatures = plainFeatures | 31U;

static const uint generalTier = 3;

// The rows of a material in its Buffer<float4>.
static const uint rowBaseColour = 0;
static const uint rowEmissive = 1;         // emissive, alpha cutoff
static const uint rowFactors = 2;          // metallic, roughness, normal scale, occlusion strength
static const uint rowGivenParameters = 3;  // a bit for each of the next four rows that is set
static const uint rowParameters = 4;
static const uint rowTextureTransforms = 8;  // for each slot: (u from uv0, uv1), (v from uv0, uv1), offset
static const uint materialRows = rowTextureTransforms + 3 * textureSlots;

// As in Show.
static const uint showLit = 0;
static const uint showLights = 1;
static const uint showOcclusion = 2;
static const uint showDepth = 3;
static const uint showNormals = 4;

struct FrameConstants {
  float4x4 clipFromEye;
  float4x4 eyeFromPixel;

  float3 eye;
  float exposure;
  float3 eyeRemainder;
  float perspective;  // 1, or 0 for an orthographic camera
  float3 forward;
  float brightest;  // that the colour buffer holds

  uint firstDirectionalLight;
  uint firstUnrangedLight;
  uint endOfLights;
  uint samples;

  uint show;
  uint metering;  // unlit surfaces are then left out, as exposure does not act on them
  uint2 padding;
};
TESSERA_LAYOUT_SIZE(FrameConstants, 208)

TESSERA_LAYOUT_END

#endif
