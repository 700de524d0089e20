// A host's use of the pyramid: is each rectangle hidden?
#include "tessera/depth_pyramid.hlsli"

cbuffer Constants : register(b0) {
  uint4 shape;
};
Buffer<float> pyramid : register(t0);
Buffer<uint4> rectangles : register(t1);
Buffer<float> depths : register(t2);
RWBuffer<uint> hidden : register(u0);

[numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  hidden[i] = tesseraIsHidden(pyramid, shape, rectangles[i].xy, rectangles[i].zw, depths[i], 16) ? 1 : 0;
}
