// HiddenLights on the GPU. The view is cut into squares of 2^shift tiles a side, and those are taken 4x4 at a time.
// Such a block has a word for each set and light: a bit for each square that no light of it reaches, and above
// those, one for each square of which it reaches all.
#ifndef TESSERA_HIDDEN_LAYOUT_H
#define TESSERA_HIDDEN_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

static const uint wholeBlockHidden = 0xFFFF;
static const uint seenBitShift = 16;

struct HiddenLayout {
  uint2 blockCount;
  uint shift;
  uint sets;  // 0 if nothing is known
};
TESSERA_LAYOUT_SIZE(HiddenLayout, 16)

TESSERA_LAYOUT_END

#ifndef __cplusplus

// That of light 0.
uint firstHiddenWord(HiddenLayout layout, uint2 tile, uint set, uint lightCount) {
  const uint2 block = tile >> (layout.shift + 2);
  return ((set * layout.blockCount.y + block.y) * layout.blockCount.x + block.x) * lightCount;
}

uint hiddenBit(HiddenLayout layout, uint2 tile) {
  const uint2 square = (tile >> layout.shift) % 4;
  return 1u << (4 * square.y + square.x);
}

#endif
#endif
