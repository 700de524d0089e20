// What ShadowTracer's dispatches share with the C++ that records them.
#ifndef TESSERA_RAYS_KERNEL_LAYOUT_H
#define TESSERA_RAYS_KERNEL_LAYOUT_H

#include "lights/hidden_layout.h"

TESSERA_LAYOUT_BEGIN

#define TRACER_THREADS 64
#define SETTLE_THREADS 32
// A block is one cluster of each of 8x8 cells, or as many transparent patches. A band is every so many blocks.
#define BLOCK_PATCHES 64

// A box around points from which rays start is four float4s. See bounds.hlsli.
static const uint boundRows = 4;

// The words of the counter buffer. Those of pools count what was wanted, which may be more than there is room for.
static const uint counterRanOut = 0;   // with the next, a predicate; 2 if every ray was left on purpose
static const uint counterEntries = 2;  // in units of entryUnit, like all entries and shadows, so that none can wrap
static const uint counterShadows = 3;
static const uint counterTransparentPatches = 4;
static const uint counterFullestFragments = 5;
static const uint counterBeams = 6;
static const uint counterSamples = 7;
static const uint counterListLengths = 8;  // two words, as is the next
static const uint counterRays = 10;
static const uint counterBands = 12;
// These six start at 0 in each band.
static const uint counterDraftEntries = 13;
static const uint counterDraftShadows = 14;
static const uint counterCandidates = 15;
static const uint counterShadowsGiven = 16;  // the end of the units that found room
static const uint counterJobs = 17;
static const uint counterQueued = 18;
static const uint counterFullestDrafts = 19;  // the greatest of each of the first three
static const uint draftPoolCount = 3;
static const uint counterOpenRegions = 22;  // one for each level
static const uint mostLevels = 7;
static const uint tracerCounterCount = counterOpenRegions + mostLevels;

static const uint entryUnit = 64;
static const uint groupsInRow = 32768;

struct TraceConstants {
  HiddenLayout hidden;

  uint entryUnits;  // these six are capacities
  uint shadowUnits;
  uint draftEntryUnits;
  uint draftShadowUnits;

  uint candidateWords;
  uint transparentPatches;
  uint lightCount;
  uint everyRay;

  uint beamGroups;
  uint settleGroups;
  uint rayGroups;
  uint bandCount;

  uint band;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(TraceConstants, 80)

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
