// Reads what the KHR_materials extensions add to a surface.

MATERIAL_TEXTURE(anisotropy, 5);
MATERIAL_TEXTURE(clearcoat, 6);
MATERIAL_TEXTURE(clearcoatRoughness, 7);
MATERIAL_TEXTURE(clearcoatNormal, 8);
MATERIAL_TEXTURE(sheenColour, 9);
MATERIAL_TEXTURE(sheenRoughness, 10);
MATERIAL_TEXTURE(specular, 11);
MATERIAL_TEXTURE(specularColour, 12);
MATERIAL_TEXTURE(transmission, 13);
MATERIAL_TEXTURE(thickness, 14);

// The unit vector across `normal` that is nearest to `wanted`, or else any.
float3 across(float3 normal, float3 wanted) {
  const float3 otherwise = normalize(cross(normal, abs(normal.y) < 0.99 ? float3(0, -1, 0) : float3(1, 0, 0)));
  const float3 projected = wanted - normal * dot(normal, wanted);
  return dot(projected, projected) > 1e-6 * dot(wanted, wanted) ? unitOr(projected, otherwise) : otherwise;
}

// `normal` is the front face's, before any map, and `side` is -1 on the back.
void readExtensions(inout Surface surface, Varyings input, float3 normal, float side) {
  surface.tangent = side * across(normal, input.tangent.xyz);
  surface.bitangent = cross(normal, surface.tangent) * (input.tangent.w < 0 ? -1 : 1);
  surface.clearcoatNormal = side * normal;
  surface.ior = 1.5;
  surface.specular = 1;
  surface.specularColour = 1;
  surface.volumeColour = 1;
  [branch] if (has(featureSpecular)) {
    const float4 factors = materialRow(input, rowSpecular);
    surface.ior = materialRow(input, rowTransmission).z;
    surface.specular = factors.a * SAMPLE_TEXTURE(input, specular).a;
    surface.specularColour = factors.rgb * SAMPLE_TEXTURE(input, specularColour).rgb;
  }
  [branch] if (has(featureAnisotropy)) {
    surface.anisotropy = materialRow(input, rowAnisotropy).xy;
    [branch] if (tesseraHasTexture(slotAnisotropy)) {
      const float3 texel = SAMPLE_TEXTURE(input, anisotropy).rgb;
      const float2 turn = texel.b * unitOr(float3(2 * texel.rg - 1, 0), float3(1, 0, 0)).xy;
      surface.anisotropy = turn.x * surface.anisotropy + turn.y * float2(-surface.anisotropy.y, surface.anisotropy.x);
    }
  }
  [branch] if (has(featureClearcoat)) {
    const float4 factors = materialRow(input, rowClearcoat);
    surface.clearcoat = factors.x * SAMPLE_TEXTURE(input, clearcoat).r;
    surface.clearcoatRoughness = factors.y * SAMPLE_TEXTURE(input, clearcoatRoughness).g;
    [branch] if (tesseraHasTexture(slotClearcoatNormal)) {
      surface.clearcoatNormal = side * mappedNormal(input, normal, SAMPLE_TEXTURE(input, clearcoatNormal), factors.z,
                                                    surface.clearcoatNormalVariance);
    }
  }
  [branch] if (has(featureSheen)) {
    const float4 factors = materialRow(input, rowSheen);
    surface.sheenColour = factors.rgb * SAMPLE_TEXTURE(input, sheenColour).rgb;
    surface.sheenRoughness = factors.a * SAMPLE_TEXTURE(input, sheenRoughness).a;
  }
#if TRANSPARENT
  [branch] if (has(featureTransmission)) {
    const float4 factors = materialRow(input, rowTransmission);
    surface.transmission = factors.x * SAMPLE_TEXTURE(input, transmission).r;
    surface.thickness = factors.y * input.scale * SAMPLE_TEXTURE(input, thickness).g;
    surface.volumeColour = exp2(-materialRow(input, rowAbsorption).rgb * surface.thickness);
  }
#endif
}
