// A thread for each patch: drops the lights that none of its samples sees, and the shadows of those that all see.
#include "kernel.hlsli"
// This needs the constants.
#include "patches.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint4> shadows : register(t0);
Buffer<float4> bounds : register(t1);
RWBuffer<uint> patches : register(u0);
RWBuffer<uint> lists : register(u1);
RWBuffer<uint> counters : register(u2);

groupshared uint groupSamples;
groupshared uint groupLengths[2];  // the low 16 bits of each, and the rest

// Returns the list's length.
uint shorten(uint index) {
  const uint first = patches[4 * index];
  const uint before = patches[4 * index + 1];
  uint length = before & tesseraPatchLengthMask;
  [branch] if ((before & tesseraPatchUntraced) == 0 && length != 0) {
    uint flags = before & tesseraPatchUneven;
    uint end = first;
    [loop] for (uint i = first; i < first + length; ++i) {
      uint entry = lists[i];
      uint tint = tesseraShadowNone;
      [branch] if (entry >= tesseraEntryIsShadow) {
        const uint4 shadow = shadows[entry - tesseraEntryIsShadow];
        tint = shadow.y;
        entry = tint == tesseraShadowNone ? shadow.x : entry;
      }
      [branch] if (tint != 0) {
        lists[end++] = entry;
        flags |= tint != tesseraShadowNone ? tesseraPatchUneven : 0;
      }
    }
    length = end - first;
    patches[4 * index + 1] = length | flags;
  }
  return length;
}

[numthreads(256, 1, 1)] void main(uint2 thread : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  if (lane == 0) {
    groupSamples = 0;
    groupLengths[0] = 0;
    groupLengths[1] = 0;
  }
  GroupMemoryBarrierWithGroupSync();
  const uint index = thread.y * patchesInDispatchRow + thread.x;
  [branch] if (index < opaquePatchCount() + min(counters[counterTransparentPatches], trace.transparentPatches)) {
    const uint length = shorten(index);
    const uint samples = index < opaquePatchCount() ? uint(bounds[boundRows * index].w) : 0;
    [branch] if (samples != 0) {
      InterlockedAdd(groupSamples, samples);
      InterlockedAdd(groupLengths[0], samples * length & 0xFFFF);
      InterlockedAdd(groupLengths[1], samples * length >> 16);
    }
  }
  GroupMemoryBarrierWithGroupSync();
  [branch] if (lane == 0 && groupSamples != 0) {
    InterlockedAdd(counters[counterSamples], groupSamples);
    addToTwoWords(counters, counterListLengths, groupLengths[0]);
    addToTwoWords(counters, counterListLengths, groupLengths[1] << 16);
    InterlockedAdd(counters[counterListLengths + 1], groupLengths[1] >> 16);
  }
}
