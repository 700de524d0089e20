// The constants of the sky.
#ifndef TESSERA_RENDER_BACKGROUND_LAYOUT_H
#define TESSERA_RENDER_BACKGROUND_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

struct SkyConstants {
  float3 forward;
  float exposure;
  float3 right;  // from the middle of the picture to its edge
  float peak;
  float3 up;
  float brightest;
  uint toneMap;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(SkyConstants, 64)

TESSERA_LAYOUT_END

#endif
