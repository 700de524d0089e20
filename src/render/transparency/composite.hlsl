// Lays each sample's transparent fragments over its opaque colour, in their order at that sample. What glass
// takes from other pixels is left as a weight, for refract.hlsl to fill.
#include "fragment.hlsli"

ConstantBuffer<TesseraLayerConstants> layers : register(b0);
#if MULTISAMPLED
Texture2DMS<float4> colourBuffer : register(t0);
Texture2DMS<float> depthBuffer : register(t1);
#define LOAD(buffer, pixel, index) buffer.Load(int2(pixel), index)
#else
Texture2D<float4> colourBuffer : register(t0);
Texture2D<float> depthBuffer : register(t1);
#define LOAD(buffer, pixel, index) buffer.Load(int3(pixel, 0))
#endif
Buffer<uint> words : register(t2);
Buffer<uint4> fragments : register(t3);
RWTexture2DArray<float4> colours : register(u0);
RWTexture2DArray<float4> weights : register(u1);
RWTexture2D<uint4> backdrop : register(u2);  // see refract.hlsl
RWTexture2D<float4> glass : register(u3);    // the offset, the blur in pixels, and the depth or 0

static const uint sortedAtOnce = 16;
// Each round walks the whole list, so without an end thousands of layers would hang the GPU.
static const uint mostRounds = 4;

// Layers from front to back: those up to the glass that disturbs the view most, and those behind it.
struct Stack {
  float4 frontAdded;
  float4 frontKept;
  float4 added;
  float4 kept;
  float4 glass;   // with the blur squared
  float nearest;  // of what lies behind the glass
  bool even;      // every sample has these very layers, in this order
};

// By how many pixels.
float disturbanceOf(float3 lens) {
  return length(lens.xy) + sqrt(lens.z) * tesseraBlurInHeights * float(layers.size.y);
}

void push(inout Stack stack, TesseraLayer layer, float depth) {
  stack.added += stack.kept * layer.added;
  stack.kept *= float4(layer.kept, dot(layer.kept, float3(0.2126, 0.7152, 0.0722)));
  const float3 lens = float3(layer.offset, layer.blur * layer.blur);
  [branch] if (any(lens != 0)) {
    [branch] if (disturbanceOf(lens) > 1.5 * disturbanceOf(stack.glass.xyz)) {
      stack.glass.w = depth;
      stack.frontAdded += stack.frontKept * stack.added;
      stack.frontKept *= stack.kept;
      stack.added = 0;
      stack.kept = 1;
      stack.nearest = 0;
    }
    stack.glass.xyz += lens;
  }
  else {
    stack.nearest = max(stack.nearest, depth);
  }
}

// As one layer of their mean colour.
TesseraLayer meanOf(TesseraLayerSum deep, float peak) {
  const float4 sum = float4(deep.added) / tesseraSumUnit;
  TesseraLayer layer = (TesseraLayer)0;
  layer.kept = exp2(-float3(deep.halvings) / tesseraHalvingUnit);
  const float alpha = 1 - dot(layer.kept, float3(0.2126, 0.7152, 0.0722));
  layer.added = float4(sum.rgb * peak * (sum.a > alpha ? alpha / sum.a : 1), max(alpha, 0));
  return layer;
}

uint contentOf(uint fragment) {
  const uint4 first = fragments[2 * fragment];
  const uint4 second = fragments[2 * fragment + 1];
  const uint mixed = first.w * 0x9E3779B1u + second.x * 0x85EBCA6Bu + second.y * 0xC2B2AE35u + second.z * 0x27D4EB2Fu;
  return (mixed ^ mixed >> 15) * 0x2C1B3C6Du + second.w;
}

// A key is a depth and a fragment. Their numbers follow the order in which they ran, so those decide only between
// two that are alike.
bool isInFront(uint2 a, uint2 b) {
  bool front = a.x > b.x;
  [branch] if (a.x == b.x) {
    const uint2 contents = uint2(contentOf(a.y), contentOf(b.y));
    front = contents.x != contents.y ? contents.x > contents.y : a.y > b.y;
  }
  return front;
}

