// What the depth and shading passes share with the C++ that records them.
#ifndef TESSERA_RENDER_SHADING_LAYOUT_H
#define TESSERA_RENDER_SHADING_LAYOUT_H

#include "render/resident/material_layout.h"

TESSERA_LAYOUT_BEGIN

// What the tiers of shaders can do; see scene_bindings.hlsli.
static const uint plainFeatures = featureBlend | featureMask | featureCoverageMips | featureFlat;
static const uint tesseraCoreTextures = 31U;
static const uint extendedFeatures = featureSpecular | featureAnisotropy | featureClearcoat | featureSheen |
                                     featureTransmission | featureRefraction | featureCustom;
static const uint generalTier = 4;

static const uint albedoTableSize = 32;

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
  uint toneMap;  // see early_tone_map.h
  float2 size;   // in pixels

  float environmentScale;  // from its cube maps to exposed radiance; 0 for none
  float environmentLastMip;
  float2 padding;
};
TESSERA_LAYOUT_SIZE(FrameConstants, 224)

TESSERA_LAYOUT_END

#endif
