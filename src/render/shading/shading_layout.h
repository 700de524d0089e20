// What the depth and shading passes share with the C++ that records them.
#ifndef TESSERA_RENDER_SHADING_LAYOUT_H
#define TESSERA_RENDER_SHADING_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// As in TextureSlot. A draw's features have the bit 1 << slot for each texture that it has.
static const uint slotNormal = 2;
static const uint slotAnisotropy = 5;
static const uint slotClearcoatNormal = 8;
static const uint textureSlots = 17;

static const uint featureBlend = 1U << 17U;
static const uint featureMask = 1U << 18U;
static const uint featureFlat = 1U << 19U;
static const uint featureUnlit = 1U << 20U;
static const uint featureTextureTransforms = 1U << 21U;  // or the second UV set
static const uint featureVertexColours = 1U << 22U;
static const uint featureSpecular = 1U << 23U;  // or an index of refraction
static const uint featureAnisotropy = 1U << 24U;
static const uint featureClearcoat = 1U << 25U;
static const uint featureSheen = 1U << 26U;
static const uint featureTransmission = 1U << 27U;
static const uint featureRefraction = 1U << 28U;  // transmission that bends or blurs
static const uint featureCustom = 1U << 29U;

// What the tiers of shaders can do; see scene_bindings.hlsli.
static const uint plainFeatures = featureBlend | featureMask | featureFlat;
static const uint texturedFeatures = plainFeatures | 31U;
static const uint extendedFeatures = featureSpecular | featureAnisotropy | featureClearcoat | featureSheen |
                                     featureTransmission | featureRefraction | featureCustom;
static const uint generalTier = 4;

static const uint albedoTableSize = 32;

// The rows of a material in its Buffer<float4>.
static const uint rowBaseColour = 0;
static const uint rowEmissive = 1;         // emissive, alpha cutoff
static const uint rowFactors = 2;          // metallic, roughness, normal scale, occlusion strength
static const uint rowSpecular = 3;         // colour, strength
static const uint rowAnisotropy = 4;       // the direction times the strength
static const uint rowClearcoat = 5;        // strength, roughness, normal scale
static const uint rowSheen = 6;            // colour, roughness
static const uint rowTransmission = 7;     // transmission, thickness, index of refraction
static const uint rowAbsorption = 8;       // how often each channel halves in a metre
static const uint rowGivenParameters = 9;  // a bit for each of the next four rows that is set
static const uint rowParameters = 10;
static const uint rowTextureTransforms = 14;  // for each slot: (u from uv0, uv1), (v from uv0, uv1), offset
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
  uint firstGlobalPoint;
  uint endOfLights;
  uint samples;

  uint show;
  uint metering;  // 1 for the picture that exposure.hpp wants
  float2 size;    // in pixels

  float environmentScale;  // from its cube maps to exposed radiance; 0 for none
  float environmentLastMip;
  uint toneMap;
  float padding;
};
TESSERA_LAYOUT_SIZE(FrameConstants, 224)

TESSERA_LAYOUT_END

#endif
