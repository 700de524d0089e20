// Reads a material's factors and textures.

// `slot` is the number of its TextureSlot.
#define MATERIAL_TEXTURE(name, slot)                           \
  Texture2D<float4> name##Texture : register(t##slot, space2); \
  SamplerState name##Sampler : register(s##slot, space2);      \
  static const uint name##Slot = slot
#define SAMPLE_TEXTURE(input, name) sampleSlot(input, name##Slot, name##Texture, name##Sampler)

MATERIAL_TEXTURE(baseColour, 0);
MATERIAL_TEXTURE(metallicRoughness, 1);
MATERIAL_TEXTURE(normal, 2);
MATERIAL_TEXTURE(occlusion, 3);
MATERIAL_TEXTURE(emissive, 4);

float4 materialRow(Varyings input, uint row) {
  return materials[input.material + row];
}

#if TIER >= 2
float2 tesseraUvOf(Varyings input, uint slot) {
  float2 uv = input.uv.xy;
#if TIER >= 3
  [branch] if (has(featureTextureTransforms)) {
    const uint row = rowTextureTransforms + 3 * slot;
    uv = float2(dot(materialRow(input, row), input.uv), dot(materialRow(input, row + 1), input.uv)) +
         materialRow(input, row + 2).xy;
  }
#endif
  return uv;
}
#endif

// White where the material has no texture.
float4 sampleSlot(Varyings input, uint slot, Texture2D<float4> image, SamplerState filter) {
  float4 texel = 1;
#if TIER >= 2
  [branch] if (tesseraHasTexture(slot)) texel = image.Sample(filter, tesseraUvOf(input, slot));
#endif
  return texel;
}

#if TIER >= 3
float4 tesseraVertexColour(Varyings input) {
  // Where no vertex is below the cutoff, extrapolation must not take a pixel there.
  const float least =
      input.mask.y == 0 ? 1.0001 * materialRow(input, rowEmissive).w / materialRow(input, rowBaseColour).a : 0;
  return float4(input.colour.rgb, has(featureMask) ? saturate(max(input.mask.x, least)) : input.colour.a);
}
#endif

float4 baseColourOf(Varyings input) {
  float4 texel = SAMPLE_TEXTURE(input, baseColour);
  // These are stored times their alpha.
  [branch] if (has(featureBlend | featureMask)) texel.rgb = saturate(texel.rgb / max(texel.a, 1e-6));
  float4 colour = materialRow(input, rowBaseColour) * texel;
#if TIER >= 3
  colour *= tesseraVertexColour(input);
#endif
  return colour;
}

// From 0 where the base colour's first mip has a part in a pixel, to 1 where it has none. A custom shader's alpha
// need not be the texture's, so it is never read as coverage.
float tesseraDistanceOfMask(Varyings input) {
  float far = 0;
#if TIER >= 2 && !defined(CUSTOM)
  [branch] if (has(featureCoverageMips)) {
    float2 size;
    baseColourTexture.GetDimensions(size.x, size.y);
    const float2 texel = tesseraUvOf(input, baseColourSlot) * size;
    const float2 right = ddx(texel);
    const float2 down = ddy(texel);
    const float longer = sqrt(max(max(dot(right, right), dot(down, down)), 1e-12));
    // An anisotropic filter goes by the shorter side of the pixel's footprint, with at most 8 taps.
    far = saturate(2 * log2(max(abs(right.x * down.y - right.y * down.x) / longer, longer / 8)) - 1.8);
  }
#endif
  return far;
}

// How many samples a masked surface covers. Nearby, alpha is sharpened so that the edge fades over one pixel,
// centred on the cutoff. Far away it is the texture's coverage, which `noise` rounds up or down.
uint samplesCovered(Varyings input, float alpha, float widerByPixels, float distance, float noise) {
  const float cutoff = materialRow(input, rowEmissive).w;
  float factor = materialRow(input, rowBaseColour).a;
  float change = fwidth(alpha);
#if TIER >= 3
  const float ofVertices = max(tesseraVertexColour(input).a, 1e-9);
  const float ofTexture = fwidth(alpha / ofVertices) * ofVertices;
  change = input.mask.y == 0 ? ofTexture : change;
  factor *= ofVertices;
#endif
  const bool fades = frame.samples > 1 && change > 0;
  const float nearby = fades ? saturate((alpha - cutoff) / change + 0.5 + widerByPixels) : alpha >= cutoff ? 1 : 0;
  const float far = factor >= cutoff ? distance : 0;
  return uint(lerp(nearby, saturate(alpha / max(factor, 1e-9)), far) * frame.samples + lerp(0.5, noise, far));
}
