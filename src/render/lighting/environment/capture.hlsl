// Draws the environment into the first mips of two cube maps. The taps lie close enough to miss no texel.
#include "cube.hlsli"
#include "source.hlsli"

RWTexture2DArray<float4> copy : register(u1);

[numthreads(8, 8, 1)] void main(uint3 texel : SV_DispatchThreadID) {
  float3 mean = 0;
  const float share = job.scale / (job.taps * job.taps);
  [loop] for (uint i = 0; i < job.taps * job.taps; ++i) {
    const float2 position = texel.xy + (float2(i % job.taps, i / job.taps) + 0.5) / job.taps;
    mean += share * radianceFrom(normalize(onCube(position, texel.z, job.size)), job.peak);
  }
  result[texel] = float4(mean, 1);
  copy[texel] = float4(mean, 1);
}
