// Copies the depth buffer's samples as nearness, so that a pixel shader can read them while it tests against them.
// Two samples are stored twice.
#include "kernel.hlsli"

#if MULTISAMPLED
Texture2DMS<float> depthBuffer : register(t0);
#define LOAD_DEPTH(pixel, index) depthBuffer.Load(int2(pixel), index)
#else
Texture2D<float> depthBuffer : register(t0);
#define LOAD_DEPTH(pixel, index) depthBuffer.Load(int3(pixel, 0))
#endif
RWTexture2DArray<float4> nearnesses : register(u0);
RWBuffer<uint> counters : register(u1);

ConstantBuffer<TesseraShadowLayout> layout : register(b0);

[numthreads(16, 16, 1)] void main(uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID,
                                  uint index : SV_GroupIndex) {
  if (all(group == 0) && index < tracerCounterCount) counters[index] = 0;
  float4 four = layout.farNearness;
  [unroll] for (uint i = 0; i < (MULTISAMPLED ? 4 : 1); ++i) {
    [branch] if (all(thread.xy < layout.viewportSize)) {
      four[i] =
          LOAD_DEPTH(thread.xy + layout.viewportOrigin, (4 * thread.z + i) & (layout.samples - 1)) * layout.depthSign;
    }
  }
  nearnesses[thread] = four;
}
