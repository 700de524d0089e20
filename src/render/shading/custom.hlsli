// Brings in a custom material's file, and gives it what docs/custom-materials.md promises.

typedef TesseraIncomingLight IncomingLight;

MATERIAL_TEXTURE(custom0, 15);
MATERIAL_TEXTURE(custom1, 16);

// Loaded once, ahead of the loop over the lights.
static float4 givenParameters[4];
static uint givenParameterBits;

float4 parameter(uint index, float4 otherwise) {
  return (givenParameterBits >> index & 1) != 0 ? givenParameters[index] : otherwise;
}

#include "the_users_file"

#if !defined(CUSTOM_SURFACE) && !defined(CUSTOM_RESPONSE)
#error the file defines neither customSurface nor customResponse
#endif

void customize(inout Surface surface, Varyings input) {
  [unroll] for (uint i = 0; i < 4; ++i) givenParameters[i] = materialRow(input, rowParameters + i);
  givenParameterBits = uint(materialRow(input, rowGivenParameters).x);
  surface.worldPosition = (surface.position + frame.eyeRemainder) + frame.eye;
  surface.uv0 = input.uv.xy;
  surface.uv1 = input.uv.zw;
  surface.vertexColour = tesseraVertexColour(input);
  surface.custom0 = SAMPLE_TEXTURE(input, custom0);
  surface.custom1 = SAMPLE_TEXTURE(input, custom1);
#ifdef CUSTOM_SURFACE
  customSurface(surface);
  surface.normal = unitOr(surface.normal, surface.toViewer);
  surface.metallic = saturate(surface.metallic);
  surface.roughness = saturate(surface.roughness);
#endif
}

#ifdef CUSTOM_RESPONSE
// The user's function works in nits. It never sees a light that does not reach, so whatever it would make of one,
// culling changes nothing.
float3 respond(Surface surface, IncomingLight light) {
  float3 radiance = 0;
  [branch] if (light.attenuation > 0 && any(light.colour > 0)) {
    light.colour /= frame.exposure;
    radiance = customResponse(surface, light) * frame.exposure;
  }
  return radiance;
}
#endif
