// Where something can land on screen, given that the host's vertex shader and the rasterizer round differently from us.
#include "occlusion/layouts.h"
#include "tessera/depth_pyramid.hlsli"
#include "tessera/instance.h"

// Direct3D snaps vertices to a grid of this many pixels.
static const float snapPixels = 1.0 / 256;

struct Footprint {
  float2 low;  // pixels
  float2 high;
  float nearest;  // depth
};

float sum(float3 v) {
  return v.x + v.y + v.z;
}

float4 project(CullCamera camera, float4 v) {
  return float4(dot(camera.rows[0], v), dot(camera.rows[1], v), dot(camera.rows[2], v), dot(camera.rows[3], v));
}

float3 placeOf(CullCamera camera, TesseraInstance instance, float3 position) {
  return tesseraRelativePosition(instance, position, camera.origin, camera.originRemainder);
}

// A point p of the object may be off by dot(result, float4(abs(p), 1)) in the world.
float4 errorWeights(CullCamera camera, TesseraInstance instance) {
  const float3 stretch = abs(instance.rowX.xyz) + abs(instance.rowY.xyz) + abs(instance.rowZ.xyz);
  return relativeError * float4(stretch, sum(abs(placeOf(camera, instance, float3(0, 0, 0)))) + camera.eyeDistance);
}

float pixelError(CullCamera camera, float worldError, float w) {
  return snapPixels + worldError * camera.pixelsPerUnit / w;
}

float depthError(CullCamera camera, float worldError, float w, float depth) {
  const float perUnit = camera.depthPerUnit != 0 ? camera.depthPerUnit : abs(depth - camera.depthConstant) / w;
  return worldError * perUnit + relativeError * (2 * abs(depth) + abs(camera.depthConstant)) + camera.depthStep;
}

// False if it holds no sample, or the pyramid hides all that it holds.
bool mayBeSeen(CullCamera camera, Buffer<float> pyramid, Footprint footprint, uint refinements) {
  const float2 low = max(ceil(footprint.low - 0.5 - camera.sampleReach), 0);
  const float2 high = min(floor(footprint.high - 0.5 + camera.sampleReach), camera.size - 1);
  bool seen = all(low <= high);
  if (seen && camera.hasPyramid != 0) {
    seen = !tesseraIsHidden(pyramid, camera.pyramidShape, uint2(low), uint2(high), footprint.nearest, refinements);
  }
  return seen;
}
