// Copies out the depth and the lights of one pixel.
#include "pick_layout.h"
#if SHADOWS
#include "tessera/shadows.hlsli"
#else
#include "tessera/light_grid.hlsli"
#endif

ConstantBuffer<PickConstants> pick : register(b0);
#if MULTISAMPLED
Texture2DMS<float> depthBuffer : register(t0);
#define LOAD(buffer, pixel) buffer.Load(int2(pixel), 0)
#else
Texture2D<float> depthBuffer : register(t0);
#define LOAD(buffer, pixel) buffer.Load(int3(pixel, 0))
#endif
Buffer<uint> appendedSlots : register(t1);
RWBuffer<uint> words : register(u0);

#if SHADOWS
#define LIGHTS TesseraVisibleLights
#define LIGHTS_AT(position) tesseraVisibleLightsOn(position.xy, float3(position.z, 0, 0))
#define LIGHT_INDEX(lights, i) tesseraVisibleLight(lights, i).index
#else
#define LIGHTS TesseraLightList
#define LIGHTS_AT(position) tesseraLightsAt(position)
#define LIGHT_INDEX(lights, i) tesseraLightIndex(lights, i)
#endif

[numthreads(64, 1, 1)] void main(uint index : SV_DispatchThreadID) {
  const float depth = LOAD(depthBuffer, pick.pixel);
  const float4 position = float4(pick.pixel + 0.5, depth, 1);
  const LIGHTS lights = LIGHTS_AT(position);
  const uint count = depth > 0 ? pick.globalLightCount + lights.count : 0;
  uint record = 0;
  [branch] if (index < min(count, pick.globalLightCount)) {
    record = pick.firstGlobalRecord + index;
  }
  else if (index < count) {
    record = LIGHT_INDEX(lights, index - pick.globalLightCount);
  }
  uint slot = record;
  [branch] if (index < count && record >= pick.slotCount) slot = appendedSlots[record - pick.slotCount];
  words[pickedSlotWords + index] = slot;
  if (index == 0) {
    words[pickedDepthWord] = asuint(depth);
    words[pickedCountWord] = count;
  }
}
