// Draws one mip from the one before.
cbuffer Constants : register(b0) {
  float2 tapOffset;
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
  float4 sum = larger.SampleLevel(bilinear, corner.uv - tapOffset, 0);
  [branch] if (any(tapOffset != 0)) {
    sum += larger.SampleLevel(bilinear, corner.uv + tapOffset, 0);
    sum += larger.SampleLevel(bilinear, corner.uv + float2(tapOffset.x, -tapOffset.y), 0);
    sum += larger.SampleLevel(bilinear, corner.uv + float2(-tapOffset.x, tapOffset.y), 0);
    sum /= 4;
  }
  return sum;
}
