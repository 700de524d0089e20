// A thread for each patch: bounds its samples, and gives it the light grid's list, as yet untraced.
#include "kernel.hlsli"
// These need the constants.
#include "patches.hlsli"
#include "tessera/light_grid.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<float4> transparentNearnesses : register(t0);
RWBuffer<uint> patches : register(u0);
RWBuffer<float4> bounds : register(u1);
RWBuffer<uint> counters : register(u2);

[numthreads(BLOCK_PATCHES, 1, 1)] void main(uint2 group : SV_GroupID, uint own : SV_GroupIndex) {
  const uint index = patchInBlock(group.y * groupsInRow + group.x, own,
                                  min(counters[counterTransparentPatches], trace.transparentPatches));
  if (index == noPatch) return;
  const bool opaque = index < opaquePatchCount();
  uint4 record = 0;
  uint describing = 0;
  bool split = false;
  [branch] if (opaque) {
    const uint4 nearer = tesseraGridRecords[index & ~1u];
    const uint4 farther = tesseraGridRecords[index | 1];
    record = index % 2 == 0 ? nearer : farther;
    describing = nearer.z;
    split = asfloat(farther.z) <= asfloat(farther.w);
  }
  else {
    record.xyz = uint3(patches[4 * index], patches[4 * index + 1], patches[4 * index + 2]);
    describing = record.z;
  }
  Bound bound = (Bound)0;
  [branch] if (!opaque || index % 2 == 0 || split) bound =
      boundAround(patchOf(index, describing), transparentNearnesses);

  patches[4 * index] = record.x;
  patches[4 * index + 1] = (bound.count != 0 ? record.y : 0) | tesseraPatchUntraced | (split ? tesseraPatchUneven : 0);
  // The sky belongs to no cluster.
  const float aboveFar = tesseraShadows.farNearness == 0 ? 1e-37 : -0.99999994;
  patches[4 * index + 2] =
      opaque && index % 2 == 0 && bound.count != 0 ? asuint(max(asfloat(record.z), aboveFar)) : record.z;
  patches[4 * index + 3] = record.w;
  [branch] if (bound.count != 0) {
    STORE_BOUND(bounds, index, bound);
  }
  else {
    bounds[boundRows * index] = 0;
  }
}
