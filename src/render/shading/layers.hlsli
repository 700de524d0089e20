// The glTF model with its extensions, for punctual lights. From the top: clearcoat, sheen, and then an anisotropic
// GGX lobe over a base that scatters or transmits.
#include "sheen.hlsli"

// Anisotropic GGX, in the surface's frame.
struct Lobe {
  float2 alpha;
  float2 inverseAlpha;
  float viewTerm;
  float scale;
};

Lobe prepareLobe(float2 alpha, float3 view) {
  Lobe lobe;
  lobe.alpha = max(alpha, leastAlpha);
  lobe.inverseAlpha = 1 / lobe.alpha;
  lobe.viewTerm = length(float3(lobe.alpha * view.xy, view.z));
  lobe.scale = lobe.inverseAlpha.x * lobe.inverseAlpha.y / (2 * pi);
  return lobe;
}

// Distribution times visibility. `halfway` is light + view.
float ggx(Lobe lobe, float3 view, float3 light, float3 halfway) {
  const float3 stretched = float3(halfway.xy * lobe.inverseAlpha, halfway.z);
  const float spread = dot(halfway, halfway) / (dot(stretched, stretched) + 1e-12);
  const float lightTerm = length(float3(lobe.alpha * light.xy, light.z));
  const float shadowing = (abs(view.z) + 1e-7) * lightTerm + light.z * lobe.viewTerm;
  return halfway.z > 0 ? lobe.scale * spread * spread / shadowing : 0;
}

// All that does not depend on the light. The colours are dimmed already by the layers above them.
struct Layers {
  float3x3 surfaceFromEye;
  float3 view;
  Lobe reflection;
  float3 f0;
  float f90;
  float3 diffuse;
  float2 entering;  // the share that passes the dielectric's surface, head on and at grazing angles
  Lobe transmission;
  float3 transmitted;
  Sheen sheen;
  float3 sheenColour;
  Brdf coat;
  float coatWeight;
};

Layers prepareLayers(Surface surface) {
  Layers layers = (Layers)0;
  [branch] if (surface.clearcoat > 0) {
    Surface mirror = surface;
    mirror.normal = surface.clearcoatNormal;
    mirror.roughness = surface.clearcoatRoughness;
    mirror.baseColour = 1;
    mirror.metallic = 1;
    layers.coat = prepareBrdf(mirror);
    layers.coatWeight = coatWeightOf(surface);
  }
  [branch] if (any(surface.sheenColour > 0)) {
    layers.sheen = prepareSheen(surface.sheenRoughness, cosViewOf(surface));
    layers.sheenColour = (1 - layers.coatWeight) * surface.sheenColour;
  }

  const float3 stretch = stretchDirectionOf(surface);
  layers.surfaceFromEye = float3x3(stretch, cross(surface.normal, stretch), surface.normal);
  layers.view = mul(layers.surfaceFromEye, surface.toViewer);

  layers.reflection = prepareLobe(alphasOf(surface), layers.view);

  const float passing = shareBelowLayers(surface);
  const float4 dielectric = dielectricFresnelOf(surface);
  layers.f0 = passing * lerp(dielectric.rgb, surface.baseColour, surface.metallic);
  layers.f90 = passing * lerp(dielectric.a, 1, surface.metallic);
  layers.entering = 1 - float2(largest(dielectric.rgb), dielectric.a);
  const float3 base = passing * (1 - surface.metallic) * surface.baseColour;
  layers.diffuse = base * ((1 - surface.transmission) / pi);
#if TRANSPARENT
  layers.transmission = prepareLobe(transmissionAlphaOf(surface), layers.view);
  layers.transmitted = base * surface.transmission * surface.volumeColour;
#endif
  return layers;
}

// The radiance towards the viewer, before the light's colour.
float3 reflected(Layers layers, TesseraIncomingLight light) {
  float3 sum = 0;
  [branch] if (light.attenuation > 0) {
    // Light from behind is mirrored to the front, as KHR_materials_transmission has it.
    const float3 local = mul(layers.surfaceFromEye, light.direction);
    const float3 inFront = float3(local.xy, abs(local.z));
    const float3 halfway = inFront + layers.view;
    const float grazing = fifthPower(1 - 0.5 * length(halfway));
    const float entering = lerp(layers.entering.x, layers.entering.y, grazing);
    [branch] if (local.z > 0) {
      const float specular = ggx(layers.reflection, layers.view, inFront, halfway);
      sum = (layers.diffuse * entering + lerp(layers.f0, layers.f90, grazing) * specular) * local.z;
      [branch] if (any(layers.sheenColour > 0)) sum +=
          layers.sheenColour * sheenReflected(layers.sheen, halfway, saturate(local.z));
    }
#if TRANSPARENT
    [branch] if (local.z < 0 && any(layers.transmitted > 0)) {
      sum = layers.transmitted * (entering * ggx(layers.transmission, layers.view, inFront, halfway) * inFront.z);
    }
#endif
    sum *= light.attenuation;
    [branch] if (layers.coatWeight > 0) sum += layers.coatWeight * reflected(layers.coat, light);
  }
  return sum;
}
