// What the pass that picks a pixel is told, and the words that it writes.
#ifndef TESSERA_RENDER_PICK_LAYOUT_H
#define TESSERA_RENDER_PICK_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

static const uint pickedDepthWord = 0;
static const uint pickedCountWord = 1;
static const uint pickedSlotWords = 2;

struct PickConstants {
  uint2 pixel;
  uint slotCount;  // these three as in GpuLights
  uint firstGlobalRecord;

  uint globalLightCount;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(PickConstants, 32)

TESSERA_LAYOUT_END

#endif
