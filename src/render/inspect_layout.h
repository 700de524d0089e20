// What the inspecting pass is told, and the words that it writes.
#ifndef TESSERA_RENDER_INSPECT_LAYOUT_H
#define TESSERA_RENDER_INSPECT_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

static const uint inspectSide = 64;  // of the grid of pixels that are metered
static const uint inspectListed = 256;

static const uint inspectedDepthWord = 0;
static const uint inspectedCountWord = 1;
static const uint inspectedSlotWords = 2;
static const uint inspectedLuminanceWords = inspectedSlotWords + inspectListed;
static const uint inspectedWords = inspectedLuminanceWords + inspectSide * inspectSide;

struct InspectConstants {
  uint2 size;
  uint2 pixel;

  uint slotCount;  // these three as in GpuLights
  uint firstGlobalRecord;
  uint globalLightCount;
  uint padding;
};
TESSERA_LAYOUT_SIZE(InspectConstants, 32)

TESSERA_LAYOUT_END

#endif
