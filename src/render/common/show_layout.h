// As in Show.
#ifndef TESSERA_RENDER_SHOW_LAYOUT_H
#define TESSERA_RENDER_SHOW_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

static const uint showLit = 0;
static const uint showLights = 1;
static const uint showOcclusion = 2;
static const uint showDepth = 3;
static const uint showNormals = 4;

TESSERA_LAYOUT_END

#endif
