// What a surface reflects as a whole, whichever way the light comes from.

Texture2D<float4> albedoTable : register(t0, space4);
SamplerState trilinear : register(s0, space4);

float largest(float3 v) {
  return max(v.x, max(v.y, v.z));
}

float luminance(float3 colour) {
  return dot(colour, float3(0.2126, 0.7152, 0.0722));
}

float fifthPower(float x) {
  return x * (x * x) * (x * x);
}

float cosViewOf(Surface surface) {
  return saturate(abs(dot(surface.normal, surface.toViewer)));
}

float3 albedosAt(float cosView, float roughness) {
  const float2 texel = float2(sqrt(cosView), roughness) * (albedoTableSize - 1) + 0.5;
  return albedoTable.SampleLevel(trilinear, texel / albedoTableSize, 0).rgb;
}

// The reflectance head on, and in alpha at grazing angles.
float4 dielectricFresnelOf(Surface surface) {
#if TIER == 4
  const float amplitude = (surface.ior - 1) / (surface.ior + 1);
  return surface.specular * float4(min(amplitude * amplitude * surface.specularColour, 1), 1);
#else
  return float4(0.04, 0.04, 0.04, 1);
#endif
}

struct Reflectance {
  float3 glossy;     // after one bounce
  float3 scattered;  // after more, which lose the direction
};

// Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting" (2019).
// The two add up to 1 for a white metal.
Reflectance reflectanceOf(float3 f0, float f90, float2 albedos) {
  const float lost = saturate(1 - albedos.x - albedos.y);
  const float3 bouncing = lerp(f0, f90, 1.0 / 21) * lost;
  Reflectance reflectance;
  reflectance.glossy = f0 * albedos.x + f90 * albedos.y;
  reflectance.scattered = reflectance.glossy * bouncing / (1 - min(bouncing, 0.99));
  return reflectance;
}

// The share of an even light that passes the dielectric's surface.
float enteringShare(Reflectance dielectric) {
  return saturate(1 - largest(dielectric.glossy + dielectric.scattered));
}

#if TIER == 4
float coatWeightOf(Surface surface) {
  return surface.clearcoat * lerp(0.04, 1, fifthPower(1 - abs(dot(surface.clearcoatNormal, surface.toViewer))));
}

float sheenAlbedoOf(Surface surface) {
  return albedosAt(cosViewOf(surface), surface.sheenRoughness).b;
}

// The share of the light that passes the clearcoat and the sheen.
float shareBelowLayers(Surface surface) {
  float passing = 1 - coatWeightOf(surface);
  [branch] if (any(surface.sheenColour > 0)) passing *=
      1 - saturate(largest(surface.sheenColour) * sheenAlbedoOf(surface));
  return passing;
}

// The direction in which highlights are drawn out, across the normal.
float3 stretchDirectionOf(Surface surface) {
  return across(surface.normal, surface.anisotropy.x * surface.tangent + surface.anisotropy.y * surface.bitangent);
}

// Along that direction, and across it.
float2 alphasOf(Surface surface) {
  const float alpha = surface.roughness * surface.roughness;
  return float2(lerp(alpha, 1, dot(surface.anisotropy, surface.anisotropy)), alpha);
}

// A surface that bends no light cannot blur it either.
float transmissionAlphaOf(Surface surface) {
  return surface.roughness * surface.roughness * saturate(2 * surface.ior - 2);
}
#endif
