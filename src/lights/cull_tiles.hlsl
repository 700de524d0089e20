// Step 4. A group for each tile and set: gathers the bin's lights that reach the tile in groupshared memory,
// tests those against each cluster, and writes the clusters' lists and records.
//
// A bin's list is taken a window at a time. If it is longer than one, the windows are gone through twice,
// to count and then to write, so that there is no limit to a list's length.
#include "cull_common.hlsli"
// These need the constants.
#include "cylinder.hlsli"
#include "pool.hlsli"

Buffer<float4> cellRanges : register(t0);
Buffer<uint> cellPixels : register(t1);
Buffer<float> transparentRanges : register(t2);
Buffer<uint> binLists : register(t3);
Buffer<float4> viewLights : register(t4);

RWBuffer<uint> pool : register(u0);
RWBuffer<uint4> records : register(u1);
RWBuffer<uint> counters : register(u2);

#define THREADS 64
static const uint windowSize = 1024;
static const uint clusters = tesseraClustersPerTile;
static const uint cellsPerSide = tesseraTileSize / tesseraCellSize;
// The thread after the clusters' own looks after one list for the whole tile.
static const uint wholeTile = clusters;

groupshared float2 ranges[clusters];
groupshared uint pixels[clusters];
groupshared float4 cylinderStarts[clusters];
groupshared float4 cylinderAxes[clusters];
groupshared uint reachedBits[windowSize / 32];
groupshared uint candidates[windowSize];
groupshared uint candidateClusters[windowSize];
groupshared uint counts[clusters + 1];
groupshared uint tileOffset;
groupshared uint listing;

static const uint listEachCluster = 0;
static const uint listWholeTile = 1;
static const uint listNothing = 2;  // all clusters use the bin's list

uint2 cellOf(uint2 tile, uint cluster) {
  return tile * cellsPerSide + uint2(cluster / 2 % cellsPerSide, cluster / 2 / cellsPerSide);
}

// The header of a tile's slices: lowest and highest nearness, slices per key, last slice.
float4 sliceHeader(uint2 tile, float2 opaqueRange, bool anySky) {
  const uint first = 2 * binIndex(tile / (lightBinSize / tesseraTileSize), 0);
  float2 range = widen(float2(transparentRanges[first], transparentRanges[first + 1]));
  if (!anySky && cull.grid.strayPointsUseSlices == 0) range.x = max(range.x, opaqueRange.x);
  // Slices cover at most 16 doublings of distance; the last takes all that is left.
  const float keys = min(float(keyOf(range.y) - keyOf(range.x)), 16.0 * 8388608.0);
  const float slicesPerKey = 1 / max(keys / clusters, cull.leastSliceKeys);
  return isEmpty(range) ? float4(-1e30, 1e30, 0, -1)
                        : float4(range, slicesPerKey, min(floor(keys * slicesPerKey), clusters - 1));
}

float2 sliceRange(float4 header, float slice) {
  // A hundredth wider on each side, for the rounding in the reader's choice of slice.
  const uint highest = keyOf(header.y);
  const uint2 keys = highest - min(uint2(max(slice + float2(1.01, -0.01), 0) / max(header.z, 1e-30)), highest);
  const float2 range = widen(asfloat(keys + uint2(-2, 2)) - cull.grid.keyBias);
  return slice > header.w ? emptyRange
                          : float2(slice == header.w ? header.x : max(range.x, header.x), min(range.y, header.y));
}

