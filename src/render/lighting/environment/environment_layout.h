// What the environment's shaders share with the C++ that records them.
#ifndef TESSERA_RENDER_ENVIRONMENT_LAYOUT_H
#define TESSERA_RENDER_ENVIRONMENT_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// The mip for a roughness r lies roughnessMips * (1 - r)^2 before the last.
static const uint roughnessMips = 5;

struct PrefilterConstants {
  uint size;  // of the faces that are written
  uint sourceSize;
  uint taps;
  float alpha;  // GGX's

  float peak;   // the image's brightest finite value
  float scale;  // from nits to what the cube maps hold
  float2 padding;
};
TESSERA_LAYOUT_SIZE(PrefilterConstants, 32)

TESSERA_LAYOUT_END

#endif
