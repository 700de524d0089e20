// Gives every sample of a depth buffer the value that a test chose.
cbuffer Constants : register(b0) {
  uint width;
  uint samples;
};
Buffer<float> depths : register(t0);

float4 vertex(uint id : SV_VertexID) : SV_Position {
  return float4(4 * float2(id & 1, id >> 1) - 1, 0.5, 1);
}

float pixel(float4 position : SV_Position, uint index : SV_SampleIndex) : SV_Depth {
  return depths[(uint(position.y) * width + uint(position.x)) * samples + index];
}
