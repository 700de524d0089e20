// A wide lobe, summed over every texel of a small mip. With an alpha of 1 it is the cosine, for diffuse light.
#include "cube.hlsli"

Texture2DArray<float4> source : register(t0);

[numthreads(8, 8, 1)] void main(uint3 texel : SV_DispatchThreadID) {
  const float3 axis = normalize(onCube(texel.xy + 0.5, texel.z, job.size));
  float4 sum = 0;
  [loop] for (uint face = 0; face < 6; ++face) {
    [loop] for (uint y = 0; y < job.sourceSize; ++y) {
      [loop] for (uint x = 0; x < job.sourceSize; ++x) {
        const float3 position = onCube(float2(x, y) + 0.5, face, job.sourceSize);
        const float inverseDistance = rsqrt(dot(position, position));
        const float solidAngle = inverseDistance * inverseDistance * inverseDistance;
        const float weight = lobe(dot(axis, position) * inverseDistance) * solidAngle;
        sum += float4(source.Load(int4(x, y, face, 0)).rgb, 1) * weight;
      }
    }
  }
  result[texel] = sum / sum.a;
}
