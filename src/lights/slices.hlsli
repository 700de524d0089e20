// Cuts the depths at which a tile may hold transparent surfaces into slices.

// Lowest and highest nearness, slices per key, and the last slice, which is -1 if there are none.
float4 sliceHeader(float2 transparentRange, float2 opaqueRange, bool seesSky) {
  float2 range = widen(transparentRange);
  if (!seesSky && cull.grid.strayPointsUseSlices == 0) range.x = max(range.x, opaqueRange.x);
  // Slices cover at most 16 doublings of distance; the last takes all that is left.
  const float keys = min(float(keyOf(range.y) - keyOf(range.x)), 16.0 * 8388608.0);
  const float slicesPerKey = 1 / max(keys / tesseraClustersPerTile, cull.leastSliceKeys);
  const float last = min(floor(keys * slicesPerKey), tesseraClustersPerTile - 1);
  return isEmpty(range) ? float4(-1e30, 1e30, 0, -1) : float4(range, slicesPerKey, last);
}

float2 sliceRange(float4 header, float slice) {
  // A hundredth wider on each side, for the rounding in the reader's choice of slice.
  const uint highest = keyOf(header.y);
  const uint2 keys = highest - min(uint2(max(slice + float2(1.01, -0.01), 0) / max(header.z, 1e-30)), highest);
  const float2 range = widen(asfloat(keys + uint2(0xFFFFFFFEu, 2)) - cull.grid.keyBias);
  const float2 within = clamp(range, header.x, header.y);
  return slice > header.w ? emptyRange : float2(slice == header.w ? header.x : within.x, within.y);
}
