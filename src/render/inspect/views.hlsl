// The SurfaceProgram of the views other than the lit one. The finishing pass gives them their colours.
#include "render/common/show_layout.h"
#include "render/shading/surface_program.hlsli"

float tesseraLightCount(Varyings input, LIGHTS lights) {
#if !TESSERA_SHADOW_CODE
  return lights.count + (frame.endOfLights - frame.firstDirectionalLight);
#elif TRANSPARENT
  // Which fragments share a traced list depends on the order in which they ran, so this is the grid's.
  return tesseraTransparentLightsAt(input.position).count;
#else
  return lights.count;
#endif
}

float4 shaded(Varyings input, Surface surface, LIGHTS lights) {
  const float relief = abs(dot(surface.normal, surface.toViewer));
  const float3 colour = frame.show == showLights    ? float3(tesseraLightCount(input, lights), relief, 0)
                        : frame.show == showDepth   ? dot(surface.position, frame.forward)
                        : frame.show == showNormals ? 0.5 * surface.normal + 0.5
                                                    : 0.05 + 0.35 * relief;
  return float4(clamp(colour, frame.show == showDepth ? -frame.brightest : 0, frame.brightest), 1);
}

#define TESSERA_SHOWS_THE_NEAREST
#include "render/shading/surface_main.hlsli"
