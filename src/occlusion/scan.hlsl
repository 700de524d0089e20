// A group for each list sums what comes before each word of its mask or, with SCAN_DRAWS, before each draw.
// Sums, unlike atomic appends, keep the order.
#include "occlusion/entries.hlsli"

Buffer<uint> masks : register(t0);
RWBuffer<uint> sums : register(u0);

#ifdef SCAN_DRAWS
Buffer<uint> ranks : register(t1);
Buffer<uint4> draws : register(t2);

// One more than there are draws, so that the last holds the totals.
uint itemCount() {
  return constants.drawCount + 1;
}

// Its commands, and its jobs for the triangle culler.
uint2 valueOf(uint list, uint item) {
  uint2 value = 0;
  if (item < constants.drawCount) {
    const uint4 draw = draws[item];
    const uint chosen = rankOf(masks, ranks, list, draw.y) - rankOf(masks, ranks, list, draw.x);
    value = uint2(isInstanced(draw.z) ? min(chosen, 1) : chosen, (draw.z & partCullingBits) != 0 ? chosen : 0);
  }
  return value;
}

void store(uint list, uint item, uint2 before) {
  sums[drawSumWord(list, item)] = before.x;
  sums[drawSumWord(list, item) + 1] = before.y;
}
#else
uint itemCount() {
  return constants.maskWords;
}

uint2 valueOf(uint list, uint item) {
  return uint2(countbits(masks[maskStart(list) + item]), 0);
}

void store(uint list, uint item, uint2 before) {
  sums[list * constants.maskWords + item] = before.x;
}
#endif

#define THREADS 256
groupshared uint2 runs[THREADS];

[numthreads(THREADS, 1, 1)] void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint list = constants.firstList + group.z;
  const uint runLength = (itemCount() + THREADS - 1) / THREADS;
  const uint first = thread * runLength;
  const uint end = min(first + runLength, itemCount());
  uint2 total = 0;
  uint item;
  [loop] for (item = first; item < end; ++item) total += valueOf(list, item);
  runs[thread] = total;
  GroupMemoryBarrierWithGroupSync();

  if (thread == 0) {
    total = 0;
    [loop] for (uint run = 0; run * runLength < itemCount(); ++run) {
      const uint2 ofRun = runs[run];
      runs[run] = total;
      total += ofRun;
    }
  }
  GroupMemoryBarrierWithGroupSync();

  total = runs[thread];
  [loop] for (item = first; item < end; ++item) {
    store(list, item, total);
    total += valueOf(list, item);
  }
}
