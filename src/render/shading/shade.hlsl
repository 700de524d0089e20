// Forward shading. Opaque surfaces are drawn at depth EQUAL, so each visible sample is shaded once.
#include "render/tone_map.hlsli"
#include "scene_bindings.hlsli"
#include "tessera/light_grid.hlsli"
#include "tessera/punctual_light.hlsli"
// Each of these needs those before it.
#include "material_inputs.hlsli"
//
#include "surface.hlsli"
//
#include "brdf.hlsli"
#include "reflectance.hlsli"
#if TIER == 4
#include "layers.hlsli"
#include "transmission.hlsli"
#endif
#ifdef CUSTOM
#include "custom.hlsli"
#endif
#ifdef FULL
#include "ambient.hlsli"
#include "render/shadows/shadows.hlsli"
#endif

#if TIER == 4
#define MODEL Layers
#define PREPARE_MODEL prepareLayers
#else
#define MODEL Brdf
#define PREPARE_MODEL prepareBrdf
#endif

float3 lit(Surface surface, MODEL model, TesseraIncomingLight light) {
#ifdef CUSTOM_RESPONSE
  return respond(surface, light);
#elif TIER == 4
  return light.colour * reflected(model, light);
#else
  // Many of a list's lights lie behind the surface, and neighbouring pixels mostly agree on which.
  float3 colour = 0;
  [branch] if (light.attenuation * dot(model.normal, light.direction) > 0) colour =
      light.colour * reflected(model, light);
  return colour;
#endif
}

#ifdef FULL
// Sums the global lights' records up to `end`, and the shadowed lights that it takes off the end of the list.
float3 litWithShadows(Surface surface, MODEL model, float3 pixel, uint end, inout TesseraLightList lights) {
  ShadowReceiver receiver = (ShadowReceiver)0;
  [branch] if (shadows.firstLight != frame.firstDirectionalLight) {
    receiver = shadowReceiver(surface.position, eyePosition(pixel.xy, pixel.z), surface.toViewer, frame.forward);
  }
  const uint listed = takeShadowedLights(lights);
  const uint firstGlobal = shadows.firstLight + shadows.localCount;
  float3 sum = 0;
  [loop] for (uint i = firstGlobal; i < end + listed; ++i) {
    uint index = i;
    [branch] if (i >= end) index = tesseraLightIndex(lights, lights.count + i - end);
    TesseraIncomingLight light =
        tesseraIncomingLight(lightRecords, index, i < min(end, frame.firstUnrangedLight) ? 0 : surface.position);
    const bool faces = TIER == 4 || dot(surface.normal, light.direction) > 0;
    [branch] if (index < frame.firstDirectionalLight && light.attenuation > 0 && faces) {
      light.attenuation *= unshadowedShare(index - shadows.firstLight, receiver);
    }
    sum += lit(surface, model, light);
  }
  return sum;
}
#endif

// Exposed already, as the lights are. `pixel` is SV_Position.
float3 radiance(Surface surface, float3 pixel, TesseraLightList lights) {
  float3 sum = surface.emissive * frame.exposure;
#if TIER == 4
  sum *= 1 - coatWeightOf(surface);
#endif
#ifdef CUSTOM_RESPONSE
  [branch] if (frame.environmentScale > 0) sum += customAmbient(surface);
#elif defined(FULL)
  [branch] if (frame.environmentScale > 0) sum += ambient(surface);
#endif
  const MODEL model = PREPARE_MODEL(surface);
  uint i;
#if TIER == 4
  sum += litWithShadows(surface, model, pixel, frame.endOfLights, lights);
#else
#ifdef FULL
  sum += litWithShadows(surface, model, pixel, frame.firstDirectionalLight, lights);
#endif
  [loop] for (i = frame.firstDirectionalLight; i < frame.endOfLights; ++i) {
    sum +=
        lit(surface, model, tesseraIncomingLight(lightRecords, i, i < frame.firstUnrangedLight ? 0 : surface.position));
  }
#endif
  [loop] for (i = 0; i < lights.count; ++i) {
    sum += lit(surface, model, tesseraIncomingLight(lightRecords, tesseraLightIndex(lights, i), surface.position));
  }
  return sum;
}

// The views other than the lit one. The finishing pass gives them their colours.
float3 diagnostic(Surface surface, TesseraLightList lights) {
  const float relief = abs(dot(surface.normal, surface.toViewer));
  const float count = lights.count + frame.endOfLights - frame.firstDirectionalLight;
  return frame.show == showLights    ? float3(min(count, 65504), relief, 0)
         : frame.show == showDepth   ? dot(surface.position, frame.forward)
         : frame.show == showNormals ? 0.5 * surface.normal + 0.5
                                     : 0.05 + 0.35 * relief;
}

