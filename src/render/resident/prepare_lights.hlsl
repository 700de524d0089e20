// Moves the lights into eye space and exposes them: LightBounds for the culler, ShadowLights for the tracer, and
// TesseraLights for shading. The records of directional and global lights follow those of the slots, where they
// leave a dark light behind.
#include "light_layout.h"

ConstantBuffer<PrepareLightsConstants> frame : register(b0);
Buffer<float4> stored : register(t0);
Buffer<float4> positions : register(t1);
Buffer<uint> appendedSlots : register(t2);
RWBuffer<float4> bounds : register(u0);
RWBuffer<float4> shadowLights : register(u1);
RWBuffer<float4> records : register(u2);

[numthreads(256, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
  if (thread >= frame.slotCount + frame.appendedCount) return;
  const bool appended = thread >= frame.slotCount;
  const uint slot = appended ? appendedSlots[thread - frame.slotCount] : thread;
  const StoredLight light = {stored[3 * slot], stored[3 * slot + 1], stored[3 * slot + 2]};
  const LightPosition place = {positions[2 * slot], positions[2 * slot + 1]};

  const bool ranged = light.range > 0;
  const bool shines = appended || ranged || (light.range == noRange && (frame.shadows != 0 || light.cosOuter >= 0));
  precise float3 fromEye = (place.high.xyz - frame.eye) + (place.remainder.xyz - frame.eyeRemainder);
  const float3 position = light.range == directionalRange ? -light.direction : fromEye;
  // Bright, but far enough from the end of the floats that no product overflows before a zero meets it.
  const float3 colour = shines ? min(light.colour * frame.exposure, 1e20) : 0;
  const float inverseRangeSquared = ranged ? 1 / (light.range * light.range) : 1e-36;
  records[3 * thread] = float4(position, light.cosOuter < 0 ? inverseRangeSquared : -inverseRangeSquared);
  records[3 * thread + 1] = float4(colour, 0);
  records[3 * thread + 2] = -light.coneScale * float4(light.direction, light.cosOuter);
  if (appended && frame.shadows == 0) return;
  const float range = ranged ? light.range : shines ? asfloat(0x7F800000u) : 0;
  bounds[2 * thread] = float4(position, range);
  bounds[2 * thread + 1] = float4(light.direction, light.cosOuter);
  if (frame.shadows != 0) shadowLights[thread] = float4(position, light.castsShadows == 0 ? 0 : appended ? -1 : range);
}
