// A thread for each patch: bounds its samples and copies its list from the light grid, with a shadow for each light
// that the survey left open. A shadow starts as its light and its patch.
#include "kernel.hlsli"
// These need the constants.
#include "jobs.hlsli"
#include "patches.hlsli"
#include "tessera/light_grid.hlsli"
#include "tessera/rays/faces.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<float4> transparentNearnesses : register(t0);
Buffer<uint> hiddenWords : register(t1);
RWBuffer<uint> patches : register(u0);
RWBuffer<float4> bounds : register(u1);
RWBuffer<uint> lists : register(u2);
RWBuffer<uint> shadows : register(u3);
RWBuffer<uint> counters : register(u4);

groupshared uint groupEntries;
groupshared uint groupShadows;
groupshared uint firstEntry;
groupshared uint nextShadow;
groupshared uint leastOpenLight[3];

static const uint lightHidden = 0;
static const uint lightSeen = 1;
static const uint lightOpen = 2;

uint stateOf(Patch patch, uint light) {
  const uint set = patch.transparent ? 1 : 0;
  uint word = 0;
  [branch] if (set < trace.hidden.sets) {
    word = hiddenWords[firstHiddenWord(trace.hidden, patch.corner / 16, set, trace.lightCount) + light];
  }
  const uint bit = hiddenBit(trace.hidden, patch.corner / 16);
  uint state = (word & bit) != 0 ? lightHidden : lightSeen;
  [branch] if ((word & (bit | bit << seenBitShift)) == 0) state = tesseraShadowLights[light].w != 0 ? lightOpen : lightSeen;
  return state;
}

// Gives the group room for all of its lists and shadows, or for none.
void allocateForGroup() {
  const uint entries = allocate(counters, counterEntries, (groupEntries + entryUnit - 1) / entryUnit, trace.entryUnits);
  const uint units = (groupShadows + entryUnit - 1) / entryUnit;
  const uint first = allocate(counters, counterShadows, units, trace.shadowUnits);
  if (first != noRoom && units != 0) InterlockedMax(counters[counterShadowsGiven], first + units);
  const bool fits = entries != noRoom && first != noRoom;
  if (!fits || trace.everyRay != 0) counters[counterRanOut] = 1;
  if (fits && groupShadows != 0) InterlockedAdd(counters[counterBeams], groupShadows);
  firstEntry = fits ? entries * entryUnit : noRoom;
  nextShadow = first * entryUnit;
}

// The group goes through the open lights together, so that neighbouring beams have the same light and walk alike.
// All threads must come here.
void writeList(Patch patch, uint index, uint2 listed, uint next, uint lane) {
  uint open = noRoom;
  [loop] for (uint round = 0;; round = (round + 1) % 3) {
    [loop] for (; open == noRoom && listed.x < listed.y; ++listed.x) {
      const uint light = tesseraGridIndices[listed.x];
      const uint state = stateOf(patch, light);
      if (state == lightSeen) lists[next++] = light;
      if (state == lightOpen) open = light;
    }
    if (open != noRoom) InterlockedMin(leastOpenLight[round], open);
    if (lane == 0) leastOpenLight[(round + 1) % 3] = noRoom;
    GroupMemoryBarrierWithGroupSync();
    const uint least = leastOpenLight[round];
    if (least == noRoom) break;
    [branch] if (open == least) {
      uint shadow;
      InterlockedAdd(nextShadow, 1, shadow);
      [loop] for (uint row = 0; row < tesseraShadows.shadowRows; ++row) shadows[recordWords() * shadow + 4 * row] = open;
      shadows[recordWords() * shadow + 1] = index;
      lists[next++] = shadow * tesseraShadows.shadowRows | tesseraEntryIsShadow;
      open = noRoom;
    }
  }
}

[numthreads(8, 8, 1)] void main(uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID,
                                uint lane : SV_GroupIndex) {
  if (lane == 0) {
    groupEntries = 0;
    groupShadows = 0;
    leastOpenLight[0] = noRoom;
  }
  GroupMemoryBarrierWithGroupSync();

  const uint2 groupCount = (tesseraShadows.cellCount + 7) / 8;
  uint index = 2 * tesseraCellIndex(4 * thread.xy) + thread.z;
  bool exists = all(thread.xy < tesseraShadows.cellCount);
  uint4 record = 0;
  uint describing = 0;
  bool split = false;
  [branch] if (thread.z >= 2) {
    const uint number = 64 * (((group.z - 2) * groupCount.y + group.y) * groupCount.x + group.x) + lane;
    index = opaquePatchCount() + number;
    exists = number < min(counters[counterTransparentPatches], trace.transparentPatches);
    [branch] if (exists) record = uint4(patches[4 * index], patches[4 * index + 1], patches[4 * index + 2], 0);
    describing = record.z;
  }
  else if (exists) {
    const uint4 nearer = tesseraGridRecords[index & ~1u];
    const uint4 farther = tesseraGridRecords[index | 1];
    record = thread.z == 0 ? nearer : farther;
    describing = nearer.z;
    split = asfloat(farther.z) <= asfloat(farther.w);
  }
  const Patch patch = patchOf(index, describing);
  Bound bound = (Bound)0;
  [branch] if (exists && (thread.z != 1 || split)) bound = boundAround(patch, transparentNearnesses);
  const uint listed = bound.count != 0 ? record.y : 0;

  uint i;
  uint2 counts = 0;
  [loop] for (i = 0; i < listed && trace.everyRay == 0; ++i) {
    const uint state = stateOf(patch, tesseraGridIndices[record.x + i]);
    counts += uint2(state != lightHidden ? 1 : 0, state == lightOpen ? 1 : 0);
  }
  uint place;
  InterlockedAdd(groupEntries, counts.x, place);
  InterlockedAdd(groupShadows, counts.y);
  GroupMemoryBarrierWithGroupSync();
  if (lane == 0) allocateForGroup();
  GroupMemoryBarrierWithGroupSync();

  // Beams take every shadow that was allocated, so those that stay unused are marked.
  const bool traced = firstEntry != noRoom && trace.everyRay == 0;
  const uint firstShadow = nextShadow;
  GroupMemoryBarrierWithGroupSync();
  const uint end = firstShadow == noRoom * entryUnit ? 0 : (groupShadows + entryUnit - 1) / entryUnit * entryUnit;
  [loop] for (i = (traced ? groupShadows : 0) + lane; i < end; i += 64) {
    shadows[recordWords() * (firstShadow + i) + 1] = noRoom;
  }
  [branch] if (traced) writeList(patch, index, uint2(record.x, record.x + listed), firstEntry + place, lane);
  if (!exists) return;

  patches[4 * index] = traced ? firstEntry + place : record.x;
  patches[4 * index + 1] = (traced ? counts.x : listed | tesseraPatchUntraced) |
                           (split || !traced ? tesseraPatchUneven : 0);
  // The sky belongs to no cluster.
  const float aboveFar = tesseraShadows.farNearness == 0 ? 1e-37 : -0.99999994;
  patches[4 * index + 2] = thread.z == 0 && bound.count != 0 ? asuint(max(asfloat(record.z), aboveFar)) : record.z;
  patches[4 * index + 3] = record.w;
  [branch] if (bound.count != 0) {
    STORE_BOUND(bounds, index, bound);
  }
  else {
    bounds[boundRows * index] = 0;
  }
}
