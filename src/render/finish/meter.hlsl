// The SurfaceProgram of a trial picture. Red is exposed luminance, and green how light the surface is.
#include "render/shading/surface_program.hlsli"
//
#include "render/shading/radiance.hlsli"

float4 shaded(Varyings input, Surface surface, LIGHTS lights) {
  // Exposure does not act on unlit surfaces, so they do not count.
  float4 reading = 0;
  [branch] if (!has(featureUnlit)) {
    // Most of a metal reflects no lamp, so it counts less.
    const float2 levels =
        float2(luminance(radiance(surface, lights)), luminance(surface.baseColour) * (1 - 0.6 * surface.metallic));
    reading =
        float4(clamp(levels, 0, frame.brightest), 0, TRANSPARENT && has(featureBlend) ? saturate(surface.alpha) : 1);
#if TRANSPARENT && TIER == 4
    if (has(featureTransmission)) reading.a *= 1 - surface.transmission * (1 - surface.metallic);
#endif
  }
  return reading;
}

#include "render/shading/surface_main.hlsli"
