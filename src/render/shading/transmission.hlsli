// What a transmissive surface does to the light from behind it.

float3 transmittanceOf(Surface surface) {
  const float4 fresnel = dielectricFresnelOf(surface);
  const float2 albedos = albedosAt(cosViewOf(surface), surface.roughness).rg;
  const float share = enteringShare(reflectanceOf(fresnel.rgb, fresnel.a, albedos)) * shareBelowLayers(surface);
  return saturate(surface.baseColour * surface.volumeColour * (share * surface.transmission * (1 - surface.metallic)));
}

// Where the refracted ray leaves the volume, in pixels.
float2 exitPixelOf(Surface surface) {
  const float3 ray = refract(-surface.toViewer, surface.normal, 1 / surface.ior);
  const float4 exit = mul(frame.clipFromEye, float4(surface.position + ray * surface.thickness, 1));
  return (exit.xy / max(exit.w, 1e-20) * float2(0.5, -0.5) + 0.5) * frame.size;
}

// `own` is the light that the surface itself sends to the viewer. The surface's roughness is widened for its
// highlights, but a curve blurs nothing, so the blur goes by `plainRoughness`.
TesseraLayer seeThrough(Surface surface, float plainRoughness, float2 pixel, float3 own) {
  TesseraLayer layer = (TesseraLayer)0;
  layer.kept = transmittanceOf(surface);
  // Against a transparent background, a highlight needs enough alpha to be seen.
  layer.added = float4(own, max(1 - luminance(layer.kept), saturate(largest(own))));
  [branch] if (has(featureRefraction)) {
    layer.offset = exitPixelOf(surface) - pixel;
    // It is a share of the picture, as it is not known how far behind things lie.
    surface.roughness = plainRoughness;
    layer.blur = transmissionAlphaOf(surface);
  }
  return layer;
}
