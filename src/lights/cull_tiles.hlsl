// Step 4. A group for each tile and set: writes the clusters' lists and records.
//
// The bin's lights that reach the tile are gathered in groupshared memory, and a thread for each cluster
// notes which of them reach it. If they outgrow that memory they are taken a part at a time, and twice: to
// count and then to write. So there is no limit.
//
// With very many lights the fullest tiles decide the time, so there SQUADS threads share each cluster.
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
Buffer<uint> hiddenWords : register(t5);

RWBuffer<uint> pool : register(u0);
RWBuffer<uint4> records : register(u1);
RWBuffer<uint> counters : register(u2);

#define CLUSTERS 32
static const uint cellsPerSide = tesseraTileSize / tesseraCellSize;
static const uint lightsPerThread = 2;
static const uint batchWords = lightsPerThread * SQUADS;
static const uint keptWords = 14 + batchWords;

groupshared float2 ranges[CLUSTERS];
groupshared uint batchPassed[batchWords];
groupshared uint tileLights[32 * keptWords];
groupshared uint reachesCluster[keptWords * CLUSTERS];  // a bit for each of tileLights
groupshared uint seesSky;
groupshared uint activeClusters;
groupshared uint clusterEntries;
groupshared uint coveredPixels;
groupshared uint clusterListLengths;
groupshared uint tileOffset;

struct Search {
  uint2 binList;
  Cylinder tile;
  Cylinder cluster;
  bool active;
  uint2 hidden;  // the first word and the bit that say which lights are hidden from the tile; no bit if none is
};

