// Each thread reduces 4x4 texels of one level to the next two. It needs no group barrier, which CPU drivers are slow
// at.
#include "occlusion/layouts.h"
#include "tessera/depth_pyramid.hlsli"

ConstantBuffer<PyramidConstants> constants : register(b0);
RWBuffer<float> pyramid : register(u0);

float farther(float a, float b) {
  return constants.shape.w != 0 ? min(a, b) : max(a, b);
}

#if defined(MULTISAMPLED)
Texture2DMS<float> depth : register(t0);

float pixelDepth(uint2 pixel) {
  float farthest = depth.Load(int2(pixel), 0);
  [loop] for (uint i = 1; i < constants.samples; ++i) farthest = farther(farthest, depth.Load(int2(pixel), i));
  return farthest;
}
#elif defined(FROM_DEPTH)
Texture2D<float> depth : register(t0);

float pixelDepth(uint2 pixel) {
  return depth.Load(int3(pixel, 0));
}
#endif

// Beyond an edge, the last texel stands in.
float read(uint levelStart, uint2 size, uint2 texel) {
  const uint2 inside = min(texel, size - 1);
  const uint address = levelStart + inside.y * size.x + inside.x;
#ifdef FROM_DEPTH
  const float value = pixelDepth(constants.corner + inside);
  pyramid[address] = value;
  return value;
#else
  return pyramid[address];
#endif
}

[numthreads(8, 8, 1)] void main(uint2 block : SV_DispatchThreadID) {
  const uint2 size = tesseraPyramidSize(constants.shape, constants.level);
  const uint2 halfSize = tesseraPyramidSize(constants.shape, constants.level + 1);
  const uint2 quarterSize = tesseraPyramidSize(constants.shape, constants.level + 2);
  if (any(block >= quarterSize)) return;
  uint start = 0;
  [loop] for (uint level = 0; level < constants.level; ++level) start += tesseraPyramidTexels(constants.shape, level);
  const uint halfStart = start + size.x * size.y;

  float ofBlock = constants.shape.w != 0 ? 1.0 : 0.0;
  [loop] for (uint i = 0; i < 4; ++i) {
    const uint2 quad = min(2 * block + uint2(i & 1, i >> 1), halfSize - 1);
    const float upper = farther(read(start, size, 2 * quad), read(start, size, 2 * quad + uint2(1, 0)));
    const float lower = farther(read(start, size, 2 * quad + uint2(0, 1)), read(start, size, 2 * quad + 1));
    const float ofQuad = farther(upper, lower);
    pyramid[halfStart + quad.y * halfSize.x + quad.x] = ofQuad;
    ofBlock = farther(ofBlock, ofQuad);
  }
  pyramid[halfStart + halfSize.x * halfSize.y + block.y * quarterSize.x + block.x] = ofBlock;
}
