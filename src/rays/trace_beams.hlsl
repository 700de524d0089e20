// A thread for each shadow: a beam from its patch to its light. If that settles nothing, the shadow is queued for
// rays, and its last two words say where its candidates lie.
#include "kernel.hlsli"
// This needs the constants.
#include "bounds.hlsli"

#ifndef MOST_CANDIDATES
#define MOST_CANDIDATES 24
#endif
#ifndef MOST_BEAM_STEPS
#define MOST_BEAM_STEPS 64
#endif
#ifndef SMALL_NODE
#define SMALL_NODE 3
#endif

groupshared uint kept[MOST_CANDIDATES * TRACER_THREADS];
static uint ownLane;

void keepCandidate(uint index, uint link) {
  kept[index * TRACER_THREADS + ownLane] = link;
}

#include "beam.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<float4> bounds : register(t0);
RWBuffer<uint> shadows : register(u0);
RWBuffer<uint> queue : register(u1);
RWBuffer<uint> candidates : register(u2);
RWBuffer<uint> counters : register(u3);

void traceShadow(uint shadow) {
  const uint word = 4 * tesseraShadows.shadowRows * shadow;
  const uint patch = shadows[word + 1];
  if (patch == noRoom) return;
  uint count;
  const uint verdict = traceBeam(loadBound(bounds, patch), tesseraPlaceOf(tesseraShadowLights[shadows[word]]), count);
  [branch] if (verdict != beamCrossed) {
    shadows[word + 1] = verdict == beamClear ? tesseraShadowNone : 0;
  }
  else {
    // With no room for the candidates, the rays look everywhere.
    const uint first = allocate(counters, counterCandidates, count, trace.candidateWords);
    count = first != noRoom ? count : 0;
    [loop] for (uint i = 0; i < count; ++i) candidates[first + i] = kept[i * TRACER_THREADS + ownLane];
    shadows[word + 2] = first;
    shadows[word + 3] = count;
    uint place;
    InterlockedAdd(counters[counterQueued], 1, place);
    queue[place] = shadow;
  }
}

[numthreads(TRACER_THREADS, 1, 1)] void main(uint thread : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  ownLane = lane;
  const uint end = counters[counterShadowsGiven] * entryUnit;
  [loop] for (uint shadow = thread; shadow < end; shadow += trace.beamGroups * TRACER_THREADS) traceShadow(shadow);
}
