// A transparent surface's part in one pixel, and its 32 bytes. Custom materials see these names.
#include "layers_layout.h"

// A sample becomes added + kept * what lies behind, where glass takes that from `offset` pixels away and blurs it.
struct TesseraLayer {
  float4 added;
  float3 kept;
  float2 offset;
  float blur;     // from 0 to 1
  uint material;  // of two layers in one plane, the higher is in front
};

// What the widest blur spans.
static const float tesseraBlurInHeights = 0.1;

// Three floats that are not negative, with 13 bits of mantissa each.
uint2 tesseraPackColour(float3 colour) {
  const uint3 bits = ((asuint(colour) & 0x7FFFFFFFu) + 0x200) >> 10;
  return uint2(bits.x | bits.z << 21, bits.y | (bits.z >> 11) << 21);
}

float3 tesseraUnpackColour(uint2 words) {
  return asfloat(uint3(words & 0x1FFFFF, words.x >> 21 | (words.y >> 21) << 11) << 10);
}

// The first row is the depth, its slopes, the samples with the pixel's next fragment, and the offset.
uint4 tesseraFirstRowOf(float3 plane, uint samples, uint next, float2 offset) {
  const uint2 slopes = (asuint(plane.yz) + 0x8000) >> 16;
  const uint2 eighths = uint2(clamp(offset * 8, -32767, 32767) + 32768.5);
  return uint4(asuint(plane.x), slopes.x | slopes.y << 16, samples << 24 | next, eighths.x | eighths.y << 16);
}

float2 tesseraSlopesIn(uint4 first) {
  return asfloat(uint2(first.y << 16, first.y & 0xFFFF0000u));
}

uint4 tesseraSecondRowOf(TesseraLayer layer) {
  const uint3 kept = uint3(saturate(layer.kept) * 2047 + 0.5);
  return uint4(tesseraPackColour(layer.added.rgb), kept.x | kept.y << 11 | (kept.z >> 1) << 22,
               uint(saturate(layer.added.a) * 2047 + 0.5) | uint(sqrt(saturate(layer.blur)) * 255 + 0.5) << 11 |
                   (kept.z & 1) << 19 | layer.material << 20);
}

TesseraLayer tesseraLayerIn(uint4 first, uint4 second) {
  const float root = float(second.w >> 11 & 255) / 255;
  TesseraLayer layer;
  layer.added = float4(tesseraUnpackColour(second.xy), float(second.w & 2047) / 2047);
  layer.kept = float3(second.z & 2047, second.z >> 11 & 2047, (second.z >> 22) << 1 | (second.w >> 19 & 1)) / 2047;
  layer.offset = (float2(first.w & 0xFFFF, first.w >> 16) - 32768) / 8;
  layer.blur = root * root;
  layer.material = second.w >> 20;
  return layer;
}

// Layers too deep to sort are summed in integers, which add up alike in any order.
struct TesseraLayerSum {
  uint4 added;     // as shares of `peak`, the brightest channel of any of them
  uint3 halvings;  // of what is kept
};

TesseraLayerSum tesseraTermOf(TesseraLayer layer, float share, float peak) {
  TesseraLayerSum term;
  term.added = uint4(float4(layer.added.rgb / max(peak, 1e-30), layer.added.a) * share * tesseraSumUnit + 0.5);
  term.halvings = uint3(-log2(clamp(lerp(1, layer.kept, share), 1e-6, 1)) * tesseraHalvingUnit + 0.5);
  return term;
}
