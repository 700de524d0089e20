// Step 4. A group for each tile and set, and a thread for each of its clusters: writes the lists and records.
//
// The threads test the bin's lights against the whole tile, a batch at a time. Those that pass join the
// tile's list in groupshared memory, and each thread notes which of them reach its cluster. If that list
// outgrows its room, the batches are gone through again to write the result, so there is no limit.
#include "cull_common.hlsli"
// These need the constants.
#include "cylinder.hlsli"
#include "pool.hlsli"
#include "slices.hlsli"

Buffer<float4> cellRanges : register(t0);
Buffer<uint> cellPixels : register(t1);
Buffer<float> transparentRanges : register(t2);
Buffer<uint> binLists : register(t3);
Buffer<float4> viewLights : register(t4);

RWBuffer<uint> pool : register(u0);
RWBuffer<uint4> records : register(u1);
RWBuffer<uint> counters : register(u2);

#define CLUSTERS 32
static const uint cellsPerSide = tesseraTileSize / tesseraCellSize;
static const uint batchWords = 4;
static const uint keptWords = 16;

groupshared float2 ranges[CLUSTERS];
groupshared uint batchPassed[batchWords];
groupshared uint tileLights[32 * keptWords];            // a ring: a longer list overwrites its start
groupshared uint reachesCluster[keptWords * CLUSTERS];  // a bit for each of tileLights
groupshared uint seesSky;
groupshared uint activeClusters;
groupshared uint clusterEntries;
groupshared uint coveredPixels;
groupshared uint clusterListLengths;
groupshared uint tileOffset;

// The bin's lights that reach a cluster, or with `wholeTile` all that reach its tile.
struct Search {
  uint2 binList;
  Cylinder tile;
  Cylinder cluster;
  bool active;
  bool wholeTile;
};

