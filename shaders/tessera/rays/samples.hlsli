// The depth buffer's samples, and the points from which their rays start. Not for hosts.
//
// Compute and pixel shaders must agree on each ray to the last bit, so whatever decides about one is `precise`,
// and has no product that a compiler could choose to fuse with a sum.
#ifndef TESSERA_RAYS_SAMPLES_HLSLI
#define TESSERA_RAYS_SAMPLES_HLSLI

#include "tessera/rays/caster_layout.h"
#include "tessera/rays/shadow_layout.h"

#ifndef TESSERA_SHADOW_SPACE
#define TESSERA_SHADOW_SPACE space2
#endif

ConstantBuffer<TesseraShadowLayout> tesseraShadows : register(b0, TESSERA_SHADOW_SPACE);
Texture2DArray<float4> tesseraNearnesses : register(t0, TESSERA_SHADOW_SPACE);  // four samples in each layer

float tesseraDot(float3 a, float3 b) {
  precise float sum = mad(a.x, b.x, mad(a.y, b.y, a.z * b.z));
  return sum;
}

float3 tesseraCross(float3 a, float3 b) {
  precise float3 product = mad(a.yzx, b.zxy, -(a.zxy * b.yzx));
  return product;
}

float tesseraLargest(float3 v) {
  return max(abs(v.x), max(abs(v.y), abs(v.z)));
}

// The power of two that brings a size to between 1 and 2.
float tesseraScaleFor(float size) {
  return asfloat(0x7F000000u - clamp(asuint(size) & 0x7F800000u, 0x00800000u, 0x7E800000u));
}

// To a position, whose w is 1, or along a direction, whose w is 0.
float3 tesseraTowards(float4 place, float3 from) {
  precise float3 way = mad(from, -place.w, place.xyz);
  return way;
}

float tesseraComponent(float4 v, uint index) {
  const float2 two = (index & 2) != 0 ? v.zw : v.xy;
  return (index & 1) != 0 ? two.y : two.x;
}

uint tesseraWord(uint4 v, uint index) {
  const uint2 two = (index & 2) != 0 ? v.zw : v.xy;
  return (index & 1) != 0 ? two.y : two.x;
}

// A bit for each of four samples at which `a` is at least `b`.
uint tesseraAtLeast(float4 a, float4 b) {
  return (a.x >= b.x ? 1u : 0u) | (a.y >= b.y ? 2u : 0u) | (a.z >= b.z ? 4u : 0u) | (a.w >= b.w ? 8u : 0u);
}

float2 tesseraSampleOffset(uint index) {
  return float2(tesseraComponent(index < 4 ? tesseraShadows.firstSamplesX : tesseraShadows.lastSamplesX, index),
                tesseraComponent(index < 4 ? tesseraShadows.firstSamplesY : tesseraShadows.lastSamplesY, index));
}

// Of the opaque surfaces. Pixels are counted from the viewport's corner, here and below.
float tesseraNearnessAt(uint2 pixel, uint index) {
  return tesseraComponent(tesseraNearnesses.Load(int4(pixel, index / 4, 0)), index);
}

// A fragment's plane is its nearness at the pixel's centre, and how that changes to the right and downwards.
// `position` is SV_Position.
float3 tesseraPlaneOf(float4 position) {
  precise float3 plane = float3(position.z, ddx_fine(position.z), ddy_fine(position.z)) * tesseraShadows.depthSign;
  return plane;
}

float4 tesseraNearnessesOn(float3 plane, float4 x, float4 y) {
  precise float4 nearnesses = mad(plane.y, x, mad(plane.z, y, plane.x));
  return nearnesses;
}

float tesseraNearnessOn(float3 plane, uint index) {
  const float2 offset = tesseraSampleOffset(index);
  return tesseraNearnessesOn(plane, offset.x, offset.y).x;
}

// Room for rounding, where a plane's nearness is compared with the depth buffer's.
float tesseraPlaneSlack(float3 plane) {
  precise float slack =
      mad(abs(plane.y) + abs(plane.z), 0.02, mad(abs(plane.x), tesseraTriangleRounding, tesseraShadows.depthStep));
  return slack;
}

