// Step 1. A group for each bin and a thread for each cell: finds the depths at which surfaces lie.
// It also clears what the later steps add to.
#include "cull_common.hlsli"

#if MULTISAMPLED
Texture2DMS<float> depthBuffer : register(t0);
#define SAMPLES cull.samples
#define LOAD_DEPTH(pixel, index) depthBuffer.Load(int2(pixel), index)
#else
Texture2D<float> depthBuffer : register(t0);
#define SAMPLES 1
#define LOAD_DEPTH(pixel, index) depthBuffer.Load(int3(pixel, 0))
#endif
Buffer<float> transparentRanges : register(t1);  // two for each bin

RWBuffer<float4> cellRanges : register(u0);  // the nearer surfaces' range, then the farther ones'
RWBuffer<uint> cellPixels : register(u1);    // pixels in the nearer range | farther << 8 | any sky << 16
RWBuffer<uint4> bins : register(u2);
RWBuffer<uint> masks : register(u3);
RWBuffer<uint> counters : register(u4);

#define CELLS_PER_SIDE 16  // of a bin

groupshared uint lowestKey;
groupshared uint highestKey;
groupshared uint occupancy;
groupshared uint allPixels;

struct Cell {
  float2 nearer;
  float2 farther;
  uint pixels;
};

// Sorts a cell's samples into those at `split` or nearer, and those farther.
Cell measure(uint2 cell, float split) {
  Cell result = {emptyRange, emptyRange, 0};
  [unroll] for (uint i = 0; i < tesseraCellSize * tesseraCellSize; ++i) {
    const uint2 pixel = cell * tesseraCellSize + uint2(i % tesseraCellSize, i / tesseraCellSize);
    const uint2 texel = min(pixel, cull.viewportSize - 1) + cull.grid.viewportOrigin;
    float nearest = cull.farNearness;
    [loop] for (uint index = 0; index < SAMPLES; ++index) {
      const float nearness = LOAD_DEPTH(texel, index) * cull.grid.depthSign;
      const bool sky = nearness <= cull.farNearness;
      result.nearer = !sky && nearness >= split ? include(result.nearer, nearness) : result.nearer;
      result.farther = !sky && nearness < split ? include(result.farther, nearness) : result.farther;
      result.pixels |= sky ? anySky : 0;
      nearest = max(nearest, nearness);
    }
    const bool counts = all(pixel < cull.viewportSize) && nearest > cull.farNearness;
    result.pixels += counts ? (nearest >= split ? 1 : 256) : 0;
  }
  return result;
}

uint2 keysOf(float2 range) {
  return uint2(keyOf(range.x), keyOf(range.y));
}

uint4 binOf(uint2 keys) {
  const uint shift = keys.y >= keys.x + 32 ? firstbithigh(keys.y - keys.x) - 4 : 0;
  return uint4(keys, keys.x <= keys.y ? 0xFFFFFFFFu : 0, shift);
}

void clearForLaterSteps(uint2 bin, uint thread) {
  if (all(bin == cull.firstBin) && thread < lightCounterCount) counters[thread] = 0;
  // Of the drawn bins that share a mask, the first clears it.
  const uint2 list = bin >> cull.listShift;
  const uint words = all(bin == max(list << cull.listShift, cull.firstBin)) ? cull.wordsPerList : 0;
  [loop] for (uint set = 0; set < cull.setCount; ++set) {
    const uint first = listIndex(list, set) * cull.wordsPerList;
    [loop] for (uint word = thread; word < words; word += CELLS_PER_SIDE * CELLS_PER_SIDE) masks[first + word] = 0;
  }
}

[numthreads(CELLS_PER_SIDE, CELLS_PER_SIDE, 1)] void main(uint2 group : SV_GroupID, uint2 place : SV_GroupThreadID,
                                                          uint thread : SV_GroupIndex) {
  const uint2 bin = cull.firstBin + group;
  const uint2 cell = bin * CELLS_PER_SIDE + place;
  clearForLaterSteps(bin, thread);
  if (thread == 0) {
    lowestKey = 0xFFFFFFFFu;
    highestKey = 0;
    occupancy = 0;
    allPixels = 0;
  }
  GroupMemoryBarrierWithGroupSync();

  Cell measured = {emptyRange, emptyRange, 0};
  float split = -1e30;
  const uint2 tile = cell * tesseraCellSize / tesseraTileSize;
  const bool drawn =
      all(cell * tesseraCellSize < cull.viewportSize) && all(tile >= cull.firstTile) && all(tile < cull.endTile);
  // A second round splits a cell that is much deeper than it is wide: a silhouette, or a surface seen edge on.
  [loop] for (uint round = drawn ? 0 : 2; round < 2; ++round) {
    measured = measure(cell, split);
    const uint2 keys = keysOf(measured.nearer);
    if (isEmpty(measured.nearer) || float(keys.y - keys.x) < 2 * cull.leastSliceKeys) break;
    split = min(asfloat(keys.x + (keys.y - keys.x) / 2) - cull.grid.keyBias, measured.nearer.y);
  }
  const float2 nearer = widen(measured.nearer);
  const float2 farther = widen(measured.farther);
  if (all(cell < uint2(cull.grid.cellColumns, (cull.viewportSize.y + 15) / 16 * 4))) {
    const uint index = tesseraCellRecord(cull.grid, cell) / 2;
    cellRanges[index] = float4(nearer, farther);
    cellPixels[index] = measured.pixels;
  }
  if (!isEmpty(nearer)) {
    InterlockedMin(lowestKey, keyOf(min(nearer.x, farther.x)));
    InterlockedMax(highestKey, keyOf(nearer.y));
  }
  if ((measured.pixels & anySky) != 0) allPixels = anySky;
  GroupMemoryBarrierWithGroupSync();

  const uint4 opaque = binOf(uint2(lowestKey, highestKey));
  if (!isEmpty(nearer)) {
    InterlockedOr(occupancy,
                  occupancyOf(opaque, keysOf(nearer)) | (isEmpty(farther) ? 0 : occupancyOf(opaque, keysOf(farther))));
  }
  GroupMemoryBarrierWithGroupSync();

  if (thread == 0) {
    bins[binIndex(bin, 0)] = uint4(opaque.xy, occupancy, opaque.w);
    if (cull.setCount > 1) {
      const uint first = 2 * binIndex(bin, 0);
      uint2 keys = keysOf(widen(float2(transparentRanges[first], transparentRanges[first + 1])));
      if (allPixels != anySky && cull.grid.strayPointsUseSlices == 0) keys.x = max(keys.x, opaque.x);
      bins[binIndex(bin, 1)] = binOf(keys);
    }
  }
}
