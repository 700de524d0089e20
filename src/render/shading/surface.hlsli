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
#ifdef CUSTOM
  float3 tangent;
  float3 bitangent;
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
float3 mappedNormal(Varyings input, float3 normal, float3 texel, float scale) {
  const float3 bent = (2 * texel - 1) * float3(scale, scale, 1);
  const float3 bitangent = cross(normal, input.tangent.xyz) * input.tangent.w;
  return unitOr(bent.x * input.tangent.xyz + bent.y * bitangent + bent.z * normal, normal);
}
#endif

// `depth` is the light list's, which may differ a little from the pixel's own.
Surface surfaceAt(Varyings input, float depth, bool frontFace) {
  Surface surface = (Surface)0;
  surface.position = eyePosition(input.position.xy, depth);
  surface.toViewer = frame.perspective != 0 ? -normalize(surface.position) : -frame.forward;

  const float4 baseColour = baseColourOf(input);
  const float4 factors = materialRow(input, rowFactors);
  const float4 metallicRoughness =
      sampleSlot(input, slotMetallicRoughness, metallicRoughnessTexture, metallicRoughnessSampler);
  surface.baseColour = baseColour.rgb;
  surface.alpha = baseColour.a;
  surface.metallic = factors.x * metallicRoughness.b;
  surface.roughness = factors.y * metallicRoughness.g;
  surface.emissive =
      materialRow(input, rowEmissive).rgb * sampleSlot(input, slotEmissive, emissiveTexture, emissiveSampler).rgb;
  surface.occlusion = lerp(1, sampleSlot(input, slotOcclusion, occlusionTexture, occlusionSampler).r, factors.w);

  const float side = frontFace ? 1 : -1;
  float3 normal = vertexNormal(input, surface.toViewer, side);
#if TIER >= 2
  [branch] if (has(1u << slotNormal)) {
    normal = mappedNormal(input, normal, sampleSlot(input, slotNormal, normalTexture, normalSampler).rgb, factors.z);
  }
#endif
  surface.normal = side * normal;
#ifdef CUSTOM
  const float3 anyAcross = cross(normal, abs(normal.y) < 0.99 ? float3(0, -1, 0) : float3(1, 0, 0));
  surface.tangent = side * unitOr(input.tangent.xyz - normal * dot(normal, input.tangent.xyz), normalize(anyAcross));
  surface.bitangent = cross(normal, surface.tangent) * (input.tangent.w < 0 ? -1 : 1);
#endif
  return surface;
}