// For metering: luminance, and how light the surface is. Most of a metal reflects no lamp, so it counts less.
float3 meterReading(Surface surface, float3 colour) {
  return float3(luminance(colour), luminance(surface.baseColour) * (1 - 0.6 * surface.metallic), 0);
}

// Not yet multiplied by its alpha.
float4 shaded(Surface surface, float3 pixel, TesseraLightList lights) {
  float alpha = TRANSPARENT && has(featureBlend) ? saturate(surface.alpha) : 1;
  float3 colour;
  [branch] if (frame.show != showLit) {
    colour = diagnostic(surface, lights);
    alpha = 1;
  }
  else if (has(featureUnlit)) {
    colour = surface.baseColour;
    alpha *= 1 - frame.metering;
  }
  else {
    colour = radiance(surface, pixel, lights);
    [branch] if (frame.metering != 0) colour = meterReading(surface, colour);
  }
  return float4(clamp(colour, frame.show == showDepth ? -frame.brightest : 0, frame.brightest), alpha);
}

Surface finalSurface(Varyings input, TesseraLightList lights, bool frontFace) {
  Surface surface = surfaceAt(input, lights.depth, frontFace);
#ifdef CUSTOM
  customize(surface, input);
#endif
  return surface;
}

#if TRANSPARENT && TIER == 4

[earlydepthstencil] Blend main(Varyings input, bool frontFace : SV_IsFrontFace) {
  const TesseraLightList lights = tesseraTransparentLightsAt(input.position);
  const Surface surface = finalSurface(input, lights, frontFace);
  float4 colour = shaded(surface, input.position.xyz, lights);
  // Glass is in no depth pass, which would have cut it out.
  if (has(featureMask) && surface.alpha < materialRow(input, rowEmissive).w) colour.a = 0;
  Blend blend = {colour.rgb, 1, 0, 0, 0, 0};
  [branch] if (has(featureTransmission) && !has(featureUnlit) && frame.show == showLit) {
    [branch] if (frame.metering == 0) blend = seeThrough(surface, input.position.xy, colour.rgb);
    else colour.a *= 1 - surface.transmission * (1 - surface.metallic);
  }
  blend.added *= colour.a;
  blend.kept = lerp(1, blend.kept, colour.a);
  return blend;
}

#elif TRANSPARENT

[earlydepthstencil] float4 main(Varyings input, bool frontFace : SV_IsFrontFace) : SV_Target {
  const TesseraLightList lights = tesseraTransparentLightsAt(input.position);
  const float4 colour = shaded(finalSurface(input, lights, frontFace), input.position.xyz, lights);
  return float4(colour.rgb, 1) * colour.a;
}

#else

float4 tesseraOpaqueColour(Varyings input, TesseraLightList lights, bool frontFace) {
  const Surface surface = finalSurface(input, lights, frontFace);
  // The depth pass cut the holes, but a decal's are at the very depth of the wall that shows through them.
  // Lenient, so that no sample with depth goes without colour: for rounding, and more for a custom shader, whose
  // alpha may come from a centroid.
  [branch] if (has(featureMask)) {
#ifdef CUSTOM
    const float widerByPixels = 4;
#else
    const float widerByPixels = 0;
#endif
    if (samplesCovered(input, surface.alpha + 1e-3, widerByPixels) == 0) discard;
  }
  const float4 colour = shaded(surface, input.position.xyz, lights);
  // An alpha of 2 tells whoever adapts the exposure that it does not act on this pixel.
  return float4(tesseraStoredColour(colour.rgb, frame.toneMap), has(featureUnlit) ? 2 : 1) * colour.a;
}

[earlydepthstencil] float4 main(Varyings input, bool frontFace : SV_IsFrontFace) : SV_Target {
  const TesseraLightList lights = tesseraLightsAt(input.position);
  float4 colour = 0;
  // Mesa's CPU driver also runs hidden quads, and can skip only a branch. Its loads give 0, the far plane, for all
  // but visible pixels. Derivatives need a quad to branch as one, so this is 0 only if all four depths are.
  const float inRow = lights.depth + abs(ddx_fine(lights.depth));
  [branch] if (inRow + abs(ddy_fine(inRow)) != 0) colour = tesseraOpaqueColour(input, lights, frontFace);
  return colour;
}

#endif
