// The BRDF of glTF 2.0, Appendix B: Lambert under GGX, with Smith's height-correlated visibility and Schlick's Fresnel.

static const float pi = 3.14159265;
// A perfect mirror would show a point light in no pixel at all.
static const float leastAlpha = 1e-3;

// All that does not depend on the light.
struct Brdf {
  float3 normal;
  float3 toViewer;
  float3 diffuse;
  float3 f0;
  float alphaSquared;
  float cosView;
  float viewTerm;
};

Brdf prepareBrdf(Surface surface) {
  const float dielectricF0 = 0.04;
  const float alpha = max(surface.roughness * surface.roughness, leastAlpha);
  Brdf brdf;
  brdf.normal = surface.normal;
  brdf.toViewer = surface.toViewer;
  brdf.diffuse = surface.baseColour * ((1 - surface.metallic) * (1 - dielectricF0) / pi);
  brdf.f0 = lerp(dielectricF0, surface.baseColour, surface.metallic);
  brdf.alphaSquared = alpha * alpha;
  brdf.cosView = dot(surface.normal, surface.toViewer);
  brdf.viewTerm = sqrt(lerp(brdf.cosView * brdf.cosView, 1, brdf.alphaSquared));
  return brdf;
}

// The radiance towards the viewer, before the light's colour. This is the renderer's innermost loop.
float3 reflected(Brdf brdf, TesseraIncomingLight light) {
  const float cosLight = saturate(dot(brdf.normal, light.direction));
  // The half vector is never normalized. Its part across the normal is measured directly, since 1 - cos^2
  // has no digits left at the peak of a sharp highlight.
  const float along = cosLight + brdf.cosView;
  const float3 across = (light.direction + brdf.toViewer) - along * brdf.normal;
  const float acrossSquared = across.x * across.x + (across.y * across.y + (across.z * across.z + 1e-12));
  const float alongSquared = along * along;
  const float halfSquared = acrossSquared + alongSquared;

  const float spread = acrossSquared + brdf.alphaSquared * alongSquared;
  const float lightTerm = sqrt(cosLight * cosLight * (1 - brdf.alphaSquared) + brdf.alphaSquared);
  // The factors that do not depend on the light are kept together, for the compiler to take out of the loop.
  const float constant = 2 * pi / brdf.alphaSquared;
  const float shadowing = (constant * (abs(brdf.cosView) + 1e-7)) * lightTerm + (constant * brdf.viewTerm) * cosLight;
  const float specular = along > 0 ? halfSquared * halfSquared / (spread * spread * shadowing) : 0;

  const float grazing = 1 - 0.5 * sqrt(halfSquared);
  const float grazingSquared = grazing * grazing;
  const float illuminance = light.attenuation * cosLight;
  const float atGrazing = illuminance * grazing * (grazingSquared * grazingSquared);
  const float headOn = illuminance - atGrazing;
  return brdf.diffuse * headOn + (brdf.f0 * (specular * headOn) + specular * atGrazing);
}
