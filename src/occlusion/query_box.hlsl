// The corners arrive in clip space: the CPU has to place them anyway, to find the boxes that the near plane cuts.
float4 main(float4 corner : CORNER) : SV_Position {
  return corner;
}
