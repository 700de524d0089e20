// A group goes twice through the lists of a block's patches: to count what it keeps, and to copy that, in order.
// A few lists may be thousands long, so its threads share the entries evenly.
#include "patches.hlsli"

#define SIEVE_THREADS 512

groupshared uint listFirsts[BLOCK_PATCHES];
// These three are counts at first, and then the sums of all counts before. The first two end in the total.
groupshared uint listStarts[BLOCK_PATCHES + 1];
groupshared uint keptStarts[BLOCK_PATCHES + 1];
groupshared uint threadStarts[SIEVE_THREADS];

#define SUM_UP(counts, last)                                 \
  {                                                          \
    uint sum = 0;                                            \
    [loop] for (uint summed = 0; summed <= last; ++summed) { \
      const uint count = counts[summed];                     \
      counts[summed] = sum;                                  \
      sum += count;                                          \
    }                                                        \
  }

uint blockOf(TraceConstants trace, uint2 group) {
  return trace.band + trace.bandCount * (group.y * groupsInRow + group.x);
}

// A thread's entries.
struct Share {
  uint next;  // as if all lists were one
  uint end;
  uint own;  // the last entry's patch in the block
};

uint entriesForEachThread() {
  return max((listStarts[BLOCK_PATCHES] + SIEVE_THREADS - 1) / SIEVE_THREADS, 4);
}

// `list` is the first entry and the length, in the threads that stand for a patch. All threads must come here.
Share shareOut(uint lane, uint2 list) {
  [branch] if (lane < BLOCK_PATCHES) {
    listFirsts[lane] = list.x;
    listStarts[lane] = list.y;
    keptStarts[lane] = 0;
  }
  GroupMemoryBarrierWithGroupSync();
  [branch] if (lane == 0) SUM_UP(listStarts, BLOCK_PATCHES) GroupMemoryBarrierWithGroupSync();
  const uint total = listStarts[BLOCK_PATCHES];
  const uint each = entriesForEachThread();
  Share share = {min(lane * each, total), min(lane * each + each, total), 0};
  [loop] for (uint stride = share.next < share.end ? BLOCK_PATCHES / 2 : 0; stride != 0; stride /= 2) {
    share.own += listStarts[share.own + stride] <= share.next ? stride : 0;
  }
  return share;
}

// Where its next entry lies.
uint takeEntry(inout Share share) {
  [loop] while (listStarts[share.own + 1] <= share.next)++ share.own;
  const uint place = listFirsts[share.own] + (share.next - listStarts[share.own]);
  ++share.next;
  return place;
}

void countKept(Share share, inout uint kept) {
  InterlockedAdd(keptStarts[share.own], 1);
  ++kept;
}

// All threads must come here. The sums are there for thread 0, and for the others after a barrier.
void sumUpKept(uint lane, uint kept) {
  threadStarts[lane] = kept;
  GroupMemoryBarrierWithGroupSync();
  const uint last = min(listStarts[BLOCK_PATCHES] / entriesForEachThread(), SIEVE_THREADS - 1);
  [branch] if (lane == 0) SUM_UP(threadStarts, last)[branch] if (lane == 0) SUM_UP(keptStarts, BLOCK_PATCHES)
}

uint unitsFor(uint count) {
  return (count + entryUnit - 1) / entryUnit;
}
