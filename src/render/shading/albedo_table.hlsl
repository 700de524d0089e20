// How much of an even light each lobe reflects. X is the root of the view's cosine and Y the roughness.
// Red and green are GGX's factors for f0 and f90, and blue is the sheen's.
#include "shading_layout.h"
#include "sheen.hlsli"

RWTexture2D<unorm float4> table : register(u0);

// One sample of the visible normals, by Dupuy and Benyoub's spherical caps (2023).
float2 ggxSample(float3 view, float alpha, float height, float2 bearing) {
  const float3 stretched = normalize(view * float3(alpha, alpha, 1));
  const float z = height * (1 + stretched.z) - stretched.z;
  const float3 facet =
      normalize((float3(sqrt(saturate(1 - z * z)) * bearing, z) + stretched) * float3(alpha, alpha, 1));
  const float cosLight = saturate(reflect(-view, facet).z);
  const float2 terms = sqrt(lerp(float2(view.z * view.z, cosLight * cosLight), 1, alpha * alpha));
  const float unshadowed = cosLight * (view.z + terms.x) / (cosLight * terms.x + view.z * terms.y);
  const float grazing = pow(max(1 - dot(view, facet), 1e-6), 5);
  return unshadowed * float2(1 - grazing, grazing);
}

[numthreads(8, 8, 1)] void main(uint2 texel : SV_DispatchThreadID) {
  const float2 place = texel / (albedoTableSize - 1.0);
  const float cosView = max(place.x * place.x, 1e-3);
  const float3 view = float3(sqrt(1 - cosView * cosView), 0, cosView);
  const Sheen sheen = prepareSheen(place.y, cosView);
  const uint samples = 610;
  float3 sum = 0;
  [loop] for (uint i = 0; i < samples; ++i) {
    // A Fibonacci lattice.
    const float height = (i + 0.5) / samples;
    const float azimuth = 6.2831853 * (i * 377 % samples) / samples;
    const float2 bearing = float2(cos(azimuth), sin(azimuth));
    sum.xy += ggxSample(view, max(place.y * place.y, 1e-3), height, bearing);
    // Sheen gathers near the horizon, and so do its samples.
    const float cosLight = height * height;
    const float3 light = float3(sqrt(1 - cosLight * cosLight) * bearing, cosLight);
    sum.z += sheenReflected(sheen, light + view, cosLight) * (2 * 6.2831853 * height);
  }
  table[texel] = float4(saturate(sum / samples), 1);
}