// Adds those of a batch's lights that reach the tile to tileLights, in order, and returns its new length.
uint listBatch(Search search, uint first, uint listed, uint thread) {
  uint word;
  if (thread < batchWords) batchPassed[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  // All loads come first, so that they wait together.
  uint lights[batchWords];
  float4 spheres[batchWords];
  [unroll] for (word = 0; word < batchWords; ++word) {
    lights[word] = 0;
    spheres[word] = 0;
    [branch] if (first + 32 * word < search.binList.y) {
      lights[word] = pool[search.binList.x + min(first + 32 * word + thread, search.binList.y - 1)];
      spheres[word] = viewLights[2 * lights[word]];
    }
  }
  [unroll] for (word = 0; word < batchWords; ++word) {
    [branch] if (first + 32 * word + thread < search.binList.y) {
      if (reaches(viewLights, lights[word], spheres[word], search.tile)) InterlockedOr(batchPassed[word], 1u << thread);
    }
  }
  GroupMemoryBarrierWithGroupSync();

  [unroll] for (word = 0; word < batchWords; ++word) {
    const uint passed = batchPassed[word];
    const uint place = listed + countbits(passed & ((1u << thread) - 1));
    if (((passed >> thread) & 1) != 0) tileLights[place % (32 * keptWords)] = lights[word];
    listed += countbits(passed);
  }
  GroupMemoryBarrierWithGroupSync();
  return listed;
}

// Writes the lights that `bits` picks from a word's worth of tileLights, and returns the offset after them.
uint writeLights(uint offset, uint word, uint bits) {
  [loop] for (; bits != 0; bits &= bits - 1) pool[offset++] = tileLights[32 * (word % keptWords) + firstbitlow(bits)];
  return offset;
}

// Returns how many lights reach the tile, and how many were found. Writes those to `offset` in the pool,
// unless that is noRoom.
uint2 find(Search search, uint offset, uint thread) {
  uint2 counts = 0;
  uint wordBits = 0;
  [loop] for (uint first = 0; first < search.binList.y; first += 32 * batchWords) {
    const uint start = counts.x;
    counts.x = listBatch(search, first, start, thread);
    [branch] if (search.active) {
      [loop] for (uint from = start; from < counts.x; from = (from | 31) + 1) {
        const uint to = min(counts.x, (from | 31) + 1);
        uint bits = 0;
        [loop] for (uint i = from; i < to; ++i) {
          const uint light = tileLights[i % (32 * keptWords)];
          const bool found = reaches(viewLights, light, viewLights[2 * light], search.cluster);
          bits |= (found || search.wholeTile ? 1u : 0u) << (i % 32);
        }
        [branch] if (offset != noRoom) writeLights(offset + counts.y, from / 32, bits);
        counts.y += countbits(bits);
        wordBits = (from % 32 == 0 ? 0 : wordBits) | bits;
        reachesCluster[from / 32 % keptWords * CLUSTERS + thread] = wordBits;
      }
    }
  }
  return counts;
}

void writeKept(uint offset, uint tileCount, uint thread) {
  [loop] for (uint word = 0; 32 * word < tileCount; ++word) offset =
      writeLights(offset, word, reachesCluster[word * CLUSTERS + thread]);
}

void addToStatistics(uint pixels, uint lengths) {
  uint before;
  InterlockedAdd(counters[counterCoveredPixels], pixels);
  InterlockedAdd(counters[counterListLengthsLow], lengths, before);
  if (before + lengths < before) InterlockedAdd(counters[counterListLengthsHigh], 1);
}

// Finds a cluster's lights and returns its list, as offset and count. All threads must come here.
uint2 listLights(Search search, uint pixels, uint thread) {
  const uint2 binList = search.binList;
  if (cull.everyLight != 0) search.binList.y = 0;
  uint2 list = binList;
  uint offset = noRoom;
  [loop] for (uint round = 0; round < 2; ++round) {
    const uint2 counts = find(search, offset, thread);
    if (round != 0) break;

    uint place = 0;
    if (search.active) {
      InterlockedAdd(clusterEntries, counts.y, place);
      InterlockedAdd(coveredPixels, pixels);
      InterlockedAdd(clusterListLengths, pixels * counts.y);
    }
    GroupMemoryBarrierWithGroupSync();
    // Where the clusters' lists would be much the same, they share the tile's, or the bin's.
    const uint unpruned = counts.x * countbits(activeClusters);
    const bool shares = counts.x <= 64 ? clusterEntries == unpruned
                                       : !worthListing(clusterEntries, unpruned) || clusterEntries > (1u << 20);
    if (thread == 0) {
      uint allocated = noRoom;
      if (cull.everyLight == 0 && (!shares || worthListing(counts.x, binList.y)))
        allocated = allocate(counters, shares ? counts.x : clusterEntries);
      tileOffset = allocated;
      const uint lengths = allocated == noRoom ? coveredPixels * binList.y
                           : shares            ? coveredPixels * counts.x
                                               : clusterListLengths;
      if (coveredPixels != 0) addToStatistics(coveredPixels, lengths);
    }
    GroupMemoryBarrierWithGroupSync();

    const bool allKept = counts.x <= 32 * keptWords;
    if (tileOffset != noRoom) {
      list = shares ? uint2(tileOffset, counts.x) : uint2(tileOffset + place, counts.y);
      if (allKept && shares) {
        [loop] for (uint i = thread; i < counts.x; i += CLUSTERS) pool[list.x + i] = tileLights[i];
      }
      if (allKept && !shares && search.active) writeKept(list.x, counts.x, thread);
    }
    offset = list.x;
    search.wholeTile = shares;
    search.active = shares ? thread == 0 : search.active;
    if (allKept || tileOffset == noRoom) search.binList.y = 0;
  }
  return list;
}

[numthreads(CLUSTERS, 1, 1)] void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint2 tile = group.xy;
  const uint2 bin = tile / (lightBinSize / tesseraTileSize);
  const bool slices = group.z != 0;
  if (thread == 0) {
    seesSky = 0;
    activeClusters = 0;
    clusterEntries = 0;
    coveredPixels = 0;
    clusterListLengths = 0;
  }
  GroupMemoryBarrierWithGroupSync();

  // The opaque clusters: first each cell's nearer one, then the farther. Slices end where these do.
  const uint2 cell = tile * cellsPerSide + uint2(thread, thread / cellsPerSide) % cellsPerSide;
  const uint layer = thread / (CLUSTERS / 2);
  const uint cellRecord = tesseraCellRecord(cull.grid, cell);
  const float4 bothRanges = cellRanges[cellRecord / 2];
  const uint bothPixels = cellPixels[cellRecord / 2];
  float2 range = layer == 0 ? bothRanges.xy : bothRanges.zw;
  ranges[thread] = range;
  if ((bothPixels & anySky) != 0) seesSky = 1;
  GroupMemoryBarrierWithGroupSync();

  float2 tileRange = emptyRange;
  [unroll] for (uint i = 0; i < CLUSTERS; ++i) tileRange = include(tileRange, ranges[i]);
  float4 header = 0;
  [branch] if (slices) {
    const uint first = 2 * binIndex(bin, 0);
    header = sliceHeader(float2(transparentRanges[first], transparentRanges[first + 1]), tileRange, seesSky != 0);
    tileRange = header.xy;
    range = sliceRange(header, thread);
  }

  Search search;
  search.active = !isEmpty(range);
  search.wholeTile = false;
  search.tile = cylinderAround(tile * tesseraTileSize, tesseraTileSize, tileRange);
  search.cluster = search.tile;
  [branch] if (search.active) {
    InterlockedOr(activeClusters, 1u << thread);
    search.cluster = cylinderAround(slices ? tile * tesseraTileSize : cell * tesseraCellSize,
                                    slices ? tesseraTileSize : tesseraCellSize, range);
  }
  GroupMemoryBarrierWithGroupSync();

  const uint binList = listIndex(bin >> cull.listShift, group.z);
  search.binList = uint2(binLists[2 * binList], activeClusters != 0 ? binLists[2 * binList + 1] : 0);
  uint2 list = listLights(search, slices ? 0 : (bothPixels >> (8 * layer)) & 255, thread);
  if (!search.active) list = 0;

  if (slices) {
    const uint first = tesseraSliceHeader(cull.grid, tile);
    if (thread == 0) records[first] = asuint(float4(header.xyz, max(header.w, 0)));
    if (thread <= max(header.w, 0)) records[first + 1 + thread] = uint4(list, 0, 0);
  } else {
    // A cell of sky lies on the far plane. An empty farther range is never the closer choice.
    if (!search.active && layer == 0) range = cull.farNearness;
    records[cellRecord + layer] = uint4(list, asuint(range));
  }
}
