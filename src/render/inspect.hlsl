// Copies out what a viewer asks about: the depth and the lights of one pixel, and a sample of all for metering.
#include "inspect_layout.h"
#if SHADOWS
#include "tessera/shadows.hlsli"
#else
#include "tessera/light_grid.hlsli"
#endif

ConstantBuffer<InspectConstants> inspect : register(b0);
#if MULTISAMPLED
Texture2DMS<float4> colourBuffer : register(t0);
Texture2DMS<float> depthBuffer : register(t1);
#define LOAD(buffer, pixel) buffer.Load(int2(pixel), 0)
#else
Texture2D<float4> colourBuffer : register(t0);
Texture2D<float> depthBuffer : register(t1);
#define LOAD(buffer, pixel) buffer.Load(int3(pixel, 0))
#endif
Buffer<uint> appendedSlots : register(t2);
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

void listLight(uint index) {
  const float depth = LOAD(depthBuffer, inspect.pixel);
  const float4 position = float4(inspect.pixel + 0.5, depth, 1);
  const LIGHTS lights = LIGHTS_AT(position);
  const uint count = depth > 0 ? inspect.globalLightCount + lights.count : 0;
  uint record = 0;
  [branch] if (index < min(count, inspect.globalLightCount)) {
    record = inspect.firstGlobalRecord + index;
  }
  else if (index < count) {
    record = LIGHT_INDEX(lights, index - inspect.globalLightCount);
  }
  uint slot = record;
  [branch] if (index < count && record >= inspect.slotCount) slot = appendedSlots[record - inspect.slotCount];
  words[inspectedSlotWords + index] = slot;
  if (index == 0) {
    words[inspectedDepthWord] = asuint(depth);
    words[inspectedCountWord] = count;
  }
}

[numthreads(8, 8, 1)] void main(uint2 thread : SV_DispatchThreadID) {
  const uint index = thread.y * inspectSide + thread.x;
  [branch] if (index < inspectListed) listLight(index);

  const uint2 pixel = (2 * thread + 1) * inspect.size / (2 * inspectSide);
  const float4 colour = LOAD(colourBuffer, pixel);
  // The sky does not count, nor do unlit surfaces, which exposure cannot change: their alpha is above 1.
  const bool counts = LOAD(depthBuffer, pixel) > 0 && colour.a < 1.01;
  words[inspectedLuminanceWords + index] = counts ? asuint(dot(colour.rgb, float3(0.2126, 0.7152, 0.0722))) : 0;
}
