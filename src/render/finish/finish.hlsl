// Resolves the samples into the picture. Each is tone mapped before they are averaged: the other way round,
// one very bright sample would make its whole pixel white, and the edge jagged.
#include "finish_layout.h"
#include "heat_map.hlsli"

ConstantBuffer<FinishConstants> finish : register(b0);
#if MULTISAMPLED
Texture2DMS<float4> colourBuffer : register(t0);
#define LOAD_COLOUR(pixel, index) colourBuffer.Load(int2(pixel), index)
#else
Texture2D<float4> colourBuffer : register(t0);
#define LOAD_COLOUR(pixel, index) colourBuffer.Load(int3(pixel, 0))
#endif
#if FLOATS
RWTexture2D<float4> image : register(u0);
#else
RWTexture2D<unorm float4> image : register(u0);
#endif

// It needs LOAD_COLOUR.
#include "render/common/early_tone_map.h"

float3 displayed(float3 colour, bool covered) {
  [branch] if (finish.show == showLit) return tesseraToneMapped(colour, finish.toneMap);
  if (finish.show == showLights) return heat(colour.x) * (0.45 + 0.55 * colour.y);
  if (finish.show == showDepth) {
    const float shade = 1 - 0.9 * saturate(log2(max(colour.x / finish.nearestShown, 1)) /
                                           log2(finish.farthestShown / finish.nearestShown));
    return covered ? shade * shade : 0;
  }
  return colour;
}

float4 resolveRadiance(uint2 pixel) {
  float4 sum = 0;
  [loop] for (uint index = 0; index < finish.samples; ++index) {
    float4 colour = LOAD_COLOUR(pixel, index);
    const bool covered = colour.a > 0;
    colour.a = finish.keepsAlpha != 0 ? saturate(colour.a) : 1;
    if (!FLOATS) colour.rgb = saturate(displayed(colour.rgb / max(colour.a, 1e-3), covered)) * colour.a;
    sum += colour;
  }
  float4 result = sum / finish.samples;
  if (!FLOATS) {
    result.rgb = saturate(result.rgb / max(result.a, 1e-6));
    [branch] if (finish.show == showLights) result.rgb = withLegend(result.rgb, pixel, finish.size);
    // Normals are stored as they are, like a normal map.
    if (finish.show != showNormals) result.rgb = tesseraSrgbFromLinear(result.rgb);
  }
  return result;
}

[numthreads(16, 8, 1)] void main(uint2 pixel : SV_DispatchThreadID) {
  if (any(pixel >= finish.size)) return;
#if TONE_MAPPED
  image[pixel] = tesseraResolveToneMapped(pixel, finish.samples, finish.keepsAlpha != 0);
#else
  image[pixel] = resolveRadiance(pixel);
#endif
}
