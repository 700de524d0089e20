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

// White where the material has no texture.
float4 sampleSlot(Varyings input, uint slot, Texture2D<float4> image, SamplerState filter) {
  float4 texel = 1;
#if TIER >= 2
  [branch] if (tesseraHasTexture(slot)) {
    float2 uv = input.uv.xy;
#if TIER >= 3
    [branch] if (has(featureTextureTransforms)) {
      const uint row = rowTextureTransforms + 3 * slot;
      uv = float2(dot(materialRow(input, row), input.uv), dot(materialRow(input, row + 1), input.uv)) +
           materialRow(input, row + 2).xy;
    }
#endif
    texel = image.Sample(filter, uv);
  }
#endif
  return texel;
}

#if TIER >= 3
float4 tesseraVertexColour(Varyings input) {
  return float4(input.colour.rgb, has(featureMask) ? saturate(input.maskAlpha) : input.colour.a);
}
#endif

float4 baseColourOf(Varyings input) {
  float4 colour = materialRow(input, rowBaseColour) * SAMPLE_TEXTURE(input, baseColour);
#if TIER >= 3
  colour *= tesseraVertexColour(input);
#endif
  return colour;
}

// How many samples a masked surface covers. Alpha is sharpened so that the edge fades over one pixel,
// centred on the cutoff.
uint samplesCovered(Varyings input, float alpha, float widerByPixels) {
  const float beyondCutoff = alpha - materialRow(input, rowEmissive).w;
  const float change = fwidth(alpha);
  const bool fades = frame.samples > 1 && change > 0 && beyondCutoff < alpha;
  const float covered = fades ? saturate(beyondCutoff / change + 0.5 + widerByPixels) : beyondCutoff >= 0 ? 1 : 0;
  return uint(covered * frame.samples + 0.5);
}
