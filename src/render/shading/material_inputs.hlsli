// Reads a material's factors and textures.

Texture2D<float4> baseColourTexture : register(t0, space2);
Texture2D<float4> metallicRoughnessTexture : register(t1, space2);
Texture2D<float4> normalTexture : register(t2, space2);
Texture2D<float4> occlusionTexture : register(t3, space2);
Texture2D<float4> emissiveTexture : register(t4, space2);
SamplerState baseColourSampler : register(s0, space2);
SamplerState metallicRoughnessSampler : register(s1, space2);
SamplerState normalSampler : register(s2, space2);
SamplerState occlusionSampler : register(s3, space2);
SamplerState emissiveSampler : register(s4, space2);

#ifdef CUSTOM
Texture2D<float4> custom0Texture : register(t15, space2);
Texture2D<float4> custom1Texture : register(t16, space2);
SamplerState custom0Sampler : register(s15, space2);
SamplerState custom1Sampler : register(s16, space2);
#endif

#define SAMPLE_SLOT(input, slot, name) sampleSlot(input, slot, name##Texture, name##Sampler)

float4 materialRow(Varyings input, uint row) {
  return materials[input.material + row];
}

// White where the material has no texture.
float4 sampleSlot(Varyings input, uint slot, Texture2D<float4> image, SamplerState filter) {
  float4 texel = 1;
#if TIER >= 2
  [branch] if (has(1u << slot)) {
    float2 uv = input.uv.xy;
#if TIER == 3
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

float4 baseColourOf(Varyings input) {
  float4 colour =
      materialRow(input, rowBaseColour) * sampleSlot(input, slotBaseColour, baseColourTexture, baseColourSampler);
#if TIER == 3
  colour *= input.colour;
#endif
  return colour;
}
