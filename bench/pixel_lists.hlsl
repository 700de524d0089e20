// Lists for each pixel the lights whose range and cone hold its surface point, by trying them all.
#include "pixel_lists_layout.h"

ConstantBuffer<PixelListConstants> lists : register(b0);
Texture2D<float> depthBuffer : register(t0);
Buffer<float4> bounds : register(t1);
RWBuffer<uint4> records : register(u0);
RWBuffer<uint> pool : register(u1);
RWBuffer<uint> counters : register(u2);

groupshared uint hashes[64];
groupshared uint firsts[64];

bool reaches(uint light, float3 position) {
  const float4 sphere = bounds[2 * light];
  const float3 offset = position - sphere.xyz;
  if (dot(offset, offset) >= sphere.w * sphere.w) return false;
  const float4 cone = bounds[2 * light + 1];
  return cone.w < 0 || dot(offset, cone.xyz) > cone.w * length(offset);
}

[numthreads(8, 8, 1)] void main(uint2 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  const float depth = all(pixel < lists.size) ? depthBuffer[pixel] : 0;
  const float2 ndc = (pixel + 0.5) * float2(2, -2) / lists.size + float2(-1, 1);
  const float4 inView = mul(lists.viewFromClip, float4(ndc, depth, 1));
  const float3 position = mul(lists.worldFromView, inView / inView.w).xyz;

  uint light, count = 0, hash = 0;
  [loop] for (light = 0; light < lists.lightCount && depth > 0; ++light) {
    if (!reaches(light, position)) continue;
    ++count;
    hash = (hash ^ (hash >> 15) ^ (light + 1)) * 0x9E3779B1u;
  }
  hashes[thread] = hash;
  GroupMemoryBarrierWithGroupSync();

  // Neighbours with the same lights share a list: loads from many addresses at once would slow shading down.
  uint owner = 0;
  [loop] while (hashes[owner] != hash)++ owner;
  [branch] if (owner == thread) {
    uint first;
    InterlockedAdd(counters[counterPoolUsed], count, first);
    firsts[thread] = first;
    uint end = first;
    [loop] for (light = 0; light < lists.lightCount && end < min(first + count, lists.poolEntries); ++light) {
      if (reaches(light, position)) pool[end++] = light;
    }
  }
  GroupMemoryBarrierWithGroupSync();

  if (depth == 0) return;
  InterlockedAdd(counters[counterListLengths], count);
  InterlockedAdd(counters[counterPixels], 1);
  records[tesseraCellRecord(lists.grid, pixel)] = uint4(firsts[owner], count, asuint(depth), asuint(depth));
}
