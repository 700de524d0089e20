// The SurfaceProgram of the lit picture.
#include "render/common/early_tone_map.h"
#include "surface_program.hlsli"
//
#include "radiance.hlsli"

float4 shaded(Varyings input, Surface surface, LIGHTS lights) {
  float3 colour = surface.baseColour;
  if (has(featureUnlitEmission)) colour += surface.emissive;
  [branch] if (!has(featureUnlit)) colour = radiance(surface, lights);
  colour = clamp(colour, 0, frame.brightest);
#if TRANSPARENT
  return float4(colour, has(featureBlend) ? saturate(surface.alpha) : 1);
#else
  return float4(
      tesseraStoredColour(colour, frame.toneMap, has(featureUnlit) ? 0 : tesseraDither(uint2(input.position.xy))), 1);
#endif
}

#define TESSERA_SEES_THROUGH
#include "surface_main.hlsli"
