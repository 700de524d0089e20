// The constants of the finishing pass.
#ifndef TESSERA_RENDER_FINISH_LAYOUT_H
#define TESSERA_RENDER_FINISH_LAYOUT_H

#include "render/shading/shading_layout.h"

TESSERA_LAYOUT_BEGIN

struct FinishConstants {
  uint2 size;
  uint samples;
  uint linearOutput;  // the mean of the samples, as it is

  uint show;
  uint toneMap;
  uint keepsAlpha;
  uint padding;

  uint2 firstPixel;
  float nearestShown;  // the depths that Show::depth makes white and black
  float farthestShown;
};
TESSERA_LAYOUT_SIZE(FinishConstants, 48)

TESSERA_LAYOUT_END

#endif
