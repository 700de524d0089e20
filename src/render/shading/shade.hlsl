// Forward shading. Opaque surfaces are drawn at depth EQUAL, so each visible sample is shaded once.
#include "scene_bindings.hlsli"
#include "tessera/light_grid.hlsli"
#include "tessera/punctual_light.hlsli"
// Each of these needs those before it.
#include "material_inputs.hlsli"
//
#include "surface.hlsli"
//
#include "brdf.hlsli"
#ifdef CUSTOM
#include "custom.hlsli"
#endif

float3 lit(Surface surface, Brdf brdf, uint index, float3 position) {
  const TesseraIncomingLight light = tesseraIncomingLight(tesseraLoadLight(lightRecords, index), position);

#ifdef CUSTOM_RESPONSE
  return respond(surface, light);
#else
  return light.colour * reflected(brdf, light);
#endif
}

// Exposed already, as the lights are.
float3 radiance(Surface surface, TesseraLightList lights) {
  const Brdf brdf = prepareBrdf(surface);
  float3 sum = surface.emissive * frame.exposure;
  uint i;
  [loop] for (i = frame.firstDirectionalLight; i < frame.endOfLights; ++i) {
    sum += lit(surface, brdf, i, i < frame.firstUnrangedLight ? 0 : surface.position);
  }
  [loop] for (i = 0; i < lights.count; ++i) sum += lit(surface, brdf, tesseraLightIndex(lights, i), surface.position);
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

[earlydepthstencil] float4 main(Varyings input, bool frontFace : SV_IsFrontFace) : SV_Target {
#if TRANSPARENT
  const TesseraLightList lights = tesseraTransparentLightsAt(input.position);
#else
  const TesseraLightList lights = tesseraLightsAt(input.position);
#endif
  Surface surface = surfaceAt(input, lights.depth, frontFace);
#ifdef CUSTOM
  customize(surface, input);
#endif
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
  }
  return float4(clamp(colour, frame.show == showDepth ? -frame.brightest : 0, frame.brightest) * alpha, alpha);
}