// The samples that a fragment is sure to cover, as vkd3d's compiler cannot read SV_Coverage: all if its centroid is
// the pixel's centre, and otherwise the one at its centroid. `centroidClip` has x, y and w.
uint tesseraCoverageOf(float4 position, float3 centroidClip) {
  const float2 centre = position.xy - tesseraShadows.viewportOrigin;
  const float2 offset =
      (centroidClip.xy / centroidClip.z * float2(0.5, -0.5) + 0.5) * tesseraShadows.viewportSize - centre;
  uint coverage = (1u << tesseraShadows.samples) - 1;
  [branch] if (tesseraShadows.samples > 1 && dot(offset, offset) > 0.004) {
    float least = 1e30;
    [loop] for (uint index = 0; index < tesseraShadows.samples; ++index) {
      const float2 away = offset - tesseraSampleOffset(index);
      coverage = dot(away, away) < least ? 1u << index : coverage;
      least = min(least, dot(away, away));
    }
  }
  return coverage;
}

// Of the samples that a transparent fragment covers, those that no opaque surface hides. The others may lie in a wall.
uint tesseraSamplesInFront(uint2 pixel, float3 plane, uint coverage) {
  precise float3 raised = float3(plane.x + tesseraPlaneSlack(plane), plane.yz);
  uint front = tesseraAtLeast(tesseraNearnessesOn(raised, tesseraShadows.firstSamplesX, tesseraShadows.firstSamplesY),
                              tesseraNearnesses.Load(int4(pixel, 0, 0)));
  [branch] if (tesseraShadows.samples > 4) {
    front |= tesseraAtLeast(tesseraNearnessesOn(raised, tesseraShadows.lastSamplesX, tesseraShadows.lastSamplesY),
                            tesseraNearnesses.Load(int4(pixel, 1, 0)))
             << 4;
  }
  return (coverage & front) != 0 ? coverage & front : coverage;
}

uint tesseraCellIndex(uint2 pixel) {
  return (pixel.y / 4) * tesseraShadows.cellCount.x + pixel.x / 4;
}

// A pixel's place among the 16 of its cell. They come in squares of four.
uint tesseraPlaceInCell(uint2 pixel) {
  return (pixel.x & 1) + 2 * (pixel.y & 1) + 2 * (pixel.x & 2) + 4 * (pixel.y & 2);
}

uint2 tesseraPixelInCell(uint place) {
  return ((place >> uint2(0, 1)) & 1) + ((place >> uint2(1, 2)) & 2);
}

// Neighbouring tiles turn the counters round, so that a thin line does not use the same few all along.
uint tesseraFragmentCounterOf(uint2 pixel) {
  return (16 * pixel.y + pixel.x % 16 + 53 * (pixel.x / 16) + 101 * (pixel.y / 16)) % tesseraFragmentCounters;
}

// Whether the fragment that a counter reached this count with found room.
bool tesseraHasRoomFor(uint count) {
  return count < tesseraShadows.fragmentCapacity / tesseraFragmentCounters;
}

uint tesseraNewestFragmentWord(uint2 pixel) {
  return tesseraShadows.firstPixelWord + 16 * tesseraCellIndex(pixel) + tesseraPlaceInCell(pixel);
}

static const float tesseraLiftRadii = 4;

struct TesseraStart {
  float3 position;
  float radius;  // how far beside its surface the position may lie
  float lift;    // how far it was moved off its surface
};

// The way to the camera is free, so a point that is moved along it passes no wall.
TesseraStart tesseraStartAt(float2 place, float nearness) {
  precise float4 scaled = mad(tesseraShadows.worldFromX, place.x,
                              mad(tesseraShadows.worldFromY, place.y,
                                  mad(tesseraShadows.worldFromNearness, nearness, tesseraShadows.worldFromOne)));
  precise float clipW = 1 / max(scaled.w, 1e-30);
  precise float3 position = scaled.xyz * clipW;
  precise float radius = mad(tesseraShadows.snapMetres, clipW, tesseraTriangleRounding * tesseraLargest(position));
  precise float depthError = mad(abs(nearness), tesseraTriangleRounding / 2, 2 * tesseraShadows.depthStep) * clipW;
  precise float lift = mad(depthError, tesseraShadows.metresPerNearness * clipW, tesseraLiftRadii * radius);

  const float3 toCamera = tesseraTowards(tesseraShadows.camera, position);
  const float scale = tesseraScaleFor(tesseraLargest(toCamera));
  precise float share = lift * scale * rsqrt(tesseraDot(toCamera * scale, toCamera * scale));
  precise float3 lifted = mad(toCamera, tesseraShadows.camera.w != 0 ? min(share, 0.5) : share, position);
  const TesseraStart start = {lifted, radius, lift};
  return start;
}

TesseraStart tesseraStartOf(uint2 pixel, uint index, float nearness) {
  return tesseraStartAt((float2(pixel) + 0.5) + tesseraSampleOffset(index), nearness);
}

#endif
