// The scene's lights as they are kept on the GPU, and the constants of the dispatch that readies them for a frame.
#ifndef TESSERA_RENDER_LIGHT_LAYOUT_H
#define TESSERA_RENDER_LIGHT_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// In place of a range.
static const float noRange = -1.0F;
static const float directionalRange = -2.0F;

// Apart from the rest, as it is usually all that changes.
struct LightPosition {
  float4 high;
  float4 remainder;
};
TESSERA_LAYOUT_SIZE(LightPosition, 32)

struct StoredLight {
  float3 colour;
  float range;
  float3 direction;
  float cosOuter;  // -1 for no cone
  float coneScale;
  float castsShadows;
  float2 padding;
};
TESSERA_LAYOUT_SIZE(StoredLight, 48)

struct PrepareLightsConstants {
  float3 eye;
  uint slotCount;
  float3 eyeRemainder;
  uint appendedCount;  // lights whose records follow those of the slots
  float exposure;
  uint shadows;  // then no light is global
  float2 padding;
};
TESSERA_LAYOUT_SIZE(PrepareLightsConstants, 48)

TESSERA_LAYOUT_END

#endif
