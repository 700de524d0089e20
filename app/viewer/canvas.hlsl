// Dear ImGui's triangles. Colours are blended in sRGB, as its styles expect.
cbuffer Window : register(b0) {
  float2 windowSize;
};
Texture2D<float4> image : register(t0);
SamplerState bilinear : register(s0);

struct Varyings {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  float4 colour : COLOUR;
};

Varyings vertex(float2 position : POSITION, float2 uv : TEXCOORD0, float4 colour : COLOUR) {
  const Varyings output = {float4(position / windowSize * float2(2, -2) + float2(-1, 1), 0, 1), uv, colour};
  return output;
}

float4 pixel(Varyings input) : SV_Target {
  return input.colour * image.SampleLevel(bilinear, input.uv, 0);
}
