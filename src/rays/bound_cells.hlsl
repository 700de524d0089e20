// A thread for each cell and set: the box around all of its receivers.
#include "kernel.hlsli"
// This needs the constants.
#include "patches.hlsli"

Buffer<uint> receivers : register(t0);
Buffer<float4> transparentNearnesses : register(t1);  // not read: the patches here are opaque
RWBuffer<float4> bounds : register(u0);

// Transparent fragments may not all have found room, so this goes by the cell's range of depth.
Bound boundAroundTransparent(uint2 cell, uint index) {
  const uint2 ends =
      uint2(receivers[tesseraFragmentCounters + 2 * index], receivers[tesseraFragmentCounters + 2 * index + 1]);
  Fit fit = (Fit)0;
  float lift = 0;
  [loop] for (uint round = 0; round < fitRounds && ends.x != 0; ++round) {
    [loop] for (uint i = 0; i < 8; ++i) {
      const TesseraStart start = tesseraStartAt(4 * (cell + uint2(i & 1, (i >> 1) & 1)),
                                                asfloat(i < 4 ? ~ends.x : ends.y) * tesseraShadows.depthSign);
      show(fit, round, start.position, start.radius * float2(0.9, 1.1));
      lift = max(lift, start.lift);
    }
    endRound(fit, round);
  }
  return boundOf(fit, lift);
}

[numthreads(8, 8, 1)] void main(uint3 thread : SV_DispatchThreadID) {
  if (any(thread.xy >= tesseraShadows.cellCount)) return;
  const uint index = tesseraCellIndex(4 * thread.xy);
  Bound bound;
  [branch] if (thread.z == 0) {
    bound = boundAround(patchOf(2 * index, asuint(-1e30)), transparentNearnesses);
  }
  else {
    bound = boundAroundTransparent(thread.xy, index);
  }
  STORE_BOUND(bounds, thread.z * tesseraShadows.cellCount.x * tesseraShadows.cellCount.y + index, bound);
}
