// Step 3. A group for each bin's mask: turns its bits into a list of indices.
#include "cull_common.hlsli"
#include "pool.hlsli"

Buffer<uint> masks : register(t0);

RWBuffer<uint> pool : register(u0);
RWBuffer<uint> binLists : register(u1);  // offset, count
RWBuffer<uint> counters : register(u2);

// The threads add up their counts in two levels, of this many each.
#define SIDE 16

groupshared uint threadCounts[SIDE * SIDE];
groupshared uint rowCounts[SIDE];
groupshared uint listOffset;

[numthreads(SIDE, SIDE, 1)] void main(uint3 group : SV_GroupID, uint2 place : SV_GroupThreadID,
                                      uint thread : SV_GroupIndex) {
  const uint list = listIndex((cull.firstBin >> cull.listShift) + group.xy, group.z);
  const uint mask = list * cull.wordsPerList;
  const uint share = (cull.wordsPerList + SIDE * SIDE - 1) / (SIDE * SIDE);
  const uint firstWord = min(thread * share, cull.wordsPerList);
  const uint endWord = min(firstWord + share, cull.wordsPerList);
  uint i;

  uint count = 0;
  [loop] for (i = firstWord; i < endWord; ++i) count += countbits(masks[mask + i]);
  threadCounts[thread] = count;
  GroupMemoryBarrierWithGroupSync();

  if (thread < SIDE) {
    uint rowCount = 0;
    [loop] for (i = 0; i < SIDE; ++i) rowCount += threadCounts[thread * SIDE + i];
    rowCounts[thread] = rowCount;
  }
  GroupMemoryBarrierWithGroupSync();

  if (thread == 0) {
    uint total = 0;
    [loop] for (i = 0; i < SIDE; ++i) total += rowCounts[i];
    uint offset = noRoom;
    if (cull.everyLight == 0 && worthListing(total, cull.lightCount)) offset = allocate(counters, total);
    binLists[2 * list] = offset == noRoom ? 0 : offset;
    binLists[2 * list + 1] = offset == noRoom ? cull.lightCount : total;
    listOffset = offset;
  }
  GroupMemoryBarrierWithGroupSync();

  if (listOffset == noRoom || count == 0) return;
  uint next = listOffset;
  [loop] for (i = 0; i < place.y; ++i) next += rowCounts[i];
  [loop] for (i = 0; i < place.x; ++i) next += threadCounts[place.y * SIDE + i];
  [loop] for (i = firstWord; i < endWord; ++i) {
    [loop] for (uint bits = masks[mask + i]; bits != 0; bits &= bits - 1) pool[next++] = 32 * i + firstbitlow(bits);
  }
}
