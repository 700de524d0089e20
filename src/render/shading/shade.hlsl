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
#if TESSERA_AMBIENT
#include "ambient.hlsli"
#endif
#if TESSERA_SHADOW_CODE == 1
#define TESSERA_SHADOWS_ARE_TRACED
#endif
#if TESSERA_SHADOW_CODE
#include "tessera/shadows.hlsli"
#define LIGHTS TesseraVisibleLights
#define OPAQUE_LIGHTS(position) tesseraVisibleLightsAt(position)
#define TRANSPARENT_LIGHTS(input) tesseraTransparentLightsOf(input)
#else
#define LIGHTS TesseraLightList
#define OPAQUE_LIGHTS(position) tesseraLightsAt(position)
#define TRANSPARENT_LIGHTS(input) tesseraTransparentLightsAt(input.position)
#endif

#if TIER == 4
#define MODEL Layers
#define PREPARE_MODEL prepareLayers
#else
#define MODEL Brdf
#define PREPARE_MODEL prepareBrdf
#endif

// Many of a list's lights lie behind the surface, and neighbouring pixels mostly agree on which.
bool tesseraMayLight(MODEL model, TesseraIncomingLight light) {
#if TIER == 4
  return light.attenuation > 0;
#else
  return light.attenuation * dot(model.normal, light.direction) > 0;
#endif
}

float3 lit(Surface surface, MODEL model, TesseraIncomingLight light) {
#ifdef CUSTOM_RESPONSE
  return respond(surface, light);
#else
  return light.colour * reflected(model, light);
#endif
}

#if TESSERA_SHADOW_CODE

#if TRANSPARENT
// Which fragments share a list depends on the order in which they ran, so the heat map shows the grid's.
LIGHTS tesseraTransparentLightsOf(Varyings input) {
  LIGHTS lights = tesseraVisibleTransparentLightsAt(input.position, input.clip);
  if (frame.show == showLights) lights.count = tesseraTransparentLightsAt(input.position).count;
  return lights;
}
#endif

void tesseraDim(inout TesseraIncomingLight light, float3 share) {
#ifdef CUSTOM_RESPONSE
  // A response finds the shadow in the attenuation, and only a tint in the colour.
  light.attenuation *= largest(share);
  share = any(share != share.r) ? share / largest(share) : 1;
#endif
  light.colour *= share;
}

void tesseraAddLights(inout float3 sum, Surface surface, MODEL model, LIGHTS lights) {
  [loop] for (uint i = 0; i < lights.count; ++i) {
    const TesseraVisibleLight listed = tesseraVisibleLight(lights, i);
    TesseraIncomingLight light = tesseraIncomingLight(
        lightRecords, listed.index, listed.index < frame.firstDirectionalLight ? surface.position : 0);
    [branch] if (tesseraMayLight(model, light)) {
      [branch] if (tesseraMayBeShadowed(listed)) tesseraDim(light, tesseraVisibility(lights, listed));
      sum += lit(surface, model, light);
    }
  }
}

#else

void tesseraAddLight(inout float3 sum, Surface surface, MODEL model, TesseraIncomingLight light) {
  float3 colour = 0;
  [branch] if (tesseraMayLight(model, light)) colour = lit(surface, model, light);
  sum += colour;
}

void tesseraAddLights(inout float3 sum, Surface surface, MODEL model, LIGHTS lights) {
  uint i;
  [loop] for (i = frame.firstDirectionalLight; i < frame.endOfLights; ++i) {
    tesseraAddLight(sum, surface, model,
                    tesseraIncomingLight(lightRecords, i, i < frame.firstGlobalPoint ? 0 : surface.position));
  }
  [loop] for (i = 0; i < lights.count; ++i) {
    tesseraAddLight(sum, surface, model,
                    tesseraIncomingLight(lightRecords, tesseraLightIndex(lights, i), surface.position));
  }
}

#endif

// Exposed already, as the lights are.
float3 radiance(Surface surface, LIGHTS lights) {
  float3 sum = surface.emissive * frame.exposure;
#if TIER == 4
  sum *= 1 - coatWeightOf(surface);
#endif
#ifdef CUSTOM_RESPONSE
  [branch] if (frame.environmentScale > 0) sum += customAmbient(surface);
#elif TESSERA_AMBIENT
  [branch] if (frame.environmentScale > 0) sum += ambient(surface);
#endif
  tesseraAddLights(sum, surface, PREPARE_MODEL(surface), lights);
  return sum;
}

// The views other than the lit one. The finishing pass gives them their colours.
float3 diagnostic(Surface surface, LIGHTS lights) {
  const float relief = abs(dot(surface.normal, surface.toViewer));
  const float count = lights.count + (TESSERA_SHADOW_CODE ? 0 : frame.endOfLights - frame.firstDirectionalLight);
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
float4 shaded(Surface surface, LIGHTS lights) {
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
    colour = radiance(surface, lights);
    [branch] if (frame.metering != 0) colour = meterReading(surface, colour);
  }
  return float4(clamp(colour, frame.show == showDepth ? -frame.brightest : 0, frame.brightest), alpha);
}

Surface finalSurface(Varyings input, LIGHTS lights, bool frontFace) {
  Surface surface = surfaceAt(input, lights.depth, frontFace);
#ifdef CUSTOM
  customize(surface, input);
#endif
  return surface;
}

#if TRANSPARENT && TIER == 4

[earlydepthstencil] Blend main(Varyings input, bool frontFace : SV_IsFrontFace) {
  const LIGHTS lights = TRANSPARENT_LIGHTS(input);
  const Surface surface = finalSurface(input, lights, frontFace);
  float4 colour = shaded(surface, lights);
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
  const LIGHTS lights = TRANSPARENT_LIGHTS(input);
  const float4 colour = shaded(finalSurface(input, lights, frontFace), lights);
  return float4(colour.rgb, 1) * colour.a;
}

#else

float4 tesseraOpaqueColour(Varyings input, LIGHTS lights, bool frontFace) {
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
  const float4 colour = shaded(surface, lights);
  // An alpha of 2 tells whoever adapts the exposure that it does not act on this pixel.
  return float4(tesseraStoredColour(colour.rgb, frame.toneMap), has(featureUnlit) ? 2 : 1) * colour.a;
}

[earlydepthstencil] float4 main(Varyings input, bool frontFace : SV_IsFrontFace) : SV_Target {
  const LIGHTS lights = OPAQUE_LIGHTS(input.position);
  float4 colour = 0;
  // Mesa's CPU driver also runs hidden quads, and can skip only a branch. Its loads give 0, the far plane, for all
  // but visible pixels. Derivatives need a quad to branch as one, so this is 0 only if all four depths are.
  const float inRow = lights.depth + abs(ddx_fine(lights.depth));
  [branch] if (inRow + abs(ddy_fine(inRow)) != 0) colour = tesseraOpaqueColour(input, lights, frontFace);
  return colour;
}

#endif
