// A thread for each sample of each shadow that a beam left open: traces its ray, and writes the shadow.
#include "kernel.hlsli"
// This needs the constants.
#include "patches.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint> queue : register(t0);
Buffer<uint> candidates : register(t1);
Buffer<uint> patches : register(t2);
Buffer<float4> transparentNearnesses : register(t3);
RWBuffer<uint> shadows : register(u0);
RWBuffer<uint> lists : register(u1);
RWBuffer<uint> counters : register(u2);

#define TESSERA_CANDIDATES candidates
#include "tessera/rays/ray.hlsli"

// A group takes up to four shadows at a time.
groupshared uint tints[2 * TRACER_THREADS];
groupshared uint seeing[4];  // a bit for each of those
groupshared uint leastTint[4];
groupshared uint greatestTint[4];
groupshared uint anyDark[4];
groupshared uint groupRays;

void writeShadow(uint word, uint job, uint bitCount) {
  uint tint = greatestTint[job];
  [branch] if (tint != 0 && leastTint[job] != tint) {
    const uint first = allocate(counters, counterEntries, (bitCount + entryUnit - 1) / entryUnit, trace.entryUnits);
    [loop] for (uint i = 0; i < bitCount && first != noRoom; ++i) lists[first * entryUnit + i] = tints[job * bitCount + i];
    tint = first != noRoom ? tesseraShadowTinted : tesseraShadowUntraced;
    if (first == noRoom) counters[counterRanOut] = 1;
    shadows[word + 2] = first * entryUnit;
  }
  else {
    [loop] for (uint i = 0; 32 * i < bitCount; ++i) {
      shadows[word + 2 + i] = seeing[job * bitCount / 32 + i] >> (job * bitCount % 32);
    }
    if (tint == tesseraWhite && anyDark[job] == 0) tint = tesseraShadowNone;
  }
  shadows[word + 1] = tint;
}

[numthreads(TRACER_THREADS, 1, 1)] void main(uint group : SV_GroupID, uint lane : SV_GroupIndex) {
  const uint bitCount = 16 * tesseraShadows.samples;
  const uint jobs = max(TRACER_THREADS / bitCount, 1);
  const uint job = lane / bitCount;
  const uint end = counters[counterQueued];
  uint rays = 0;
  if (lane == 0) groupRays = 0;
  [loop] for (uint first = group * jobs; first < end; first += trace.rayGroups * jobs) {
    if (lane < 4) {
      seeing[lane] = 0;
      leastTint[lane] = tesseraWhite;
      greatestTint[lane] = 0;
      anyDark[lane] = 0;
    }
    GroupMemoryBarrierWithGroupSync();

    const bool active = first + job < end;
    const uint word = 4 * tesseraShadows.shadowRows * queue[min(first + job, end - 1)];
    const float4 light = tesseraPlaceOf(tesseraShadowLights[shadows[word]]);
    const uint index = shadows[word + 1];
    const uint2 range = shadows[word + 2] + uint2(0, shadows[word + 3]);
    const Patch patch = patchOf(index, patches[4 * describingRecord(index) + 2]);
    [loop] for (uint i = lane; i < jobs * bitCount && active; i += TRACER_THREADS) {
      const uint place = i % bitCount / tesseraShadows.samples;
      const uint number = i % tesseraShadows.samples;
      const float nearness = tesseraComponent(nearnessesOf(patch, transparentNearnesses, place, number / 4), number);
      [branch] if (holds(patch, nearness)) {
        const uint tint = tesseraTrace(tesseraStartOf(pixelOf(patch, place), number, nearness), light, range);
        ++rays;
        tints[i] = tint;
        [branch] if (tint == 0) {
          anyDark[job] = 1;
        }
        else {
          InterlockedOr(seeing[i / 32], 1u << (i % 32));
          InterlockedMin(leastTint[job], tint);
          InterlockedMax(greatestTint[job], tint);
        }
      }
    }
    GroupMemoryBarrierWithGroupSync();
    [branch] if (active && lane % bitCount == 0) writeShadow(word, job, bitCount);
    GroupMemoryBarrierWithGroupSync();
  }
  GroupMemoryBarrierWithGroupSync();
  if (rays != 0) InterlockedAdd(groupRays, rays);
  GroupMemoryBarrierWithGroupSync();
  if (lane == 0 && groupRays != 0) addToTwoWords(counters, counterRays, groupRays);
}
