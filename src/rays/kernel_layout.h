// What ShadowTracer's dispatches share with the C++ that records them.
#ifndef TESSERA_RAYS_KERNEL_LAYOUT_H
#define TESSERA_RAYS_KERNEL_LAYOUT_H

#include "lights/hidden_layout.h"

TESSERA_LAYOUT_BEGIN

#define TRACER_THREADS 64

// A box around points from which rays start is four float4s. See bounds.hlsli.
static const uint boundRows = 4;

// The words of the counter buffer. Those of pools count what was wanted, which may be more than there is room for.
static const uint counterEntries = 0;  // in units of entryUnit, as is the next, so that neither can wrap
static const uint counterShadows = 1;
static const uint counterCandidates = 2;
static const uint counterTransparentPatches = 3;
static const uint counterFullestFragments = 4;
static const uint counterQueued = 5;
static const uint counterSamples = 6;
static const uint counterListLengths = 7;  // two words, as is the next
static const uint counterRays = 9;
static const uint counterShadowsGiven = 11;  // the end of the units that found room
static const uint counterBeams = 12;
static const uint counterRanOut = 13;
static const uint counterOpenRegions = 14;  // one for each level
static const uint mostLevels = 7;
static const uint tracerCounterCount = counterOpenRegions + mostLevels;

static const uint entryUnit = 64;
static const uint patchesInDispatchRow = 16384;

struct TraceConstants {
  HiddenLayout hidden;

  uint lightCount;
  uint entryUnits;  // these four are capacities
  uint shadowUnits;
  uint candidateWords;

  uint transparentPatches;
  uint everyRay;
  uint beamGroups;
  uint rayGroups;
};
TESSERA_LAYOUT_SIZE(TraceConstants, 48)

// A region of level n is 4^n cells wide, so a tile is one of level 1.
struct RegionConstants {
  HiddenLayout hidden;

  uint2 regionCount;
  uint2 childCount;

  uint level;  // of the regions
  uint lightCount;
  uint atTop;  // every light is open in every region
  uint queueCapacity;

  uint threadCount;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(RegionConstants, 64)

TESSERA_LAYOUT_END

#endif
