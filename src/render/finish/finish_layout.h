// The constants of the finishing pass.
#ifndef TESSERA_RENDER_FINISH_LAYOUT_H
#define TESSERA_RENDER_FINISH_LAYOUT_H

#include "render/common/show_layout.h"

TESSERA_LAYOUT_BEGIN

struct FinishConstants {
  uint2 size;
  uint samples;
  uint keepsAlpha;

  uint show;
  uint toneMap;
  float nearestShown;  // the depths that Show::depth makes white and black
  float farthestShown;

  uint refracts;
  uint3 padding;
};
TESSERA_LAYOUT_SIZE(FinishConstants, 48)

TESSERA_LAYOUT_END

#endif
