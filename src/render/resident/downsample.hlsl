// Draws one mip from the one before. TextureUse says what its texels mean.
cbuffer Constants : register(b0) {
  float2 tapOffset;
  float cutoff;  // if positive, alpha becomes coverage
  uint normals;
};
Texture2D<float4> larger : register(t0);
SamplerState bilinear : register(s0);

struct Corner {
  float2 uv : TEXCOORD;
  float4 position : SV_Position;
};

Corner vertex(uint id : SV_VertexID) {
  Corner corner;
  corner.uv = 2 * float2(id & 1, id >> 1);
  corner.position = float4(corner.uv * float2(2, -2) + float2(-1, 1), 0, 1);
  return corner;
}

float4 pixel(Corner corner) : SV_Target {
  [branch] if (all(tapOffset == 0)) return larger.SampleLevel(bilinear, corner.uv, 0);
  float4 mean = 0;
  float3 meanNormal = 0;
  float variance = 0;
  [unroll] for (uint i = 0; i < 4; ++i) {
    const float4 tap = larger.SampleLevel(bilinear, corner.uv + tapOffset * (2 * float2(i & 1, i >> 1) - 1), 0);
    mean += (cutoff <= 0 ? tap : tap.a >= cutoff ? tap / tap.a : 0) / 4;
    meanNormal += normalize(2 * tap.rgb - 1 + 1e-6) / 4;
    variance += (1 - tap.a) * (1 - tap.a) / 4;
  }
  if (normals != 0) mean.a = 1 - sqrt(saturate(variance + 1 - dot(meanNormal, meanNormal)));
  return mean;
}
