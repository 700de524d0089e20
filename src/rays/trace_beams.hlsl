// A thread for each shadow: a beam from its patch to its light. If that settles nothing, the shadow becomes a job.
#include "kernel.hlsli"
// These need the constants.
#include "bounds.hlsli"
#include "jobs.hlsli"

#define MOST_CANDIDATES 31
#define BEAM_STEPS 80

groupshared uint kept[MOST_CANDIDATES * TRACER_THREADS];
static uint ownLane;

void keepCandidate(uint index, uint link) {
  kept[index * TRACER_THREADS + ownLane] = link;
}

#include "beam.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<float4> bounds : register(t0);
RWBuffer<uint> shadows : register(u0);
RWBuffer<uint> jobs : register(u1);
RWBuffer<uint> candidates : register(u2);
RWBuffer<uint> counters : register(u3);

void traceShadow(uint shadow) {
  const uint word = recordWords() * shadow;
  const uint patch = shadows[word + 1];
  if (patch == noRoom) return;
  uint count;
  const uint verdict = traceBeam(loadBound(bounds, patch), tesseraPlaceOf(tesseraShadowLights[shadows[word]]), count);
  [branch] if (verdict != beamCrossed) {
    shadows[word + 1] = plainTint(verdict == beamClear, false);
  }
  else {
    // With no room for the candidates, the job looks everywhere.
    const uint first = allocate(counters, counterCandidates, count, trace.candidateWords);
    count = first != noRoom ? count : 0;
    [loop] for (uint i = 0; i < count; ++i) candidates[first + i] = kept[i * TRACER_THREADS + ownLane];
    uint job;
    InterlockedAdd(counters[counterJobs], 1, job);
    jobs[recordWords() * job] = shadow;
    jobs[recordWords() * job + 1] = count != 0 ? first << candidateCountBits | count : 0;
  }
}

[numthreads(TRACER_THREADS, 1, 1)] void main(uint thread : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  ownLane = lane;
  const uint end = counters[counterShadowsGiven] * entryUnit;
  [loop] for (uint shadow = thread; shadow < end; shadow += trace.beamGroups * TRACER_THREADS) traceShadow(shadow);
}
