// A host's shaders: one that places vertices, and one that copies out every depth sample.
#include "tessera/instance.h"

cbuffer Constants : register(b0) {
  float4x4 viewFromWorld;
  float4x4 clipFromView;
  float3 origin;
  uint samples;
  float3 originRemainder;
  uint width;
};
Buffer<float4> instances : register(t0);

float4 placeVertex(float3 position : POSITION, uint object : OBJECT) : SV_Position {
  const float3 world =
      tesseraRelativePosition(tesseraLoadInstance(instances, object), position, origin, originRemainder);
  return mul(clipFromView, mul(viewFromWorld, float4(world, 1)));
}

#ifdef MULTISAMPLED
Texture2DMS<float> depth : register(t1);
#else
Texture2D<float> depth : register(t1);
#endif
RWBuffer<float> values : register(u0);

[numthreads(1, 1, 1)] void readDepth(uint2 pixel : SV_DispatchThreadID) {
  const uint first = (pixel.y * width + pixel.x) * samples;
#ifdef MULTISAMPLED
  [loop] for (uint i = 0; i < samples; ++i) values[first + i] = depth.Load(int2(pixel), i);
#else
  values[first] = depth.Load(int3(pixel, 0));
#endif
}
