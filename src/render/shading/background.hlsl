// The environment behind the scene: one triangle on the far plane.
#include "background_layout.h"
#include "render/common/early_tone_map.h"
#include "render/lighting/environment/source.hlsli"

ConstantBuffer<SkyConstants> sky : register(b0);

struct Corner {
  float3 direction : DIRECTION;
  float4 position : SV_Position;
};

Corner vertex(uint id : SV_VertexID) {
  Corner corner;
  corner.position = float4(4 * float2(id & 1, id >> 1) - 1, 0, 1);
  corner.direction = sky.forward + corner.position.x * sky.right + corner.position.y * sky.up;
  return corner;
}

[earlydepthstencil] float4 pixel(Corner corner) : SV_Target {
  const float3 radiance = min(seenRadiance(normalize(corner.direction), sky.peak) * sky.exposure, sky.brightest);
  return float4(tesseraStoredColour(radiance, sky.toneMap, tesseraDither(uint2(corner.position.xy))), 1);
}
