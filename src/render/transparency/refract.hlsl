// What shows through glass that bends or blurs the view. It comes from the backdrop: the picture without each pixel's
// most disturbing glass and what lies before that. A texel has a packed colour, an alpha, and the depth of the nearest
// thing in it.
#include "fragment.hlsli"

ConstantBuffer<TesseraLayerConstants> layers : register(b0);
Texture2D<uint4> backdrop : register(t0);

float4 colourIn(uint4 texel) {
  return float4(tesseraUnpackColour(texel.xy), asfloat(texel.z));
}

#if HALVE

RWTexture2D<uint4> smaller : register(u0);

// `extent` is the larger mip's size.
[numthreads(8, 8, 1)] void main(uint2 pixel : SV_DispatchThreadID) {
  if (any(pixel >= max(layers.extent / 2, 1))) return;
  float4 mean = 0;
  uint nearest = 0;
  [unroll] for (uint i = 0; i < 4; ++i) {
    const uint4 texel = backdrop.Load(int3(min(2 * pixel + uint2(i & 1, i >> 1), layers.extent - 1), 0));
    mean += colourIn(texel) / 4;
    nearest = max(nearest, texel.w);
  }
  smaller[pixel] = uint4(tesseraPackColour(mean.rgb), asuint(mean.a), nearest);
}

#else

Texture2D<float4> glass : register(t1);
RWTexture2DArray<float4> seen : register(u0);

// A weighted mean within `radius` texels, of those that lie behind `depth`. Gives the share of the weight that they
// had.
float gather(uint mip, float2 centre, float radius, float depth, out float4 mean) {
  const int2 last = int2(max(layers.size >> mip, 1)) - 1;
  const int2 low = int2(ceil(centre - radius));
  const int2 high = int2(floor(centre + radius));
  float4 sum = 0;
  float2 totals = 1e-9;
  [loop] for (int y = low.y; y <= high.y; ++y) {
    [loop] for (int x = low.x; x <= high.x; ++x) {
      const uint4 texel = backdrop.Load(int3(clamp(int2(x, y), 0, last), mip));
      const float2 tent = saturate(1 - abs(float2(x, y) - centre) / radius);
      const float weight = asfloat(texel.w) < depth ? tent.x * tent.y : 0;
      sum += weight * colourIn(texel);
      totals += float2(weight, tent.x * tent.y);
    }
  }
  mean = sum / totals.x;
  return totals.x / totals.y;
}

[numthreads(8, 8, 1)] void main(uint2 pixel : SV_DispatchThreadID) {
  if (any(pixel >= layers.size)) return;
  const float4 lens = glass.Load(int3(pixel, 0));
  float4 result = 0;
  [branch] if (lens.w != 0) {
    const float2 exit = clamp(pixel + 0.5 + lens.xy, 0.5, layers.size - 0.5);
    const float radius = max(2 * lens.z, 1);
    const int coarsest = clamp(int(floor(log2(radius / 1.5))), 0, int(layers.mips) - 1);
    // Where things in front of the glass spoil most texels, finer ones make up for them, and at last the pixel's own.
    float missing = 1;
    [loop] for (int mip = coarsest; mip >= 0 && missing > 0; --mip) {
      float4 mean;
      const float share = missing * saturate(4 * gather(mip, exit / float(1u << mip) - 0.5,
                                                        min(radius / float(1u << coarsest), 4), lens.w, mean) -
                                             0.04);
      result += share * mean;
      missing -= share;
    }
    result += missing * colourIn(backdrop.Load(int3(pixel, 0)));
  }
  seen[uint3(pixel, 0)] = result;
}

#endif
