// Resolves the samples into the picture. Each is tone mapped before they are averaged: the other way round,
// one very bright sample would make its whole pixel white, and the edge jagged.
#include "finish_layout.h"
#include "heat_map.hlsli"
#include "tone_map.hlsli"

ConstantBuffer<FinishConstants> finish : register(b0);
#if MULTISAMPLED
Texture2DMS<float4> colourBuffer : register(t0);
#define LOAD_COLOUR(pixel, index) colourBuffer.Load(int2(pixel), index)
#else
Texture2D<float4> colourBuffer : register(t0);
#define LOAD_COLOUR(pixel, index) colourBuffer.Load(int3(pixel, 0))
#endif
RWTexture2D<float4> image : register(u0);

#if RADIANCE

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

[numthreads(16, 8, 1)] void main(uint2 thread : SV_DispatchThreadID) {
  const uint2 pixel = finish.firstPixel + thread;
  if (any(pixel >= finish.size)) return;
  float4 sum = 0;
  [loop] for (uint index = 0; index < finish.samples; ++index) {
    float4 colour = LOAD_COLOUR(pixel, index);
    const bool covered = colour.a > 0;
    colour.a = finish.keepsAlpha != 0 ? saturate(colour.a) : 1;
    [branch] if (finish.linearOutput == 0) colour.rgb =
        saturate(displayed(colour.rgb / max(colour.a, 1e-3), covered)) * colour.a;
    sum += colour;
  }
  float4 result = sum / finish.samples;
  [branch] if (finish.linearOutput == 0) {
    result.rgb = saturate(result.rgb / max(result.a, 1e-6));
    [branch] if (finish.show == showLights) result.rgb = withLegend(result.rgb, pixel, finish.size);
    // Normals are stored as they are, like a normal map.
    if (finish.show != showNormals) result.rgb = tesseraSrgbFromLinear(result.rgb);
  }
  image[pixel] = result;
}

#else

// For samples that are tone mapped and in sRGB already. Each is opaque, or was left at zero.
[numthreads(16, 8, 1)] void main(uint2 thread : SV_DispatchThreadID) {
  const uint2 pixel = finish.firstPixel + thread;
  if (any(pixel >= finish.size)) return;
  float4 result = LOAD_COLOUR(pixel, 0);
#if MULTISAMPLED
  uint index;
  bool alike = true;
  [loop] for (index = 1; index < finish.samples; ++index) alike = alike && all(LOAD_COLOUR(pixel, index) == result);
  [branch] if (!alike) {
    float4 sum = 0;
    [loop] for (index = 0; index < finish.samples; ++index) {
      const float4 colour = LOAD_COLOUR(pixel, index);
      sum += float4(tesseraLinearFromSrgb(colour.rgb), colour.a);
    }
    result = float4(tesseraSrgbFromLinear(sum.rgb / (finish.keepsAlpha != 0 ? sum.a : finish.samples)),
                    sum.a / finish.samples);
  }
#endif
  image[pixel] = float4(result.rgb, finish.keepsAlpha != 0 ? result.a : 1);
}

#endif
