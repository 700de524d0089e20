// What the shadow passes and shadows.hlsli share with the C++ that records them.
#ifndef TESSERA_RENDER_SHADOW_LAYOUT_H
#define TESSERA_RENDER_SHADOW_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

static const uint mostLocalShadows = 16;  // point and spot lights
static const uint mostSunShadows = 4;     // directional lights
static const uint mostCascades = 8;

// A face of a map is cleared and redrawn in cells, one for each bit of a 64-bit mask.
static const uint shadowCellsAcross = 8;
// Each face reaches this many texels past the directions that it serves, so that no filter leaves it.
static const uint shadowBorderTexels = 7;

// The shadow table is a Buffer<float4>: one of these for each shadowed light, then the cascades.
struct ShadowedLight {
  float3 right;
  float strength;
  float3 up;
  float layer;  // of a directional light: the row of its first cascade
  float3 forward;
  float nearDistance;
  float3 position;  // in eye space
  float zoom;       // scales a face's tangents to -1..1

  float faceTexels;
  float leastForward;  // keeps a spot's lookups off the face behind it
  float forwardBias;   // keeps a narrow spot's lookups on its one face
  float padding;
};
TESSERA_LAYOUT_SIZE(ShadowedLight, 80)
static const uint shadowedLightRows = 5;

struct Cascade {
  float3 offset;  // from the light's axes at the eye to texels and depth, after scaling
  float texelsPerMetre;
  float layer;
  float blendScale;  // from view depth to the share of the next cascade
  float blendOffset;
  float padding;
};
TESSERA_LAYOUT_SIZE(Cascade, 32)
static const uint cascadeRows = 2;

struct ShadowConstants {
  float4 nearCascadeEnds;  // view depths
  float4 farCascadeEnds;

  uint firstLight;  // the shadowed lights' records follow one another, points and spots first
  uint localCount;
  float cascadeTexelUv;
  float strayPixels;  // how far from its surface a shaded point may lie

  float2 localTexelUv;
  float2 pixelMetres;  // a pixel's width: for each metre of view depth, and at none
};
TESSERA_LAYOUT_SIZE(ShadowConstants, 64)

// For decide_maps.hlsl, a uint4 for each point or spot light.
struct MapRequest {
  uint layer;
  uint stamp;   // of the newest change to the map
  uint query;   // or noQuery
  uint record;  // the light's
};
TESSERA_LAYOUT_SIZE(MapRequest, 16)
static const uint noQuery = 0xFFFFFFFFU;

TESSERA_LAYOUT_END

#endif
