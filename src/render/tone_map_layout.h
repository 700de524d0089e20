// How a shader that writes the colour buffer is told what it holds. Custom materials see these names.
#ifndef TESSERA_RENDER_TONE_MAP_LAYOUT_H
#define TESSERA_RENDER_TONE_MAP_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// As in ToneMap.
static const uint tesseraToneMapNeutral = 0;
static const uint tesseraToneMapAces = 1;
// The buffer holds radiance, which the finishing pass tone maps.
static const uint tesseraToneMapLater = 3;

TESSERA_LAYOUT_END

#endif
