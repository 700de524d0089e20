// How much light passes through a point of a caster. Not for hosts.
#ifndef TESSERA_RAYS_SURFACES_HLSLI
#define TESSERA_RAYS_SURFACES_HLSLI

#include "tessera/rays/walk.hlsli"

Buffer<uint4> tesseraSurfaces : register(t3, TESSERA_SHADOW_SPACE);
Buffer<uint4> tesseraTexels : register(t4, TESSERA_SHADOW_SPACE);

// `surface` is a placing's.
uint4 tesseraSurfaceRow(uint surface, uint row) {
  return tesseraSurfaces[tesseraSurfaceRows * (surface & ((1u << tesseraDistortionShift) - 1)) + row];
}

uint3 tesseraEvenHalvingsOf(uint surface) {
  return tesseraSurfaceRow(surface, 3).xyz;
}

uint tesseraTintAfter(uint3 halvings) {
  const uint3 roots = uint3(mad(exp2(float3(halvings) * (-0.5 / tesseraHalvingParts)), 1023, 0.5));
  return roots.x | roots.y << 10 | roots.z << 20;
}

static const uint tesseraSurfaceColoured = tesseraSurfaceTakesColours | tesseraSurfaceTakesAlphas;

uint tesseraFlagsOf(TesseraPlacing placing) {
  uint flags = tesseraSurfaceRow(placing.surface, 0).x;
  [branch] if ((flags & tesseraSurfaceColoured) != 0) {
    const bool coloured = (tesseraInstances[placing.instance + 5].w & flags & tesseraSurfaceColoured) != 0;
    flags &= ~(coloured ? tesseraSurfaceSolid | tesseraSurfaceSheer | tesseraSurfaceEven : tesseraSurfaceColoured);
  }
  return flags;
}

uint tesseraWrapped(float texel, float size, uint wrap) {
  const float period = wrap == 2 ? 2 * size : size;
  precise float within = mad(floor((texel + 0.5) / period), -period, texel);
  return uint(clamp(wrap == 1 ? texel : within < size ? within : period - 1 - within, 0, size - 1));
}

float tesseraTextureAt(uint4 rowU, uint4 rowV, uint mode, float2 uv) {
  const float2 size = float2(rowV.w & 0xFFFF, rowV.w >> 16);
  const bool nearest = (mode & tesseraModeNearest) != 0;
  precise float2 place =
      mad(float2(tesseraDot(asfloat(rowU.xyz), float3(uv, 1)), tesseraDot(asfloat(rowV.xyz), float3(uv, 1))), size,
          nearest ? 0 : -0.5);
  const float2 corner = floor(place);
  precise float2 beyond = nearest ? 0 : saturate(place - corner);
  precise float sum = 0;
  [loop] for (uint i = 0; i < (nearest ? 1u : 4u); ++i) {
    const uint x = tesseraWrapped(corner.x + float(i & 1), size.x, mode & 3);
    const uint y = tesseraWrapped(corner.y + float(i >> 1), size.y, (mode >> 2) & 3);
    const uint4 block = tesseraTexels[rowU.w + (y / 4) * (((rowV.w & 0xFFFF) + 3) / 4) + x / 4];
    const float weight = ((i & 1) != 0 ? beyond.x : 1 - beyond.x) * ((i & 2) != 0 ? beyond.y : 1 - beyond.y);
    sum = mad(float((tesseraWord(block, y) >> (8 * (x % 4))) & 255), weight, sum);
  }
  // In steps finer than the texture's own, so that equal texels give exactly their value.
  return round(sum * 64) * (1.00000012 / (255 * 64));
}

// A point of one triangle of a pair.
struct TesseraPoint {
  uint link;
  bool second;
  float3 weights;
};

