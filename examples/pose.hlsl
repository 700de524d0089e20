// Stands for work that only a visible object needs, such as skinning: turns one pillar about its axis.
#include "tessera/instance.h"

cbuffer Constants : register(b0) {
  uint object;
};
StructuredBuffer<TesseraInstance> objects : register(t0);
RWStructuredBuffer<TesseraInstance> posed : register(u0);

[numthreads(1, 1, 1)] void main() {
  TesseraInstance pillar = objects[object];
  const float angle = 0.3 + 0.4 * object;
  const float3 rowX = pillar.rowX.xyz;
  pillar.rowX.xyz = cos(angle) * rowX + sin(angle) * pillar.rowZ.xyz;
  pillar.rowZ.xyz = cos(angle) * pillar.rowZ.xyz - sin(angle) * rowX;
  posed[object] = pillar;
}
