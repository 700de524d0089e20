// An object's place in the world, as the GPU holds it: four float4s in a Buffer<float4>.
#ifndef TESSERA_INSTANCE_H
#define TESSERA_INSTANCE_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// world = float3(dot(rowX.xyz, p), dot(rowY.xyz, p), dot(rowZ.xyz, p)) + float3(rowX.w, rowY.w, rowZ.w) + remainder
struct TesseraInstance {
  float4 rowX;
  float4 rowY;
  float4 rowZ;
  float3 remainder;  // what the translation lost as a float; zero will do near the origin
  float user;        // the host's own
};
TESSERA_LAYOUT_SIZE(TesseraInstance, 64)

TESSERA_LAYOUT_END

#ifndef __cplusplus

TesseraInstance tesseraLoadInstance(Buffer<float4> instances, uint index) {
  TesseraInstance instance;
  instance.rowX = instances[4 * index];
  instance.rowY = instances[4 * index + 1];
  instance.rowZ = instances[4 * index + 2];
  const float4 last = instances[4 * index + 3];
  instance.remainder = last.xyz;
  instance.user = last.w;
  return instance;
}

float3 tesseraTransformVector(TesseraInstance instance, float3 v) {
  return float3(dot(instance.rowX.xyz, v), dot(instance.rowY.xyz, v), dot(instance.rowZ.xyz, v));
}

// A point of the object, in world axes but measured from `origin + originRemainder`, usually the camera.
// The large parts cancel exactly before the small ones are added.
float3 tesseraRelativePosition(TesseraInstance instance, float3 position, float3 origin, float3 originRemainder) {
  const float3 translation = float3(instance.rowX.w, instance.rowY.w, instance.rowZ.w);
  precise float3 offset = (translation - origin) + (instance.remainder - originRemainder);
  return tesseraTransformVector(instance, position) + offset;
}

#endif
#endif
