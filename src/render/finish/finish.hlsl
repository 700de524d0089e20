// Resolves the samples into the picture. Each is tone mapped before they are averaged: the other way round,
// one very bright sample would make its whole pixel white, and the edge jagged.
#include "finish_layout.h"
#include "heat_map.hlsli"

ConstantBuffer<FinishConstants> finish : register(b0);
#if MULTISAMPLED
Texture2DMS<float4> colourBuffer : register(t0);
#define LOAD_COLOUR(pixel, index) colourBuffer.Load(int2(pixel), index)
#else
// A Composite, or a colour buffer of one sample.
Texture2DArray<float4> colours : register(t0);
Texture2DArray<float4> weights : register(t1);
Texture2DArray<float4> seen : register(t2);

float4 colourOf(int2 pixel, int index) {
  float4 colour = colours.Load(int4(pixel, index, 0));
  [branch] if (finish.refracts != 0) colour += weights.Load(int4(pixel, index, 0)) * seen.Load(int4(pixel, 0, 0));
  return colour;
}
#define LOAD_COLOUR(pixel, index) colourOf(int2(pixel), index)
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

// Only a gradient can show bands. A flat colour, which may be an unlit one, is left exact.
bool isInAGradient(uint2 pixel) {
  const int reach = 8;
  const float3 own = LOAD_COLOUR(pixel, 0).rgb;
  bool found = false;
  [unroll] for (int axis = 0; axis < 2; ++axis) {
    const int2 stride = axis == 0 ? int2(reach, 0) : int2(0, reach);
    const float3 before = own - LOAD_COLOUR(max(int2(pixel) - stride, 0), 0).rgb;
    const float3 after = LOAD_COLOUR(min(int2(pixel) + stride, int2(finish.size) - 1), 0).rgb - own;
    found = found || (any(before * after > 0) && all(max(abs(before), abs(after)) <= 0.125 * (own.r + own.g + own.b)));
  }
  return found;
}

float4 resolveRadiance(uint2 pixel) {
  // Depths and normals are values, and the mean of two surfaces' would be that of neither.
  const uint samples = FLOATS && (finish.show == showDepth || finish.show == showNormals) ? 1 : finish.samples;
  float4 sum = 0;
  [loop] for (uint index = 0; index < samples; ++index) {
    float4 colour = LOAD_COLOUR(pixel, index);
    const bool covered = colour.a > 0;
    colour.a = finish.keepsAlpha != 0 ? saturate(colour.a) : 1;
    if (!FLOATS) colour.rgb = saturate(displayed(colour.rgb / max(colour.a, 1e-3), covered)) * colour.a;
    sum += colour;
  }
  float4 result = sum / samples;
  if (!FLOATS) {
    result.rgb = saturate(result.rgb / max(result.a, 1e-6));
    [branch] if (finish.show == showLights) result.rgb = withLegend(result.rgb, pixel, finish.size);
    // Normals are stored as they are, like a normal map.
    if (finish.show != showNormals) result.rgb = tesseraSrgbFromLinear(result.rgb);
    [branch] if (finish.show == showLit && isInAGradient(pixel)) result.rgb += tesseraDither(pixel);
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
