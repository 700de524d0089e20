// What ShadowTracer's dispatches share with the C++ that records them.
#ifndef TESSERA_RAYS_KERNEL_LAYOUT_H
#define TESSERA_RAYS_KERNEL_LAYOUT_H

#include "lights/hidden_layout.h"

TESSERA_LAYOUT_BEGIN

#define TRACER_THREADS 64
#define SETTLE_THREADS 32

// A box around points from which rays start is four float4s. See bounds.hlsli.
static const uint boundRows = 4;

// The words of the counter buffer. Those of pools count what was wanted, which may be more than there is room for.
static const uint counterRanOut = 0;  // with the next, a predicate
static const uint counterEntries = 2;  // in units of entryUnit, as is the next, so that neither can wrap
static const uint counterShadows = 3;
static const uint counterCandidates = 4;
static const uint counterTransparentPatches = 5;
static const uint counterFullestFragments = 6;
static const uint counterShadowsGiven = 7;  // the end of the units that found room
static const uint counterBeams = 8;
static const uint counterJobs = 9;
static const uint counterQueued = 10;
static const uint counterSamples = 11;
static const uint counterListLengths = 12;  // two words, as is the next
static const uint counterRays = 14;
static const uint counterOpenRegions = 16;  // one for each level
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
  uint settleGroups;

  uint rayGroups;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(TraceConstants, 64)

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
