// One empty triangle on the far plane.

float4 vertex(uint id : SV_VertexID) : SV_Position {
  return float4(4 * float2(id & 1, id >> 1) - 1, 0, 1);
}

float4 pixel() : SV_Target {
  return 0;
}
