// Clears the cells of a mask, with six vertices for each. Unlike a depth clear, a draw obeys a predicate everywhere.
#include "shadow_layout.h"

cbuffer Cells : register(b0) {
  uint2 cells;
};

float4 main(uint vertex : SV_VertexID) : SV_Position {
  const uint cell = vertex / 6;
  const uint corner = vertex % 6;
  const uint size = ((cell < 32 ? cells.x : cells.y) >> (cell % 32)) & 1;
  const uint2 step = (uint2(0x32, 0x2C) >> corner) & size;
  const float2 uv = float2(uint2(cell % shadowCellsAcross, cell / shadowCellsAcross) + step) / shadowCellsAcross;
  return float4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1);
}
