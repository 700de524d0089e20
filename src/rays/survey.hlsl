// One level of the search for lights that whole regions of the view cannot see, or see without any shadow.
// Sixteen threads take a light that is still open in a region, and try a beam from each of its children.
#include "kernel.hlsli"
// These need the constants, and the second needs the first.
#include "bounds.hlsli"
#define MOST_CANDIDATES 0
#define BEAM_STEPS 256
//
#include "beam.hlsli"

ConstantBuffer<RegionConstants> regions : register(b0);
Buffer<float4> childBounds : register(t0);
Buffer<uint> open : register(t1);  // a light, and a region with its set
RWBuffer<uint> words : register(u0);
RWBuffer<uint> stillOpen : register(u1);
RWBuffer<uint> counters : register(u2);

// In a child that lies off screen or has no receivers, a light counts as hidden.
void mark(uint2 child, uint set, uint light, bool hidden) {
  const uint tileShift = 2 * (regions.level - 2);
  [branch] if (tileShift == regions.hidden.shift) {
    const uint2 tile = child << tileShift;
    InterlockedOr(words[firstHiddenWord(regions.hidden, tile, set, regions.lightCount) + light],
                  hiddenBit(regions.hidden, tile) << (hidden ? 0 : seenBitShift));
  }
  else {
    const uint blockShift = regions.hidden.shift + 2;
    const uint2 first = child << (tileShift - blockShift);
    const uint2 end = min((child + 1) << (tileShift - blockShift), regions.hidden.blockCount);
    [loop] for (uint y = first.y; y < end.y; ++y) {
      [loop] for (uint x = first.x; x < end.x; ++x) {
        words[firstHiddenWord(regions.hidden, uint2(x, y) << blockShift, set, regions.lightCount) + light] =
            wholeBlockHidden << (hidden ? 0 : seenBitShift);
      }
    }
  }
}

void surveyChild(uint2 child, uint set, uint light) {
  const float4 source = tesseraShadowLights[light];
  const uint index = (set * regions.childCount.y + child.y) * regions.childCount.x + child.x;
  Bound bound = (Bound)0;
  [branch] if (all(child < regions.childCount)) bound = loadBound(childBounds, index);
  const float3 gap = max(abs(source.xyz - bound.centre) - halfSizeOf(bound.halfAxes), 0);
  const bool finest = 2 * (regions.level - 2) == regions.hidden.shift;
  // Range is the light culler's business.
  if (source.w == 0 || (bound.count == 0 ? !finest : source.w > 0 && length(gap) > source.w)) return;

  uint verdict = beamStopped;
  uint unused;
  [branch] if (bound.count != 0) verdict = traceBeam(bound, tesseraPlaceOf(source), unused);
  [branch] if (verdict != beamCrossed) {
    mark(child, set, light, verdict == beamStopped);
  }
  else if (!finest) {
    // With no room it stays in the lists, which is only slower.
    const uint place = allocate(counters, counterOpenRegions + regions.level - 1, 1, regions.queueCapacity);
    [branch] if (place != noRoom) {
      stillOpen[2 * place] = light;
      stillOpen[2 * place + 1] = index;
    }
  }
}

[numthreads(TRACER_THREADS, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
  const uint regionsInSet = regions.regionCount.x * regions.regionCount.y;
  const uint count = regions.atTop != 0 ? regions.lightCount * regionsInSet * regions.hidden.sets
                                        : min(counters[counterOpenRegions + regions.level], regions.queueCapacity);
  [loop] for (uint item = thread / 16; item < count; item += regions.threadCount / 16) {
    uint light = item % regions.lightCount;
    uint region = item / regions.lightCount;
    [branch] if (regions.atTop == 0) {
      light = open[2 * item];
      region = open[2 * item + 1];
    }
    const uint inSet = region % regionsInSet;
    const uint2 place = uint2(inSet % regions.regionCount.x, inSet / regions.regionCount.x);
    surveyChild(4 * place + uint2(thread % 4, (thread / 4) % 4), region / regionsInSet, light);
  }
}
