// What shows through a transmissive surface. Clear, thin glass tints what is in the colour buffer, by blending.
// Glass that bends or blurs the view reads the backdrop, a mipmapped copy of that buffer.

Texture2D<float4> backdrop : register(t3, space4);

// The colour buffer becomes added + kept * what it held.
struct Blend {
  float4 added : SV_Target0;
  float4 kept : SV_Target1;
};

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

float4 blurredBackdrop(float2 pixel, float blurPixels) {
  float4 sum = 0;
  [unroll] for (uint i = 0; i < 4; ++i) {
    const float2 tap = pixel + blurPixels * (float2(i & 1, i >> 1) - 0.5);
    sum += backdrop.SampleLevel(trilinear, saturate(tap / frame.size), log2(max(blurPixels, 1)));
  }
  return sum / 4;
}

// `own` is the light that the surface itself sends to the viewer.
Blend seeThrough(Surface surface, float2 pixel, float3 own) {
  const float3 tint = transmittanceOf(surface);
  const float4 passing = float4(tint, luminance(tint));
  // Against a transparent background, a highlight needs enough alpha to be seen.
  Blend blend = {float4(own, max(1 - passing.a, saturate(largest(own)))), passing};
  [branch] if (has(featureRefraction)) {
    const float2 exitPixel = exitPixelOf(surface);
    // A share of the picture, as it is not known how far behind things lie.
    const float blurPixels = 0.1 * frame.size.y * transmissionAlphaOf(surface);
    const float disturbed = saturate(blurPixels + distance(exitPixel, pixel) - 0.5);
    blend.added += disturbed * passing * blurredBackdrop(exitPixel, blurPixels);
    blend.kept *= 1 - disturbed;
  }
  blend.added = min(blend.added, float4(frame.brightest.xxx, 1));
  return blend;
}
