// The light that a surface sends to the viewer. It follows surface_program.hlsli.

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
