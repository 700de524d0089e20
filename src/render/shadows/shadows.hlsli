// How much of a shadowed light reaches a point. All positions are in eye space.
#include "render/shadows/shadow_layout.h"
#include "tessera/light_grid.hlsli"

ConstantBuffer<ShadowConstants> shadows : register(b0, space5);
Buffer<float4> shadowTable : register(t0, space5);
Texture2DArray<float> cascadeMaps : register(t1, space5);
Texture2DArray<float> localMaps : register(t2, space5);
SamplerComparisonState shadowSampler : register(s0, space5);

// Shortens a list by the shadowed lights at its end, and returns their number.
uint takeShadowedLights(inout TesseraLightList lights) {
  const uint most = min(lights.count, shadows.localCount);
  uint taken = 0;
  [loop] for (; taken < most; ++taken) {
    if (tesseraLightIndex(lights, lights.count - 1 - taken) < shadows.firstLight) break;
  }
  lights.count -= taken;
  return taken;
}

struct ShadowReceiver {
  float3 position;
  float3 normal;  // the triangle's own, on the viewer's side
  float viewDepth;
};

// `position` is the point that is lit. `onPlane` is the pixel's centre on the triangle's plane.
ShadowReceiver shadowReceiver(float3 position, float3 onPlane, float3 toViewer, float3 forward) {
  ShadowReceiver receiver;
  receiver.viewDepth = dot(position, forward);
  const float pixel = receiver.viewDepth * shadows.pixelMetres.x + shadows.pixelMetres.y;
  float3 normal = cross(ddy(onPlane) / pixel, ddx(onPlane) / pixel);
  // A neighbour beyond the plane's horizon lies behind the camera, which turns the product round.
  if (dot(normal, toViewer) < 0) normal = -normal;
  const float lengthSquared = dot(normal, normal);
  receiver.normal = lengthSquared > 1e-6 && lengthSquared < 1e30 ? normal * rsqrt(lengthSquared) : toViewer;
  // Under MSAA the point can lie under its surface, or behind the wall that the surface ends at.
  receiver.position = position + (pixel * shadows.strayPixels) * (receiver.normal + toViewer);
  return receiver;
}

// How far along its normal, in texels, a plane's point must move for no texel of the filter to shadow it.
// The filter reaches two texels along each axis, where its weight falls to nothing.
float clearanceTexels(float2 normalAcrossMap) {
  return 1.9 * (abs(normalAcrossMap.x) + abs(normalAcrossMap.y)) + 0.25;
}

// A tent over 4x4 texels, from four bilinear comparisons.
float filteredShadow(Texture2DArray<float> maps, float2 texelUv, float2 texel, float layer, float depth) {
  const float2 corner = floor(texel + 0.5);
  const float2 f = texel + 0.5 - corner;
  const float2 highWeight = 0.25 + 0.5 * f;
  const float2 low = (corner - 1.5 + (2 - f) / (3 - 2 * f)) * texelUv;
  const float2 high = (corner + 0.5 + f / (1 + 2 * f)) * texelUv;
  const float2 left = float2(maps.SampleCmpLevelZero(shadowSampler, float3(low.x, low.y, layer), depth),
                             maps.SampleCmpLevelZero(shadowSampler, float3(low.x, high.y, layer), depth));
  const float2 right = float2(maps.SampleCmpLevelZero(shadowSampler, float3(high.x, low.y, layer), depth),
                              maps.SampleCmpLevelZero(shadowSampler, float3(high.x, high.y, layer), depth));
  const float2 rows = lerp(left, right, highWeight.x);
  return lerp(rows.x, rows.y, highWeight.y);
}

// `position` and `normal` are along the light's axes, here and below.
float sunShadow(uint firstRow, float3 position, float3 normal, float viewDepth) {
  const float ended = dot(step(shadows.nearCascadeEnds, viewDepth) + step(shadows.farCascadeEnds, viewDepth), 1);
  const float3 clearance = clearanceTexels(normal.xy) * normal;
  float reaching = 0;
  float share = 1;
  // Once, or twice where two cascades blend.
  [loop] for (uint row = firstRow + cascadeRows * uint(ended); share > 0; row += cascadeRows) {
    const Cascade cascade = {shadowTable[row], shadowTable[row + 1]};
    const float3 texel = position * cascade.texelsPerMetre + cascade.offset + clearance;
    const float depth = 1 - texel.z * shadows.cascadeTexelUv;
    const float nextShare = share * saturate(viewDepth * cascade.blendScale + cascade.blendOffset);
    reaching +=
        (share - nextShare) * filteredShadow(cascadeMaps, shadows.cascadeTexelUv, texel.xy, cascade.layer, depth);
    share = nextShare;
  }
  return reaching;
}

// A layer holds a cube's faces: forward, right and up in its columns, and their opposites below them.
float localShadow(ShadowedLight light, float3 position, float3 normal) {
  position.z = max(position.z, light.leastForward);
  const float3 size = abs(position);
  const float column = size.z + light.forwardBias >= max(size.x, size.y) ? 0 : size.x >= size.y ? 1 : 2;
  position = column == 0 ? position : column == 1 ? position.yzx : position.zxy;
  normal = column == 0 ? normal : column == 1 ? normal.yzx : normal.zxy;
  const float2 face = float2(column, position.z < 0 ? 1 : 0);

  const float halfFace = 0.5 * light.faceTexels;
  const float texelsPerTangent = light.zoom * halfFace;
  position += normal * (clearanceTexels(normal.xy) * abs(position.z) / texelsPerTangent);
  const float inverseDepth = 1 / max(abs(position.z), light.nearDistance);
  const float2 fromMiddle = clamp(position.xy * (inverseDepth * texelsPerTangent), 2.5 - halfFace, halfFace - 2.5);
  return filteredShadow(localMaps, shadows.localTexelUv, (face + 0.5) * light.faceTexels + fromMiddle, light.layer,
                        light.nearDistance * inverseDepth);
}

// From 0 in full shadow to 1. `index` counts the shadowed lights.
float unshadowedShare(uint index, ShadowReceiver receiver) {
  const uint row = shadowedLightRows * index;
  const ShadowedLight light = {shadowTable[row], shadowTable[row + 1], shadowTable[row + 2], shadowTable[row + 3],
                               shadowTable[row + 4]};
  const float3x3 axes = float3x3(light.right, light.up, light.forward);
  const float3 normal = mul(axes, receiver.normal);
  [branch] if (index >= shadows.localCount) {
    return sunShadow(uint(light.layer), mul(axes, receiver.position), normal, receiver.viewDepth);
  }
  return lerp(1, localShadow(light, mul(axes, receiver.position - light.position), normal), light.strength);
}