// The two words of each corner, for an attribute that the mesh has.
void tesseraCornersOf(TesseraPlacing placing, TesseraPoint at, uint attributes, uint wanted, out uint3 first,
                      out uint3 second) {
  const uint run = 1 + countbits(attributes & (wanted - 1));
  const uint row = 3 * ((at.link & tesseraSlotMask) + run * tesseraInstances[placing.instance + 4].w);
  const uint4 two = tesseraSlots[row + (at.second ? 1 : 0)];
  const uint4 lasts = tesseraSlots[row + 2];
  first = uint3(two.xz, at.second ? lasts.z : lasts.x);
  second = uint3(two.yw, at.second ? lasts.w : lasts.y);
}

// Exact where the corners are equal.
float tesseraBetween(float3 corners, TesseraPoint at) {
  precise float value = mad(corners.y - corners.x, at.weights.y, mad(corners.z - corners.x, at.weights.z, corners.x));
  return value;
}

float3 tesseraPassingAt(TesseraPlacing placing, uint flags, TesseraPoint at, float3 normal) {
  const uint4 head = tesseraSurfaceRow(placing.surface, 0);
  const uint attributes = tesseraInstances[placing.instance + 5].w;
  precise float4 colour = asfloat(tesseraSurfaceRow(placing.surface, 1));
  precise float2 glass = asfloat(tesseraSurfaceRow(placing.surface, 2).xy);
  uint3 first, second;
  [branch] if ((flags & tesseraSurfaceColoured) != 0) {
    tesseraCornersOf(placing, at, attributes, tesseraHasColours, first, second);
    colour *= float4(tesseraBetween(float3(first & 0xFFFF), at), tesseraBetween(float3(first >> 16), at),
                     tesseraBetween(float3(second & 0xFFFF), at), tesseraBetween(float3(second >> 16), at)) *
              (1.00000012 / 65535);
  }
  [loop] for (uint channels = flags >> tesseraFirstTexturedBit; channels != 0; channels &= channels - 1) {
    const uint channel = firstbitlow(channels);
    const uint mode = (channel < 4 ? head.z : head.w) >> (8 * (channel % 4));
    const uint set = (mode & tesseraModeUv1) != 0 ? tesseraHasUv1 : tesseraHasUv0;
    float2 uv = 0;
    [branch] if ((attributes & set) != 0) {
      tesseraCornersOf(placing, at, attributes, set, first, second);
      uv = float2(tesseraBetween(asfloat(first), at), tesseraBetween(asfloat(second), at));
    }
    const float texel = tesseraTextureAt(tesseraSurfaceRow(placing.surface, 4 + 2 * channel),
                                         tesseraSurfaceRow(placing.surface, 5 + 2 * channel), mode, uv);
    colour *=
        float4(channel == 0 ? texel : 1, channel == 1 ? texel : 1, channel == 2 ? texel : 1, channel == 3 ? texel : 1);
    glass *= float2(channel == 4 ? texel : 1, channel == 5 ? texel : 1);
  }
  const float covered =
      (flags & tesseraSurfaceMasked) != 0 ? (colour.a >= asfloat(head.y) ? 1 : 0) : saturate(colour.a);
  precise float3 transmitted = saturate(colour.rgb * mad(glass.x, -saturate(glass.y), glass.x));
  [branch] if ((flags & tesseraSurfaceAbsorbs) != 0) {
    // A body is as much thicker as its instance is stretched across the face.
    const float3x3 axes = transpose(placing.axes);
    const float3 across = float3(tesseraDot(axes[0], normal), tesseraDot(axes[1], normal), tesseraDot(axes[2], normal));
    transmitted *= exp2(-asfloat(tesseraSurfaceRow(placing.surface, 3).xyz) * sqrt(tesseraDot(across, across)));
  }
  // A ray crosses a body's surface twice.
  if ((flags & tesseraSurfaceOfBody) != 0) transmitted = sqrt(transmitted);
  precise float3 passing = mad(transmitted, covered, 1 - covered);
  return passing;
}

#endif
