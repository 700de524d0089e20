// A thread for each region and set: the box around those of its 4x4 children.
#include "kernel.hlsli"
// This needs the constants.
#include "bounds.hlsli"

ConstantBuffer<RegionConstants> regions : register(b0);
Buffer<float4> childBounds : register(t0);
RWBuffer<float4> bounds : register(u0);

[numthreads(8, 4, 1)] void main(uint3 thread : SV_DispatchThreadID) {
  if (any(thread.xy >= regions.regionCount)) return;
  Fit fit = (Fit)0;
  [loop] for (uint round = 0; round < fitRounds; ++round) {
    [loop] for (uint i = 0; i < 16; ++i) {
      const uint2 place = min(4 * thread.xy + uint2(i % 4, i / 4), regions.childCount - 1);
      const Bound child =
          loadBound(childBounds, (thread.z * regions.childCount.y + place.y) * regions.childCount.x + place.x);
      [loop] for (uint corner = 0; corner < 8 && child.count != 0; ++corner) {
        const float3 signs = float3((corner >> uint3(0, 1, 2)) & 1) * 2 - 1;
        show(fit, round, child.centre + mul(signs, child.halfAxes), child.radii);
      }
    }
    endRound(fit, round);
  }
  const Bound bound = boundOf(fit, 0);
  STORE_BOUND(bounds, (thread.z * regions.regionCount.y + thread.y) * regions.regionCount.x + thread.x, bound);
}
