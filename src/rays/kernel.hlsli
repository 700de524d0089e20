// Opens each of ShadowTracer's kernels. They borrow the casters in space 1, and some the light grid in space 2.
#define TESSERA_SHADOW_SPACE space1
#define TESSERA_LIGHT_GRID_CONSTANTS register(b0, space2)
#define TESSERA_LIGHT_GRID_RECORDS register(t0, space2)
#define TESSERA_LIGHT_GRID_INDICES register(t1, space2)

#include "kernel_layout.h"
#include "tessera/rays/samples.hlsli"

static const uint noRoom = 0xFFFFFFFFu;

// The first of `count` items of a pool, or noRoom. The counter stops well short of wrapping.
uint allocate(RWBuffer<uint> counters, uint counter, uint count, uint capacity) {
  uint first = 0;
  [branch] if (count != 0) {
    InterlockedAdd(counters[counter], count, first);
    if (first > 1u << 30) InterlockedMin(counters[counter], 1u << 30);
    if (first + count > capacity) first = noRoom;
  }
  return first;
}

void addToTwoWords(RWBuffer<uint> counters, uint counter, uint value) {
  uint before;
  InterlockedAdd(counters[counter], value, before);
  if (before + value < before) InterlockedAdd(counters[counter + 1], 1);
}
