// Reads a DepthPyramid. `shape` is DepthPyramid::Contents::shape: width, height, top level, and 1 for reversed depth.
//
// Level 0 has a texel for each pixel of the viewport, and each level halves the last, rounding up.
// The levels lie one after another, row by row.
#ifndef TESSERA_DEPTH_PYRAMID_HLSLI
#define TESSERA_DEPTH_PYRAMID_HLSLI

uint2 tesseraPyramidSize(uint4 shape, uint level) {
  return ((shape.xy - 1) >> level) + 1;
}

uint tesseraPyramidTexels(uint4 shape, uint level) {
  const uint2 size = tesseraPyramidSize(shape, level);
  return size.x * size.y;
}

// True if every sample of the pixels from `low` to `high`, both within the viewport, is nearer than `depth`.
//
// Starts where the rectangle spans about 2x2 texels, and opens only those that its edge crosses and that hide
// too little, at most `refinements` levels down. With enough of those the answer is exact.
bool tesseraIsHidden(Buffer<float> pyramid, uint4 shape, uint2 low, uint2 high, float depth, uint refinements) {
  const float towardsEye = shape.w != 0 ? 1.0 : -1.0;
  const uint span = max(high.x - low.x, high.y - low.y);
  uint top = 0;
  uint levelStart = 0;
  [loop] for (; top < shape.z && (span >> top) > 1; ++top) levelStart += tesseraPyramidTexels(shape, top);
  const uint finest = top - min(top, refinements);

  uint level = top;
  uint2 texel = low >> level;
  bool hidden = true;
  bool childrenDone = false;
  [loop] while (true) {
    const float farthest = pyramid[levelStart + texel.y * tesseraPyramidSize(shape, level).x + texel.x];
    if (!childrenDone && !(farthest * towardsEye > depth * towardsEye)) {
      const bool within = all((texel << level) >= low) && all(((texel + 1) << level) <= high + 1);
      if (within || level == finest) {
        hidden = false;
        break;
      }
      --level;
      levelStart -= tesseraPyramidTexels(shape, level);
      texel = max(texel * 2, low >> level);
    } else {
      // On to the next sibling within the rectangle, or back up to the parent.
      const uint siblings = level == top ? 0xffffffff : 1;
      const uint2 last = min(high >> level, texel | siblings);
      childrenDone = all(texel == last);
      if (texel.x < last.x) {
        ++texel.x;
      } else if (texel.y < last.y) {
        texel = uint2(max(low.x >> level, texel.x & ~siblings), texel.y + 1);
      } else if (level == top) {
        break;
      } else {
        levelStart += tesseraPyramidTexels(shape, level);
        ++level;
        texel >>= 1;
      }
    }
  }
  return hidden;
}

#endif
