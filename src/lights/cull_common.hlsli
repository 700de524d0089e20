// Depth ranges and bins, for all four dispatches.
#include "cull_layout.h"

ConstantBuffer<LightCullConstants> cull : register(b0);

// A range of nearness is float2(lowest, highest). An empty one lies beyond everything.
static const float2 emptyRange = float2(1e30, -1e30);

// A bit of a cell's pixel counts.
static const uint anySky = 1u << 16;

bool isEmpty(float2 range) {
  return range.x > range.y;
}

float2 include(float2 range, float2 other) {
  return float2(min(range.x, other.x), max(range.y, other.y));
}

// Covers what the depth format and float arithmetic round away.
float2 widen(float2 range) {
  return range + float2(-1, 1) * (cull.depthStep + 5e-7 * abs(range));
}

uint keyOf(float nearness) {
  return tesseraDepthKey(cull.grid, nearness);
}

// A bin is uint4(lowest key, highest key, occupancy, shift). Its range of keys is cut into at most 32 slots
// of 2^shift, and occupancy has a bit for each that holds a surface (Harada, "A 2.5D culling for Forward+").
uint occupancyOf(uint4 bin, uint2 keys) {
  const uint2 slots = (clamp(keys, bin.x, bin.y) - bin.x) >> bin.w;
  const uint bits = (0xFFFFFFFFu << slots.x) & (0xFFFFFFFFu >> (31 - slots.y));
  return keys.x <= bin.y && keys.y >= bin.x ? bits : 0;
}

uint binIndex(uint2 bin, uint set) {
  return (set * cull.binCount.y + bin.y) * cull.binCount.x + bin.x;
}

uint listIndex(uint2 list, uint set) {
  return (set * cull.listCount.y + list.y) * cull.listCount.x + list.x;
}