// Fills candidates with a window's lights that reach the tile, in order, and candidateClusters with the
// clusters that each reaches. Returns their number.
uint gather(uint2 window, Cylinder tileCylinder, uint activeClusters, uint thread) {
  uint i;
  if (thread < windowSize / 32) reachedBits[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  [loop] for (i = thread; i < window.y; i += THREADS) {
    const uint light = pool[window.x + i];
    if (reaches(viewLights[2 * light], viewLights[2 * light + 1], tileCylinder))
      InterlockedOr(reachedBits[i / 32], 1u << (i % 32));
  }
  GroupMemoryBarrierWithGroupSync();

  uint total = 0;
  uint next = 0;
  const uint words = (window.y + 31) / 32;
  [loop] for (i = 0; i < words; ++i) {
    next = i == thread ? total : next;
    total += countbits(reachedBits[i]);
  }
  if (thread < words) {
    [loop] for (uint bits = reachedBits[thread]; bits != 0; bits &= bits - 1) candidates[next++] =
        32 * thread + firstbitlow(bits);
  }
  GroupMemoryBarrierWithGroupSync();

  [loop] for (i = thread; i < total; i += THREADS) {
    const uint light = pool[window.x + candidates[i]];
    const float4 sphere = viewLights[2 * light];
    const float4 cone = viewLights[2 * light + 1];
    uint reached = 0;
    [loop] for (uint left = activeClusters; left != 0; left &= left - 1) {
      const uint cluster = firstbitlow(left);
      const Cylinder cylinder = {cylinderStarts[cluster], cylinderAxes[cluster]};
      reached |= reaches(sphere, cone, cylinder) ? 1u << cluster : 0;
    }
    candidates[i] = light;
    candidateClusters[i] = reached;
  }
  GroupMemoryBarrierWithGroupSync();
  return total;
}

// Chooses between a list for each cluster, one for the tile and the bin's, and allocates.
void chooseListing(uint binCount, uint activeClusters) {
  uint sum = 0;
  [loop] for (uint i = 0; i < clusters; ++i) sum += counts[i];
  const uint whole = counts[wholeTile];
  uint choice = listNothing;
  uint offset = noRoom;
  if (sum <= (1u << 20) &&
      (whole <= 64 ? sum < whole * countbits(activeClusters) : worthListing(sum, whole * countbits(activeClusters)))) {
    choice = listEachCluster;
    offset = allocate(counters, sum);
  } else if (worthListing(whole, binCount)) {
    choice = listWholeTile;
    offset = allocate(counters, whole);
  }
  listing = offset == noRoom ? listNothing : choice;
  tileOffset = offset;
}

void countListLengths(uint binCount) {
  uint covered = 0;
  uint lengths = 0;
  [loop] for (uint i = 0; i < clusters; ++i) {
    covered += pixels[i] & 255;
    lengths +=
        (pixels[i] & 255) * (listing == listNothing ? binCount : counts[listing == listWholeTile ? wholeTile : i]);
  }
  uint before;
  InterlockedAdd(counters[counterCoveredPixels], covered);
  InterlockedAdd(counters[counterListLengthsLow], lengths, before);
  if (before + lengths < before) InterlockedAdd(counters[counterListLengthsHigh], 1);
}

[numthreads(THREADS, 1, 1)] void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint2 tile = group.xy;
  const bool slices = group.z != 0;
  uint i;

  // The opaque clusters' ranges; slices need them too, to know how far the tile sees.
  float2 range = emptyRange;
  if (thread < clusters) {
    const uint cell = tesseraCellRecord(cull.grid, cellOf(tile, thread)) / 2;
    const float4 both = cellRanges[cell];
    range = thread % 2 == 0 ? both.xy : both.zw;
    ranges[thread] = range;
    pixels[thread] = cellPixels[cell] >> (8 * (thread % 2));
  }
  GroupMemoryBarrierWithGroupSync();

  float2 tileRange = emptyRange;
  uint activeClusters = 0;
  [loop] for (i = 0; i < clusters; ++i) {
    tileRange = include(tileRange, ranges[i]);
    activeClusters |= isEmpty(ranges[i]) ? 0 : 1u << i;
  }
  float4 header = 0;
  if (slices) {
    uint allPixels = 0;
    [loop] for (i = 0; i < clusters; i += 2) allPixels |= pixels[i];
    header = sliceHeader(tile, tileRange, (allPixels >> 16) != 0);
    tileRange = header.xy;
    activeClusters = header.w < 0 ? 0 : 0xFFFFFFFFu >> (31 - uint(header.w));
    range = sliceRange(header, thread);
  }
  const uint ownClusters = activeClusters & (thread < clusters ? 1u << thread : thread == wholeTile ? 0xFFFFFFFFu : 0);
  if (thread < clusters && ownClusters != 0) {
    const uint2 firstPixel = slices ? tile * tesseraTileSize : cellOf(tile, thread) * tesseraCellSize;
    const Cylinder cylinder = cylinderAround(firstPixel, slices ? tesseraTileSize : tesseraCellSize, range);
    cylinderStarts[thread] = float4(cylinder.start, cylinder.height);
    cylinderAxes[thread] = float4(cylinder.axis, cylinder.radius);
  }
  const Cylinder tileCylinder = cylinderAround(tile * tesseraTileSize, tesseraTileSize, tileRange);

  const uint bin = listIndex(tile / (lightBinSize / tesseraTileSize) >> cull.listShift, group.z);
  const uint2 binList = uint2(binLists[2 * bin], binLists[2 * bin + 1]);
  const uint tested = cull.everyLight == 0 ? binList.y : 0;

  uint2 list = 0;  // this thread's cluster's: offset, count
  uint gathered = 0;
  [loop] for (uint writing = 0; writing < 2; ++writing) {
    const bool lists = writing == 0 || listing == (thread == wholeTile ? listWholeTile : listEachCluster);
    uint count = 0;
    [loop] for (uint first = 0; first < tested; first += windowSize) {
      if (writing == 0 || tested > windowSize) {
        const uint size = activeClusters == 0 ? 0 : min(tested - first, windowSize);
        gathered = gather(uint2(binList.x + first, size), tileCylinder, activeClusters, thread);
      }
      if (lists && ownClusters != 0) {
        [loop] for (i = 0; i < gathered; ++i) {
          const bool reached = (candidateClusters[i] & ownClusters) != 0;
          if (reached && writing != 0) pool[list.x + count] = candidates[i];
          count += reached ? 1 : 0;
        }
      }
    }
    if (writing == 0) {
      if (thread <= wholeTile) counts[thread] = count;
      GroupMemoryBarrierWithGroupSync();
      if (thread == 0) {
        listing = listNothing;
        if (cull.everyLight == 0) chooseListing(binList.y, activeClusters);
        if (!slices && activeClusters != 0) countListLengths(binList.y);
      }
      GroupMemoryBarrierWithGroupSync();
      list = listing == listNothing ? binList : uint2(tileOffset, listing == listWholeTile ? counts[wholeTile] : count);
      if (listing == listEachCluster && thread < clusters) {
        [loop] for (i = 0; i < thread; ++i) list.x += counts[i];
      }
    }
  }

  if (thread >= clusters) return;
  if (ownClusters == 0) list = 0;
  if (slices) {
    const uint first = tesseraSliceHeader(cull.grid, tile);
    if (thread == 0) records[first] = asuint(float4(header.xyz, max(header.w, 0)));
    if (thread == 0 || ownClusters != 0) records[first + 1 + thread] = uint4(list, 0, 0);
  } else {
    // A cell of sky lies on the far plane. An empty farther range is never the closer choice.
    if (isEmpty(range) && thread % 2 == 0) range = cull.farNearness;
    records[tesseraCellRecord(cull.grid, cellOf(tile, thread)) + thread % 2] = uint4(list, asuint(range));
  }
}