// Adds those of a batch's lights that reach the tile to tileLights, in order, and returns its new length.
uint listBatch(Search search, uint first, uint listed, uint thread) {
  uint i;
  if (thread < batchWords) batchPassed[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  // All loads come first, so that they wait together.
  uint lights[lightsPerThread];
  float4 spheres[lightsPerThread];
  uint hidden[lightsPerThread];
  [unroll] for (i = 0; i < lightsPerThread; ++i) {
    lights[i] = 0;
    spheres[i] = 0;
    hidden[i] = 0;
    [branch] if (first + 32 * SQUADS * i < search.binList.y) {
      lights[i] = pool[search.binList.x + min(first + 32 * SQUADS * i + thread, search.binList.y - 1)];
      spheres[i] = viewLights[2 * lights[i]];
      [branch] if (search.hidden.y != 0) hidden[i] = hiddenWords[search.hidden.x + lights[i]] & search.hidden.y;
    }
  }
  const uint bit = 1u << (thread % 32);
  [unroll] for (i = 0; i < lightsPerThread; ++i) {
    [branch] if (first + 32 * SQUADS * i + thread < search.binList.y && hidden[i] == 0) {
      if (reaches(viewLights, lights[i], spheres[i], search.tile))
        InterlockedOr(batchPassed[SQUADS * i + thread / 32], bit);
    }
  }
  GroupMemoryBarrierWithGroupSync();

  [unroll] for (i = 0; i < batchWords; ++i) {
    const uint passed = batchPassed[i];
    if (i % SQUADS == thread / 32 && (passed & bit) != 0)
      tileLights[listed + countbits(passed & (bit - 1))] = lights[i / SQUADS];
    listed += countbits(passed);
  }
  GroupMemoryBarrierWithGroupSync();
  return listed;
}

// Fills tileLights and reachesCluster with the next part of the bin's list, and returns their length.
uint gather(Search search, inout uint cursor, uint thread) {
  uint listed = 0;
  [loop] for (; cursor < search.binList.y && listed <= 32 * (keptWords - batchWords); cursor += 32 * batchWords) {
    listed = listBatch(search, cursor, listed, thread);
  }
  [branch] if (search.active) {
    [loop] for (uint word = thread / CLUSTERS; 32 * word < listed; word += SQUADS) {
      uint bits = 0;
      [loop] for (uint i = 32 * word; i < min(listed, 32 * word + 32); ++i) {
        const uint light = tileLights[i];
        bits |= (reaches(viewLights, light, viewLights[2 * light], search.cluster) ? 1u : 0u) << (i % 32);
      }
      reachesCluster[word * CLUSTERS + thread % CLUSTERS] = bits;
    }
  }
  GroupMemoryBarrierWithGroupSync();
  return listed;
}

uint countGathered(uint listed, uint cluster) {
  uint count = 0;
  [loop] for (uint word = 0; 32 * word < listed; ++word) count += countbits(reachesCluster[word * CLUSTERS + cluster]);
  return count;
}

// Each returns the offset after what it wrote.
uint writeClusterLights(uint offset, uint listed, uint cluster) {
  [loop] for (uint word = 0; 32 * word < listed; ++word) {
    [loop] for (uint bits = reachesCluster[word * CLUSTERS + cluster]; bits != 0; bits &= bits - 1) {
      pool[offset++] = tileLights[32 * word + firstbitlow(bits)];
    }
  }
  return offset;
}

uint writeTileLights(uint offset, uint listed, uint thread) {
  [loop] for (uint i = thread; i < listed; i += CLUSTERS * SQUADS) pool[offset + i] = tileLights[i];
  return offset + listed;
}

void addToStatistics(uint pixels, uint lengths) {
  uint before;
  InterlockedAdd(counters[counterCoveredPixels], pixels);
  InterlockedAdd(counters[counterListLengthsLow], lengths, before);
  if (before + lengths < before) InterlockedAdd(counters[counterListLengthsHigh], 1);
}

// Gives a cluster its list, as offset and count: one of its own, or where the clusters' would be much the
// same, the tile's or the bin's. All threads must come here.
uint2 chooseList(uint2 binList, uint tileCount, uint clusterCount, uint pixels, uint thread, out bool shares) {
  uint place = 0;
  [branch] if (thread < CLUSTERS) {
    InterlockedAdd(clusterEntries, clusterCount, place);
    InterlockedAdd(coveredPixels, pixels);
    InterlockedAdd(clusterListLengths, pixels * clusterCount);
  }
  GroupMemoryBarrierWithGroupSync();
  const uint unpruned = tileCount * countbits(activeClusters);
  shares = tileCount <= 64 ? clusterEntries == unpruned
                           : !worthListing(clusterEntries, unpruned) || clusterEntries > (1u << 20);
  [branch] if (thread == 0) {
    uint offset = noRoom;
    if (cull.everyLight == 0 && (!shares || worthListing(tileCount, binList.y)))
      offset = allocate(counters, shares ? tileCount : clusterEntries);
    tileOffset = offset;
    const uint lengths = offset == noRoom ? coveredPixels * binList.y
                         : shares         ? coveredPixels * tileCount
                                          : clusterListLengths;
    if (coveredPixels != 0) addToStatistics(coveredPixels, lengths);
  }
  GroupMemoryBarrierWithGroupSync();
  return tileOffset == noRoom ? binList
         : shares             ? uint2(tileOffset, tileCount)
                              : uint2(tileOffset + place, clusterCount);
}

// Finds a cluster's lights, writes them and returns its list. All threads must come here.
uint2 listLights(Search search, uint pixels, uint thread) {
  const bool owner = search.active && thread < CLUSTERS;
  uint end = cull.everyLight == 0 ? search.binList.y : 0;
  uint2 list = 0;
  bool shares = false;
  uint offset = 0;
  uint listed = 0;
  uint parts = 0;
  [loop] for (uint writing = 0; writing < 2; ++writing) {
    uint tileCount = 0;
    uint clusterCount = 0;
    uint cursor = 0;
    [loop] while (cursor < end) {
      // A single part is still there from the count.
      [branch] if (writing == 0 || parts > 1) {
        listed = gather(search, cursor, thread);
      }
      else {
        cursor = end;
      }
      [branch] if (writing == 0) {
        ++parts;
        tileCount += listed;
        if (owner) clusterCount += countGathered(listed, thread);
      }
      else {
        if (shares) offset = writeTileLights(offset, listed, thread);
        if (owner && !shares) offset = writeClusterLights(offset, listed, thread);
      }
    }
    [branch] if (writing == 0) {
      list = chooseList(search.binList, tileCount, clusterCount, pixels, thread, shares);
      offset = list.x;
      if (tileOffset == noRoom) end = 0;
    }
  }
  return list;
}

[numthreads(CLUSTERS, SQUADS, 1)] void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint2 tile = cull.firstTile + group.xy;
  const uint2 bin = tile / (lightBinSize / tesseraTileSize);
  const bool slices = group.z != 0;
  const uint cluster = thread % CLUSTERS;
  if (thread == 0) {
    seesSky = 0;
    activeClusters = 0;
    clusterEntries = 0;
    coveredPixels = 0;
    clusterListLengths = 0;
  }
  GroupMemoryBarrierWithGroupSync();

  // The opaque clusters: first each cell's nearer one, then the farther. Slices end where these do.
  const uint2 cell = tile * cellsPerSide + uint2(cluster, cluster / cellsPerSide) % cellsPerSide;
  const uint layer = cluster / (CLUSTERS / 2);
  const uint cellRecord = tesseraCellRecord(cull.grid, cell);
  const float4 bothRanges = cellRanges[cellRecord / 2];
  const uint bothPixels = cellPixels[cellRecord / 2];
  float2 range = layer == 0 ? bothRanges.xy : bothRanges.zw;
  ranges[cluster] = range;
  if ((bothPixels & anySky) != 0) seesSky = 1;
  GroupMemoryBarrierWithGroupSync();

  float2 tileRange = emptyRange;
  [unroll] for (uint i = 0; i < CLUSTERS; ++i) tileRange = include(tileRange, ranges[i]);
  float4 header = 0;
  [branch] if (slices) {
    const uint first = 2 * binIndex(bin, 0);
    header = sliceHeader(float2(transparentRanges[first], transparentRanges[first + 1]), tileRange, seesSky != 0);
    tileRange = header.xy;
    range = sliceRange(header, cluster);
  }

  Search search;
  search.active = !isEmpty(range);
  search.hidden = uint2(firstHiddenWord(cull.hidden, tile, group.z, cull.lightCount),
                        group.z < cull.hidden.sets ? hiddenBit(cull.hidden, tile) : 0);
  search.tile = cylinderAround(tile * tesseraTileSize, tesseraTileSize, tileRange);
  search.cluster = search.tile;
  [branch] if (search.active) {
    if (thread < CLUSTERS) InterlockedOr(activeClusters, 1u << cluster);
    search.cluster = cylinderAround(slices ? tile * tesseraTileSize : cell * tesseraCellSize,
                                    slices ? tesseraTileSize : tesseraCellSize, range);
  }
  GroupMemoryBarrierWithGroupSync();

  const uint binList = listIndex(bin >> cull.listShift, group.z);
  search.binList = uint2(binLists[2 * binList], activeClusters != 0 ? binLists[2 * binList + 1] : 0);
  uint2 list = listLights(search, slices ? 0 : (bothPixels >> (8 * layer)) & 255, thread);
  if (thread >= CLUSTERS) return;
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