// How far the depth strays within the pixel.
float reachOf(uint4 first) {
  return dot(abs(tesseraSlopesIn(first)), 0.5);
}

// Vertices snap to 1/256 of a pixel, so two triangles of one plane can be this far apart.
float slackOf(uint4 first) {
  return 0.04 * reachOf(first) + 2e-6 * abs(asfloat(first.x));
}

uint2 keyAt(uint index, uint4 first, uint fragment) {
  const float depth = asfloat(first.x) + dot(tesseraSlopesIn(first), layers.sampleOffsets[index].xy);
  return uint2(asuint(max(depth, 1e-30)), fragment);
}

// The depth test has passed a fragment for one sample at least.
bool showsAt(uint index, uint4 first, uint2 key, float opaque) {
  return !MULTISAMPLED || ((first.z >> (24 + index) & 1) != 0 && asfloat(key.x) + slackOf(first) >= opaque);
}

// All that lies behind `latest`. The first walk finds the peak.
TesseraLayer layerBehind(uint2 latest, uint head, uint index, float opaque) {
  TesseraLayerSum sum = (TesseraLayerSum)0;
  float peak = 0;
  [loop] for (uint walk = 0; walk < 2; ++walk) {
    sum = (TesseraLayerSum)0;
    [loop] for (uint fragment = head; fragment != 0;) {
      const uint4 first = fragments[2 * fragment];
      const uint2 key = keyAt(index, first, fragment);
      [branch] if (showsAt(index, first, key, opaque) && isInFront(latest, key)) {
        const TesseraLayer layer = tesseraLayerIn(first, fragments[2 * fragment + 1]);
        peak = max(max(peak, layer.added.r), max(layer.added.g, layer.added.b));
        const TesseraLayerSum term = tesseraTermOf(layer, 1, peak);
        sum.added += term.added;
        sum.halvings += term.halvings;
      }
      fragment = first.z & 0xFFFFFF;
    }
  }
  return meanOf(sum, peak);
}

// `opaque` is the sample's depth, and the nearest of the pixel's.
Stack stackOf(uint head, uint index, float2 opaque) {
  Stack stack = (Stack)0;
  stack.frontKept = stack.kept = 1;
  stack.even = true;
  // The latest is held back, in case the next lies in its plane and belongs in front.
  TesseraLayer held = (TesseraLayer)0;
  held.kept = 1;
  uint2 latest = uint2(0xFFFFFFFFu, 0);
  float2 heldDepths = 0;  // at the sample, and the farthest in the pixel
  uint2 keys[sortedAtOnce];
  bool more = head != 0;
  [loop] for (uint turn = 0; more && turn < mostRounds; ++turn) {
    uint count = 0;
    uint found = 0;
    [loop] for (uint fragment = head; fragment != 0;) {
      const uint4 first = fragments[2 * fragment];
      const uint2 key = keyAt(index, first, fragment);
      stack.even =
          stack.even && first.z >> 24 == (1u << layers.samples) - 1 && asfloat(first.x) - reachOf(first) >= opaque.y;
      [branch] if (showsAt(index, first, key, opaque.x) && isInFront(latest, key)) {
        uint at = count;
        [loop] for (; at > 0; --at) {
          const uint2 other = keys[at - 1];
          if (!isInFront(key, other)) break;
          [branch] if (at < sortedAtOnce) keys[at] = other;
        }
        [branch] if (at < sortedAtOnce) keys[at] = key;
        count = min(++found, sortedAtOnce);
      }
      fragment = first.z & 0xFFFFFF;
    }
    [loop] for (uint i = 0; i < count; ++i) {
      const bool isFirst = latest.y == 0;
      latest = keys[i];
      const uint4 first = fragments[2 * latest.y];
      const TesseraLayer layer = tesseraLayerIn(first, fragments[2 * latest.y + 1]);
      const float depth = asfloat(latest.x);
      const float margin = reachOf(first) + slackOf(first);
      stack.even = stack.even && (isFirst || asfloat(first.x) + margin < heldDepths.y);
      [branch] if (!isFirst && heldDepths.x - depth <= slackOf(first) && layer.material > held.material) {
        push(stack, layer, depth);
      }
      else {
        push(stack, held, heldDepths.x);
        held = layer;
        heldDepths = float2(depth, asfloat(first.x) - margin);
      }
    }
    const bool opaqueByNow = all(stack.frontKept * stack.kept < 1e-7);
    stack.even = stack.even && !(opaqueByNow && found > count);
    more = found > count && !opaqueByNow;
  }
  push(stack, held, heldDepths.x);
  [branch] if (more) {
    push(stack, layerBehind(latest, head, index, opaque.x), 0);
    stack.even = false;
  }
  return stack;
}

