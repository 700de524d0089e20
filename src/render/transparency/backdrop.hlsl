// One mip of the backdrop: the first from the colour buffer, and each of the others from the one before.
cbuffer Constants : register(b0) {
  uint2 size;
  uint samples;
  uint mip;
};
#if MULTISAMPLED
Texture2DMS<float4> source : register(t0);
#else
Texture2D<float4> source : register(t0);
#endif
RWTexture2D<float4> result : register(u0);
SamplerState bilinear : register(s0);

float4 tap(uint2 pixel, uint index) {
#if MULTISAMPLED
  return source.Load(int2(pixel), index);
#else
  if (mip == 0) return source.Load(int3(pixel, 0));
  // Weights of 1, 3, 3, 1: a box would show as blocks.
  return source.SampleLevel(bilinear, (pixel + 0.125 + 0.75 * float2(index & 1, index >> 1)) / size, 0);
#endif
}

[numthreads(16, 8, 1)] void main(uint2 pixel : SV_DispatchThreadID) {
  if (any(pixel >= size)) return;
  const uint taps = mip == 0 ? samples : 4;
  float4 mean = 0;
  [loop] for (uint i = 0; i < taps; ++i) mean += min(tap(pixel, i), float4(1e37, 1e37, 1e37, 1)) / taps;
  result[pixel] = mean;
}
