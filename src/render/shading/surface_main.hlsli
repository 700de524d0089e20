// The entry points of a SurfaceProgram. Opaque surfaces are drawn at depth EQUAL, so each visible sample is shaded
// once.

// A highlight that is smaller than a pixel would sparkle, so it is widened by how much the normal varies within one
// (Tokuyoshi and Kaplanyan, "Improved Geometric Specular Antialiasing", 2019).
float tesseraWidenedRoughness(float roughness, float3 normal, float variance) {
  const float3 right = ddx(normal);
  const float3 down = ddy(normal);
  const float alpha = roughness * roughness;
  const float added = variance + min(0.16 * (dot(right, right) + dot(down, down)), 0.18);
  return sqrt(sqrt(saturate(alpha * alpha + added)));
}

Surface tesseraSurfaceAt(Varyings input, LIGHTS lights, bool frontFace) {
  Surface surface = surfaceAt(input, lights.depth, frontFace);
#ifdef CUSTOM
  customize(surface, input);
#endif
  return surface;
}

Surface tesseraWidened(Surface surface) {
  surface.roughness = tesseraWidenedRoughness(surface.roughness, surface.normal, surface.normalVariance);
#if TIER == 4
  surface.clearcoatRoughness =
      tesseraWidenedRoughness(surface.clearcoatRoughness, surface.clearcoatNormal, surface.clearcoatNormalVariance);
#endif
  return surface;
}

#if TRANSPARENT && defined(TESSERA_SHOWS_THE_NEAREST)

float4 main(Varyings input, bool frontFace : SV_IsFrontFace) : SV_Target {
  const LIGHTS lights = TRANSPARENT_LIGHTS(input);
  const Surface surface = tesseraSurfaceAt(input, lights, frontFace);
  const float4 colour = shaded(input, tesseraWidened(surface), lights);
  if (has(featureMask) ? surface.alpha < materialRow(input, rowEmissive).w : has(featureBlend) && surface.alpha <= 0)
    discard;
  return colour;
}

#elif TRANSPARENT

[earlydepthstencil] void main(Varyings input, bool frontFace : SV_IsFrontFace TESSERA_COVERAGE_INPUT) {
  const float3 plane = float3(input.position.z, ddx_fine(input.position.z), ddy_fine(input.position.z));
  const LIGHTS lights = TRANSPARENT_LIGHTS(input);
  const Surface plain = tesseraSurfaceAt(input, lights, frontFace);
  const Surface surface = tesseraWidened(plain);
  float4 colour = shaded(input, surface, lights);
  TesseraLayer layer = (TesseraLayer)0;
  layer.added = float4(colour.rgb, 1);
#if TIER == 4
  // Glass is in no depth pass, which would have cut it out.
  if (has(featureMask) && surface.alpha < materialRow(input, rowEmissive).w) colour.a = 0;
#ifdef TESSERA_SEES_THROUGH
  [branch] if (has(featureTransmission) && !has(featureUnlit)) layer =
      seeThrough(surface, plain.roughness, input.position.xy, colour.rgb);
#endif
#endif
  layer.added *= colour.a;
  layer.kept = lerp(1, layer.kept, colour.a);
  layer.offset *= colour.a;
  layer.blur *= colour.a;
  layer.material = input.material / materialRows;
  [branch] if (colour.a > 0) tesseraAddLayer(uint2(input.position.xy), plane, TESSERA_COVERAGE(input.position), layer);
}

#else

float4 tesseraOpaqueColour(Varyings input, LIGHTS lights, bool frontFace) {
  const Surface surface = tesseraWidened(tesseraSurfaceAt(input, lights, frontFace));
  // The depth pass cut the holes, but a decal's are at the very depth of the wall that shows through them.
  // Lenient, so that no sample with depth goes without colour: for rounding, and more for a custom shader, whose
  // alpha may come from a centroid.
  [branch] if (has(featureMask)) {
#ifdef CUSTOM
    const float widerByPixels = 4;
#else
    const float widerByPixels = 0;
#endif
    const float alpha = surface.alpha + (surface.alpha > 0 ? 1e-3 : 0);
    if (samplesCovered(input, alpha, widerByPixels, tesseraDistanceOfMask(input), 0.999) == 0) discard;
  }
  const float4 colour = shaded(input, surface, lights);
  return float4(colour.rgb, 1) * colour.a;
}

[earlydepthstencil] float4 main(Varyings input, bool frontFace : SV_IsFrontFace) : SV_Target {
  const LIGHTS lights = OPAQUE_LIGHTS(input.position);
  float4 colour = 0;
  // Mesa's CPU driver also runs hidden quads, and can skip only a branch. Its loads give 0, the far plane, for all
  // but visible pixels. Derivatives need a quad to branch as one, so this is 0 only if all four depths are.
  const float inRow = lights.depth + abs(ddx_fine(lights.depth));
  [branch] if (inRow + abs(ddy_fine(inRow)) != 0) colour = tesseraOpaqueColour(input, lights, frontFace);
  return colour;
}

#endif
