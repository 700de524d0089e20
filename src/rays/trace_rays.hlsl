// A group for each few queued jobs: traces an exact ray from each of their open samples, and finishes their shadows.
#include "kernel.hlsli"
// These need the constants.
#include "jobs.hlsli"
#include "patches.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint> queue : register(t0);
Buffer<uint> jobs : register(t1);
Buffer<uint> candidates : register(t2);
Buffer<uint> patches : register(t3);
Buffer<float4> transparentNearnesses : register(t4);
RWBuffer<uint> shadows : register(u0);
RWBuffer<uint> lists : register(u1);
RWBuffer<uint> counters : register(u2);

#define TESSERA_CANDIDATES candidates
#include "tessera/rays/ray.hlsli"

// The samples of a group's jobs, open or not.
#define GROUP_SAMPLES 512

groupshared uint rays[GROUP_SAMPLES];   // the open ones among them
groupshared uint tints[GROUP_SAMPLES];  // by sample
groupshared uint rayCount;
// For each job. Its shadow's word of bits may be shared with another's.
groupshared uint4 described[GROUP_SAMPLES / 16];  // the light, the patch, its describing word and the candidates
groupshared uint2 tintRange[GROUP_SAMPLES / 16];  // the least but black, and the greatest
groupshared uint darkJobs;
groupshared uint seeing[GROUP_SAMPLES / 32];

uint wordsInPatch() {
  return (samplesInPatch() + 31) / 32;
}

void traceSample(uint sampleInGroup) {
  const uint own = sampleInGroup >> (4 + tesseraShadows.sampleShift);
  const uint bit = sampleInGroup & (samplesInPatch() - 1);
  const uint4 job = described[own];
  const Patch patch = patchOf(job.y, job.z);
  const uint tint = tesseraTrace(startOf(patch, bit, nearnessOf(patch, transparentNearnesses, bit)),
                                 tesseraPlaceOf(tesseraShadowLights[job.x]), candidatesOf(job.w));
  tints[sampleInGroup] = tint;
  [branch] if (tint == 0) {
    if ((darkJobs >> own & 1) == 0) InterlockedOr(darkJobs, 1u << own);
  }
  else {
    InterlockedOr(seeing[sampleInGroup / 32], 1u << (sampleInGroup % 32));
    if (tint < tintRange[own].x) InterlockedMin(tintRange[own].x, tint);
    if (tint > tintRange[own].y) InterlockedMax(tintRange[own].y, tint);
  }
}

void finish(uint job, uint own) {
  const uint first = jobs[recordWords() * job];
  const uint word = recordWords() * (first & ~jobHasDark);
  const uint firstSample = own * samplesInPatch();
  uint2 range = tintRange[own];
  uint i;
  [loop] for (i = 0; i < wordsInPatch(); ++i) {
    if (shadows[word + bitWord(i)] != 0) range.y = tesseraWhite;
  }
  uint tint = range.y == tesseraWhite ? plainTint(true, first >= jobHasDark || (darkJobs >> own & 1) != 0) : range.y;
  [branch] if (range.x < range.y) {
    const uint unit =
        allocate(counters, counterEntries, (samplesInPatch() + entryUnit - 1) / entryUnit, trace.entryUnits);
    [loop] for (i = 0; i < samplesInPatch() && unit != noRoom; ++i) {
      const bool wasLit = (shadows[word + bitWord(i / 32)] >> (i % 32) & 1) != 0;
      const bool wasOpen = (jobs[recordWords() * job + bitWord(i / 32)] >> (i % 32) & 1) != 0;
      lists[unit * entryUnit + i] = wasOpen ? tints[firstSample + i] : wasLit ? tesseraWhite : 0;
    }
    if (unit == noRoom) counters[counterRanOut] = 1;
    tint = unit != noRoom ? tesseraShadowTinted : tesseraShadowUntraced;
    [loop] for (i = 0; i < tesseraShadows.shadowRows; ++i) shadows[word + 4 * i + 2] = unit * entryUnit;
  }
  else {
    [loop] for (i = 0; i < wordsInPatch(); ++i) shadows[word + bitWord(i)] |=
        seeing[firstSample / 32 + i] >> (firstSample % 32);
  }
  [loop] for (i = 0; i < tesseraShadows.shadowRows; ++i) shadows[word + 4 * i + 1] = tint;
}

[numthreads(TRACER_THREADS, 1, 1)] void main(uint group : SV_GroupID, uint lane : SV_GroupIndex) {
  const uint jobShift = 4 + tesseraShadows.sampleShift;  // from a sample to its job
  const uint jobCount = uint(GROUP_SAMPLES) >> jobShift;
  const uint end = counters[counterQueued];
  uint traced = 0;
  [loop] for (uint first = group * jobCount; first < end; first += trace.rayGroups * jobCount) {
    if (lane < GROUP_SAMPLES / 32) {
      seeing[lane] = 0;
      darkJobs = 0;
      rayCount = 0;
    }
    GroupMemoryBarrierWithGroupSync();

    const bool ownsJob = lane < jobCount && first + lane < end;
    const uint job = queue[min(first + lane, end - 1)];
    [branch] if (ownsJob) {
      const uint word = recordWords() * (jobs[recordWords() * job] & ~jobHasDark);
      const uint index = shadows[word + 1];
      described[lane] =
          uint4(shadows[word], index, patches[4 * describingRecord(index) + 2], jobs[recordWords() * job + 1]);
      tintRange[lane] = uint2(tesseraWhite, 0);
    }
    // Each thread lists the open ones of a few samples in a row.
    const uint share = GROUP_SAMPLES / TRACER_THREADS;
    const uint listedJob = first + (share * lane >> jobShift);
    [branch] if (listedJob < end) {
      const uint bit = share * lane & (samplesInPatch() - 1);
      uint open = (jobs[recordWords() * queue[listedJob] + bitWord(bit / 32)] >> (bit % 32)) & ((1u << share) - 1);
      uint place = 0;
      if (open != 0) InterlockedAdd(rayCount, countbits(open), place);
      [loop] for (; open != 0; open &= open - 1) rays[place++] = share * lane + firstbitlow(open);
    }
    GroupMemoryBarrierWithGroupSync();

    const uint count = rayCount;
    traced += count;
    [loop] for (uint i = lane; i < count; i += TRACER_THREADS) traceSample(rays[i]);
    GroupMemoryBarrierWithGroupSync();
    [branch] if (ownsJob) finish(job, lane);
    GroupMemoryBarrierWithGroupSync();
  }
  if (lane == 0 && traced != 0) addToTwoWords(counters, counterRays, traced);
}
