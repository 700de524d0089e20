// A group for each block of a band: copies its drafts for the pixel shaders, without the lights that no sample sees
// and the shadows of those that all see. A block that finds no room keeps the light grid's lists.
#include "kernel.hlsli"
// This needs the constants.
#include "sieve.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint> draftRecords : register(t0);
Buffer<uint> drafts : register(t1);
Buffer<uint4> draftShadows : register(t2);
Buffer<float4> bounds : register(t3);
RWBuffer<uint> patches : register(u0);
RWBuffer<uint> lists : register(u1);
RWBuffer<uint4> shadows : register(u2);
RWBuffer<uint> counters : register(u3);

groupshared uint shadowCount;
groupshared uint unevenPatches[BLOCK_PATCHES];
groupshared uint firstEntry;
groupshared uint nextShadow;
groupshared uint blockSamples;
groupshared uint blockLengths[2];  // the low 16 bits of each, and the rest

// Its light and its tint.
uint2 outcomeOf(uint entry) {
  uint2 outcome = uint2(entry, tesseraShadowNone);
  [branch] if (entry >= tesseraEntryIsShadow) outcome = draftShadows[entry - tesseraEntryIsShadow].xy;
  return outcome;
}

void allocateForBlock() {
  const uint entries = allocate(counters, counterEntries, unitsFor(keptStarts[BLOCK_PATCHES]), trace.entryUnits);
  const uint first = allocate(counters, counterShadows, unitsFor(shadowCount), trace.shadowUnits);
  firstEntry = entries != noRoom && first != noRoom ? entries * entryUnit : noRoom;
  nextShadow = first * entryUnit;
}

void copyKept(Share share, uint next) {
  [loop] while (share.next < share.end) {
    const uint draft = drafts[takeEntry(share)];
    const uint2 outcome = outcomeOf(draft);
    uint entry = outcome.x;
    [branch] if (outcome.y != 0 && outcome.y != tesseraShadowNone) {
      InterlockedAdd(nextShadow, 1, entry);
      entry *= tesseraShadows.shadowRows;
      [loop] for (uint row = 0; row < tesseraShadows.shadowRows; ++row) {
        shadows[entry + row] = draftShadows[draft - tesseraEntryIsShadow + row];
      }
      entry |= tesseraEntryIsShadow;
    }
    if (outcome.y != 0) lists[next++] = entry;
  }
}

void finishPatch(uint index, uint own, bool traced) {
  const uint before = patches[4 * index + 1];
  const uint length = traced ? keptStarts[own + 1] - keptStarts[own] : before & tesseraPatchLengthMask;
  if (traced) patches[4 * index] = firstEntry + keptStarts[own];
  patches[4 * index + 1] =
      traced ? length | (before & tesseraPatchUneven) | unevenPatches[own] : before | tesseraPatchUneven;
  if (!traced) counters[counterRanOut] = 1 + trace.everyRay;
  const uint samples = index < opaquePatchCount() ? uint(bounds[boundRows * index].w) : 0;
  [branch] if (samples != 0) {
    InterlockedAdd(blockSamples, samples);
    InterlockedAdd(blockLengths[0], samples * length & 0xFFFF);
    InterlockedAdd(blockLengths[1], samples * length >> 16);
  }
}

void endBand() {
  [unroll] for (uint pool = 0; pool < draftPoolCount; ++pool) {
    InterlockedMax(counters[counterFullestDrafts + pool], counters[counterDraftEntries + pool]);
  }
  [unroll] for (uint counter = counterDraftEntries; counter < counterFullestDrafts; ++counter) counters[counter] = 0;
  counters[counterBands] = trace.bandCount;
}

[numthreads(SIEVE_THREADS, 1, 1)] void main(uint2 group : SV_GroupID, uint lane : SV_GroupIndex) {
  uint index = noPatch;
  [branch] if (lane < BLOCK_PATCHES) {
    index =
        patchInBlock(blockOf(trace, group), lane, min(counters[counterTransparentPatches], trace.transparentPatches));
    unevenPatches[lane] = 0;
    blockLengths[lane % 2] = 0;
    blockSamples = 0;
    shadowCount = 0;
  }
  [branch] if (all(group == 0) && lane == 0) endBand();
  uint2 draft = uint2(noRoom, 0);
  [branch] if (index != noPatch && trace.everyRay == 0) draft =
      uint2(draftRecords[2 * index], draftRecords[2 * index + 1]);
  const Share whole = shareOut(lane, draft);

  uint kept = 0;
  Share share = whole;
  [loop] while (share.next < share.end) {
    const uint tint = outcomeOf(drafts[takeEntry(share)]).y;
    if (tint != 0) countKept(share, kept);
    [branch] if (tint != 0 && tint != tesseraShadowNone) {
      InterlockedAdd(shadowCount, 1);
      unevenPatches[share.own] = tesseraPatchUneven;
    }
  }
  sumUpKept(lane, kept);
  [branch] if (lane == 0) allocateForBlock();
  GroupMemoryBarrierWithGroupSync();

  [branch] if (firstEntry != noRoom) copyKept(whole, firstEntry + threadStarts[lane]);
  [branch] if (index != noPatch) finishPatch(index, lane, draft.x != noRoom && firstEntry != noRoom);
  GroupMemoryBarrierWithGroupSync();
  [branch] if (lane == 0 && blockSamples != 0) {
    InterlockedAdd(counters[counterSamples], blockSamples);
    addToTwoWords(counters, counterListLengths, blockLengths[0]);
    addToTwoWords(counters, counterListLengths, blockLengths[1] << 16);
    InterlockedAdd(counters[counterListLengths + 1], blockLengths[1] >> 16);
  }
}
