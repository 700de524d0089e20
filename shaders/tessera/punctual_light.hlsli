// Tessera's own light record, and the falloff of KHR_lights_punctual. A host with its own needs only
// light_grid.hlsli.
//
// A light is three rows of a Buffer<float4>. Loads cost as much as arithmetic, so only a spot reads the last.
//   position, 1 / range^2    The second is negative for a spot, and next to 0 for no range.
//                            A directional light's position is the unit vector towards it.
//   colour * intensity, the host's own
//   -direction * scale, -cos(outer) * scale
#ifndef TESSERA_PUNCTUAL_LIGHT_HLSLI
#define TESSERA_PUNCTUAL_LIGHT_HLSLI

struct TesseraIncomingLight {
  float3 direction;  // unit, from the surface to the light
  float3 colour;
  float attenuation;  // colour * attenuation is the illuminance on a surface that faces the light
};

// Exactly zero outside the range and the cone, so that a light which culling leaves out changes no bit of a
// sum. For a directional light, give a position of zero.
TesseraIncomingLight tesseraIncomingLight(Buffer<float4> lights, uint index, float3 position) {
  const float4 sphere = lights[3 * index];
  const float3 toLight = sphere.xyz - position;
  // The square of a micrometre keeps a light that lies in the surface finite.
  const float distanceSquared = toLight.x * toLight.x + (toLight.y * toLight.y + (toLight.z * toLight.z + 1e-12));
  const float reach = distanceSquared * sphere.w;
  float falloff = rsqrt(distanceSquared);

  TesseraIncomingLight incoming;
  incoming.direction = toLight * falloff;
  incoming.colour = lights[3 * index + 1].rgb;
  [branch] if (sphere.w < 0) {
    const float4 cone = lights[3 * index + 2];
    falloff *= saturate(dot(cone.xyz, incoming.direction) + cone.w);
  }
  incoming.attenuation = saturate(1 - reach * reach) * falloff * falloff;
  return incoming;
}

#endif
