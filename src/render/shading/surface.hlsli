// What a material is at one pixel. All vectors are in eye space: the world's axes, the camera's origin.

struct Surface {
  float3 position;
  float3 toViewer;
  float3 normal;
  float3 baseColour;
  float alpha;
  float metallic;
  float roughness;
  float3 emissive;  // in nits
  float occlusion;
  float normalVariance;  // within the pixel, as far as mipmaps have averaged it away
#if TIER == 4
  float clearcoatNormalVariance;
  float3 tangent;
  float3 bitangent;
  float ior;
  float specular;
  float3 specularColour;
  float2 anisotropy;  // the direction among tangent and bitangent, times the strength
  float clearcoat;
  float clearcoatRoughness;
  float3 clearcoatNormal;
  float3 sheenColour;
  float sheenRoughness;
  float transmission;
  float thickness;      // in metres
  float3 volumeColour;  // what is left of white after that thickness
#endif
#ifdef CUSTOM
  float3 worldPosition;
  float2 uv0;
  float2 uv1;
  float4 vertexColour;
  float4 custom0;
  float4 custom1;
  float4 user;
#endif
};

float3 eyePosition(float2 pixel, float depth) {
  const float4 position = mul(frame.eyeFromPixel, float4(pixel, depth, 1));
  return position.xyz / position.w;
}

float3 unitOr(float3 v, float3 otherwise) {
  const float lengthSquared = dot(v, v);
  return lengthSquared > 1e-30 ? v * rsqrt(lengthSquared) : otherwise;
}

// The normal of the front face, before any map.
float3 vertexNormal(Varyings input, float3 toViewer, float side) {
  float3 normal = input.normal;
  [branch] if (has(featureFlat)) {
    const float3 position = eyePosition(input.position.xy, input.position.z);
    normal = side * cross(unitOr(ddy(position), 0), unitOr(ddx(position), 0));
  }
  return unitOr(normal, side * toViewer);
}

#if TIER >= 2
// As MikkTSpace has it: the interpolated tangent is used as it comes.
float3 mappedNormal(Varyings input, float3 normal, float4 texel, float scale, out float variance) {
  variance = (1 - texel.a) * (1 - texel.a) * scale * scale;
  const float3 bent = (2 * texel.rgb - 1) * float3(scale, scale, 1);
  const float3 bitangent = cross(normal, input.tangent.xyz) * input.tangent.w;
  return unitOr(bent.x * input.tangent.xyz + bent.y * bitangent + bent.z * normal, normal);
}
#endif

#if TIER == 4
#include "extension_inputs.hlsli"
#endif

// `depth` is the light list's, which may differ a little from the pixel's own.
Surface surfaceAt(Varyings input, float depth, bool frontFace) {
  Surface surface = (Surface)0;
  surface.position = eyePosition(input.position.xy, depth);
  surface.toViewer = frame.perspective != 0 ? -normalize(surface.position) : -frame.forward;

  const float4 baseColour = baseColourOf(input);
  const float4 factors = materialRow(input, rowFactors);
  const float4 metallicRoughness = SAMPLE_TEXTURE(input, metallicRoughness);
  surface.baseColour = baseColour.rgb;
  surface.alpha = baseColour.a;
  surface.metallic = factors.x * metallicRoughness.b;
  surface.roughness = factors.y * metallicRoughness.g;
  surface.emissive = materialRow(input, rowEmissive).rgb * SAMPLE_TEXTURE(input, emissive).rgb;
  surface.occlusion = 1;

#if TESSERA_AMBIENT
  [branch] if (TIER == 4 || frame.environmentScale > 0) {
    surface.occlusion = lerp(1, SAMPLE_TEXTURE(input, occlusion).r, factors.w);
  }
#endif

  const float side = frontFace ? 1 : -1;
  float3 normal = vertexNormal(input, surface.toViewer, side);
#if TIER == 4
  readExtensions(surface, input, normal, side);
#endif
#if TIER >= 2
  [branch] if (tesseraHasTexture(slotNormal)) {
    normal = mappedNormal(input, normal, SAMPLE_TEXTURE(input, normal), factors.z, surface.normalVariance);
  }
#endif
  surface.normal = side * normal;
  return surface;
}
