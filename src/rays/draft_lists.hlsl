// A group for each block of a band: copies its lists, with a shadow for each light that the survey left open.
// A shadow starts as its light and its patch.
#include "kernel.hlsli"
// These need the constants.
#include "jobs.hlsli"
#include "sieve.hlsli"
#include "tessera/light_grid.hlsli"
#include "tessera/rays/faces.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint4> patches : register(t0);
Buffer<uint> hiddenWords : register(t1);
RWBuffer<uint> draftRecords : register(u0);  // for each patch, its first entry or noRoom, and its length
RWBuffer<uint> drafts : register(u1);
RWBuffer<uint> shadows : register(u2);
RWBuffer<uint> counters : register(u3);

// Shadows are sorted by the low bits of their light, so that neighbouring beams walk alike.
#define BUCKETS 128

groupshared uint bucketStarts[BUCKETS + 1];
groupshared uint3 described[BLOCK_PATCHES];  // the patch, its first hidden word or noRoom, and its bit in those
groupshared uint firstEntry;
groupshared uint firstShadow;

static const uint lightHidden = 0;
static const uint lightSeen = 1;
static const uint lightOpen = 2;

uint stateOf(uint own, uint light) {
  const uint3 patch = described[own];
  uint word = 0;
  [branch] if (patch.y != noRoom) word = hiddenWords[patch.y + light];
  uint state = (word & patch.z) != 0 ? lightHidden : lightSeen;
  [branch] if ((word & (patch.z | patch.z << seenBitShift)) == 0) {
    state = tesseraShadowLights[light].w != 0 ? lightOpen : lightSeen;
  }
  return state;
}

// Returns its list.
uint2 describe(uint own, uint index) {
  const uint4 record = patches[index];
  const Patch patch = patchOf(index, record.z);
  const uint set = patch.transparent ? 1 : 0;
  const uint2 tile = patch.corner / 16;
  described[own] =
      uint3(index, set < trace.hidden.sets ? firstHiddenWord(trace.hidden, tile, set, trace.lightCount) : noRoom,
            hiddenBit(trace.hidden, tile));
  return uint2(record.x, record.y & tesseraPatchLengthMask);
}

// Returns the number of shadows. The block has room for all of them and its lists, unless `firstEntry` is noRoom.
uint allocateForBlock() {
  SUM_UP(bucketStarts, BUCKETS)
  const uint count = bucketStarts[BUCKETS];
  const uint entries =
      allocate(counters, counterDraftEntries, unitsFor(keptStarts[BLOCK_PATCHES]), trace.draftEntryUnits);
  const uint first = allocate(counters, counterDraftShadows, unitsFor(count), trace.draftShadowUnits);
  if (first != noRoom && count != 0) InterlockedMax(counters[counterShadowsGiven], first + unitsFor(count));
  firstEntry = entries != noRoom && first != noRoom ? entries * entryUnit : noRoom;
  firstShadow = first != noRoom ? first * entryUnit : noRoom;
  return count;
}

[numthreads(SIEVE_THREADS, 1, 1)] void main(uint2 group : SV_GroupID, uint lane : SV_GroupIndex) {
  uint index = noPatch;
  [branch] if (lane < BLOCK_PATCHES) {
    index =
        patchInBlock(blockOf(trace, group), lane, min(counters[counterTransparentPatches], trace.transparentPatches));
  }
  uint2 list = 0;
  [branch] if (index != noPatch) list = describe(lane, index);
  if (lane < BUCKETS) bucketStarts[lane] = 0;
  const Share whole = shareOut(lane, list);

  uint kept = 0;
  Share share = whole;
  [loop] while (share.next < share.end) {
    const uint light = tesseraGridIndices[takeEntry(share)];
    const uint state = stateOf(share.own, light);
    if (state != lightHidden) countKept(share, kept);
    if (state == lightOpen) InterlockedAdd(bucketStarts[light % BUCKETS], 1);
  }
  sumUpKept(lane, kept);
  [branch] if (lane == 0) {
    const uint count = allocateForBlock();
    if (firstEntry != noRoom && count != 0) InterlockedAdd(counters[counterBeams], count);
  }
  GroupMemoryBarrierWithGroupSync();

  // Beams take every shadow that was allocated, so those that stay unused are marked.
  const bool fits = firstEntry != noRoom;
  const uint end = firstShadow != noRoom ? unitsFor(bucketStarts[BUCKETS]) * entryUnit : 0;
  [loop] for (uint unused = (fits ? bucketStarts[BUCKETS] : 0) + lane; unused < end; unused += SIEVE_THREADS) {
    shadows[recordWords() * (firstShadow + unused) + 1] = noRoom;
  }
  [branch] if (index != noPatch) {
    draftRecords[2 * index] = fits ? firstEntry + keptStarts[lane] : noRoom;
    draftRecords[2 * index + 1] = fits ? keptStarts[lane + 1] - keptStarts[lane] : 0;
  }
  uint next = firstEntry + threadStarts[lane];
  share = whole;
  [loop] while (fits && share.next < share.end) {
    uint entry = tesseraGridIndices[takeEntry(share)];
    const uint state = stateOf(share.own, entry);
    [branch] if (state == lightOpen) {
      uint shadow;
      InterlockedAdd(bucketStarts[entry % BUCKETS], 1, shadow);
      shadow += firstShadow;
      [loop] for (uint row = 0; row < tesseraShadows.shadowRows; ++row) shadows[recordWords() * shadow + 4 * row] =
          entry;
      shadows[recordWords() * shadow + 1] = described[share.own].x;
      entry = shadow * tesseraShadows.shadowRows | tesseraEntryIsShadow;
    }
    if (state != lightHidden) drafts[next++] = entry;
  }
}
