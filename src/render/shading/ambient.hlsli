// The light of the environment, from its prefiltered cube maps. Results are exposed.
#include "render/lighting/environment/environment_layout.h"

TextureCube<float4> glossyEnvironment : register(t1, space4);
TextureCube<float4> mattEnvironment : register(t2, space4);

// What a white matt surface would reflect.
float3 mattLight(float3 normal) {
  return mattEnvironment.SampleLevel(trilinear, normal, 0).rgb * frame.environmentScale;
}

float3 glossyLight(float3 normal, float3 toViewer, float roughness) {
  // A rough lobe leans towards the normal (Lagarde and de Rousiers 2014).
  const float smoothness = 1 - roughness * roughness;
  const float3 axis = lerp(normal, reflect(-toViewer, normal), smoothness * (sqrt(smoothness) + 1 - smoothness));
  const float mip = frame.environmentLastMip - roughnessMips * (1 - roughness) * (1 - roughness);
  return glossyEnvironment.SampleLevel(trilinear, axis, mip).rgb * frame.environmentScale;
}

#if TIER == 4
// A drawn-out lobe, as a row of round ones. Their normals lean by the quantiles of GGX's slopes.
float3 stretchedLight(Surface surface) {
  const uint taps = 16;
  const float2 alpha = alphasOf(surface);
  const float spread = sqrt(max(alpha.x * alpha.x - alpha.y * alpha.y, 0));
  const float3 lean = spread * stretchDirectionOf(surface);
  // Wide enough to close the gaps between them.
  const float roughness = sqrt(max(alpha.y, 0.09 * spread));
  float4 sum = 0;
  [loop] for (uint i = 0; i < taps; ++i) {
    const float quantile = (2 * i + 1.0) / taps - 1;
    const float3 facet = normalize(surface.normal + lean * (quantile * rsqrt(1 - quantile * quantile)));
    const float weight = max(dot(reflect(-surface.toViewer, facet), surface.normal), 1e-4);
    sum += weight * float4(glossyLight(facet, surface.toViewer, roughness), 1);
  }
  return sum.rgb / sum.a;
}
#endif

float3 ambient(Surface surface) {
  const float2 albedos = albedosAt(cosViewOf(surface), surface.roughness).rg;
  const float4 fresnel = dielectricFresnelOf(surface);
  const Reflectance dielectric = reflectanceOf(fresnel.rgb, fresnel.a, albedos);
  const Reflectance metal = reflectanceOf(surface.baseColour, 1, albedos);
  float3 diffuse = surface.baseColour * enteringShare(dielectric);
  float3 glossy = glossyLight(surface.normal, surface.toViewer, surface.roughness);
#if TIER == 4
  diffuse *= 1 - surface.transmission;
  [branch] if (any(surface.anisotropy != 0)) glossy = stretchedLight(surface);
#endif
  const float3 matt = mattLight(surface.normal);
  float3 sum = matt * lerp(diffuse + dielectric.scattered, metal.scattered, surface.metallic) +
               glossy * lerp(dielectric.glossy, metal.glossy, surface.metallic);
#if TIER == 4
  sum *= shareBelowLayers(surface);
  const float coat = coatWeightOf(surface);
  [branch] if (any(surface.sheenColour > 0)) sum += matt * surface.sheenColour * (sheenAlbedoOf(surface) * (1 - coat));
  [branch] if (coat > 0) sum +=
      coat * glossyLight(surface.clearcoatNormal, surface.toViewer, surface.clearcoatRoughness);
#endif
  return sum * surface.occlusion;
}

#ifdef CUSTOM_RESPONSE
// A custom response knows only punctual lights. It is given the environment's main direction as one, and the
// rest lights the base colour evenly.
float3 customAmbient(Surface surface) {
  const float3x3 axes = float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1);
  float3 lean = 0;
  [unroll] for (uint i = 0; i < 3; ++i) lean += axes[i] * luminance(mattLight(axes[i]) - mattLight(-axes[i]));
  IncomingLight key;
  key.direction = unitOr(lean / frame.environmentScale, axes[1]);
  const float3 facing = max(mattLight(key.direction) - mattLight(-key.direction), 0);
  key.colour = pi * facing;
  key.attenuation = 1;
  const float3 rest = max(mattLight(surface.normal) - facing * saturate(dot(surface.normal, key.direction)), 0);
  return (respond(surface, key) + surface.baseColour * rest) * surface.occlusion;
}
#endif
