// Tessera's own light record, and the falloff of KHR_lights_punctual. A host with its own needs only
// light_grid.hlsli.
#ifndef TESSERA_PUNCTUAL_LIGHT_HLSLI
#define TESSERA_PUNCTUAL_LIGHT_HLSLI

// Three float4s in a Buffer<float4>.
struct TesseraLight {
  float3 position;            // of a directional light: the unit vector towards it
  float inverseRangeSquared;  // 0 for no range
  float3 colour;              // times the intensity
  float coneOffset;           // -cos(outer) * scale; 1 for no cone
  float3 coneAxis;            // against the light's direction, times the cone's scale; 0 for no cone
  float user;
};

struct TesseraIncomingLight {
  float3 direction;  // unit, from the surface to the light
  float3 colour;
  float attenuation;  // colour * attenuation is the illuminance on a surface that faces the light
};

TesseraLight tesseraLoadLight(Buffer<float4> lights, uint index) {
  const TesseraLight light = {lights[3 * index], lights[3 * index + 1], lights[3 * index + 2]};
  return light;
}

// Exactly zero outside the range and the cone, so that a light which culling leaves out changes no bit of a
// sum. For a directional light, give a position of zero.
TesseraIncomingLight tesseraIncomingLight(TesseraLight light, float3 position) {
  const float3 toLight = light.position - position;
  // The square of a micrometre keeps a light that lies in the surface finite.
  const float distanceSquared = toLight.x * toLight.x + (toLight.y * toLight.y + (toLight.z * toLight.z + 1e-12));
  const float inverseDistance = rsqrt(distanceSquared);
  const float reach = distanceSquared * light.inverseRangeSquared;

  TesseraIncomingLight incoming;
  incoming.direction = toLight * inverseDistance;
  incoming.colour = light.colour;
  const float falloff = saturate(dot(light.coneAxis, incoming.direction) + light.coneOffset) * inverseDistance;
  incoming.attenuation = saturate(1 - reach * reach) * falloff * falloff;
  return incoming;
}

#endif
