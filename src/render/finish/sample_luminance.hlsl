// The luminance of a grid of pixels, with 0 for the sky.
cbuffer Constants : register(b0) {
  uint2 size;
  uint side;
};
#if MULTISAMPLED
Texture2DMS<float4> colourBuffer : register(t0);
Texture2DMS<float> depthBuffer : register(t1);
#define LOAD(buffer, pixel) buffer.Load(int2(pixel), 0)
#else
Texture2D<float4> colourBuffer : register(t0);
Texture2D<float> depthBuffer : register(t1);
#define LOAD(buffer, pixel) buffer.Load(int3(pixel, 0))
#endif
RWBuffer<float> luminances : register(u0);

[numthreads(8, 8, 1)] void main(uint2 thread : SV_DispatchThreadID) {
  const uint2 pixel = (2 * thread + 1) * size / (2 * side);
  const float luminance = dot(LOAD(colourBuffer, pixel).rgb, float3(0.2126, 0.7152, 0.0722));
  luminances[thread.y * side + thread.x] = LOAD(depthBuffer, pixel) > 0 ? luminance : 0;
}