// The fragments behind those that a band stored.
TesseraLayer deepLayerAt(uint first) {
  TesseraLayerSum sum;
  uint i;
  [unroll] for (i = 0; i < 4; ++i) sum.added[i] = words[first + tesseraSumWords + i];
  [unroll] for (i = 0; i < 3; ++i) sum.halvings[i] = words[first + tesseraHalvingWords + i];
  return meanOf(sum, asfloat(words[first + tesseraPeakWord]));
}

[numthreads(8, 8, 1)] void main(uint2 thread : SV_DispatchThreadID) {
  const bool inBand = layers.mode != tesseraStoreAll;
  const uint2 pixel = inBand ? layers.corner + thread : thread;
  const uint2 place = pixel - layers.corner;
  if (any(thread >= (inBand ? layers.extent : layers.size))) return;
  const uint listed = place.y * layers.extent.x + place.x;
  uint head = 0;
  [branch] if (all(place < layers.extent) && words[tesseraRanOutWord] == 0) head = words[tesseraFirstHeadWord + listed];

  uint index;
  float nearestOpaque = 0;
  [branch] if (head != 0 || layers.refracts != 0) {
    [loop] for (index = 0; index < layers.samples; ++index) nearestOpaque =
        max(nearestOpaque, LOAD(depthBuffer, pixel, index));
  }
  Stack stack = (Stack)0;
  float4 meanBehind = 0;
  float4 nearestGlass = 0;
  float nearestBehind = 0;
  [loop] for (index = 0; index < layers.samples; ++index) {
    const float opaque = LOAD(depthBuffer, pixel, index);
    [branch] if (!stack.even) {
      stack = stackOf(head, index, float2(opaque, nearestOpaque));
      [branch] if (inBand) {
        push(stack, deepLayerAt(tesseraFirstHeadWord + layers.extent.x * layers.extent.y + listed * tesseraBandWords),
             0);
      }
      stack.glass.z = sqrt(stack.glass.z) * tesseraBlurInHeights * float(layers.size.y);
    }
    const float4 behind = min(stack.added + stack.kept * LOAD(colourBuffer, pixel, index), layers.brightest);
    const float disturbed = layers.refracts != 0 ? saturate(stack.glass.z + length(stack.glass.xy) - 0.5) : 0;
    colours[uint3(pixel, index)] = min(stack.frontAdded + (1 - disturbed) * stack.frontKept * behind, layers.brightest);
    [branch] if (layers.refracts != 0) weights[uint3(pixel, index)] = disturbed * stack.frontKept;
    meanBehind += behind / float(layers.samples);
    nearestGlass = stack.glass.w > nearestGlass.w ? stack.glass : nearestGlass;
    nearestBehind = max(nearestBehind, max(stack.nearest, opaque));
  }
  [branch] if (layers.refracts != 0) {
    backdrop[pixel] = uint4(tesseraPackColour(meanBehind.rgb), asuint(saturate(meanBehind.a)), asuint(nearestBehind));
    glass[pixel] = nearestGlass;
  }
}
