// Walks the lights that ShadowTracer found a pixel to see. For pixel shaders of shader model 5.1 or later.
//
//   const TesseraVisibleLights lights = tesseraVisibleLightsAt(input.position);
//   [loop] for (uint i = 0; i < lights.count; ++i) {
//     const TesseraVisibleLight light = tesseraVisibleLight(lights, i);
//     colour += myShade(surface, myLights[light.index]) * tesseraVisibility(lights, light);
//   }
//
// Bind the LightGrid as light_grid.hlsli says, ShadowGrid::constants at b0 and ShadowGrid::table from t0, both in
// space2. To choose another space, define TESSERA_SHADOW_SPACE before the include.
//
// If a pool runs out, tesseraVisibility traces the missing rays. That code takes so many registers that it slows
// a shader down even where it never runs. Define TESSERA_SHADOWS_ARE_TRACED for a variant without it, and let
// ShadowGrid::raysLeft choose between the two.
#ifndef TESSERA_SHADOWS_HLSLI
#define TESSERA_SHADOWS_HLSLI

#include "tessera/light_grid.hlsli"
#include "tessera/rays/ray.hlsli"

Buffer<uint4> tesseraPatches : register(t6, TESSERA_SHADOW_SPACE);
Buffer<uint> tesseraPatchLists : register(t7, TESSERA_SHADOW_SPACE);
Buffer<uint4> tesseraPatchShadows : register(t8, TESSERA_SHADOW_SPACE);
Buffer<uint> tesseraReceivers : register(t9, TESSERA_SHADOW_SPACE);
Buffer<uint4> tesseraFragments : register(t10, TESSERA_SHADOW_SPACE);
Buffer<uint> tesseraFragmentSamples : register(t11, TESSERA_SHADOW_SPACE);

struct TesseraVisibleLights {
  uint count;
  float depth;  // where to light the pixel, as in TesseraLightList

  uint offset;
  bool untraced;
  bool transparent;
  uint2 pixel;
  float3 plane;
  uint samples;     // a bit for each of the pixel's that is the fragment's
  uint firstBit;    // the pixel's, in its patch
  uint2 bits;       // the fragment's, in its row of a shadow
  uint rowOffset;   // from an entry to that row
  float perSquare;  // what a sample adds, for each unit of a tint's square
};

struct TesseraVisibleLight {
  uint index;  // the host's own

  uint tint;  // as a shadow has these
  uint2 bits;
};

TesseraVisibleLights tesseraNoLightsOn(float2 pixel, float3 plane) {
  TesseraVisibleLights lights = (TesseraVisibleLights)0;
  lights.pixel = uint2(pixel) - tesseraShadows.viewportOrigin;
  lights.plane = plane;
  return lights;
}

void tesseraTakeSamples(inout TesseraVisibleLights lights, uint samples) {
  lights.samples = samples;
  lights.firstBit = tesseraPlaceInCell(lights.pixel) << tesseraShadows.sampleShift;
  const uint bits = samples << (lights.firstBit % 32);
  lights.bits = (lights.firstBit & 32) != 0 ? uint2(0, bits) : uint2(bits, 0);
  lights.rowOffset = lights.firstBit / 64 - tesseraEntryIsShadow;
  // A little more, so that a share comes to exactly 1 where nothing is missing.
  lights.perSquare = 1.000001 / (1023 * 1023) / float(max(countbits(samples), 1));
}

void tesseraTakeList(inout TesseraVisibleLights lights, uint2 record) {
  lights.offset = record.x;
  lights.count = record.y & tesseraPatchLengthMask;
#ifndef TESSERA_SHADOWS_ARE_TRACED
  lights.untraced = (record.y & tesseraPatchUntraced) != 0;
#endif
}

// A fragment's coverage may include samples that a nearer surface hides. Its own lie on its plane.
// `farther` gets those of them that are not in the cell's nearer cluster.
uint tesseraOwnSamples(uint2 pixel, float3 plane, float lowestOfNearer, out uint farther) {
  const float4 first = tesseraNearnesses.Load(int4(pixel, 0, 0));
  uint own = 1;
  // A helper lane may lie on the sky, which belongs to neither cluster.
  farther = first.x < lowestOfNearer && first.x > tesseraShadows.farNearness ? 1 : 0;
  [branch] if (tesseraShadows.samples > 1) {
    const float4 firstGaps =
        abs(first - tesseraNearnessesOn(plane, tesseraShadows.firstSamplesX, tesseraShadows.firstSamplesY));
    float4 last = first;
    float4 lastGaps = firstGaps;
    [branch] if (tesseraShadows.samples > 4) {
      last = tesseraNearnesses.Load(int4(pixel, 1, 0));
      lastGaps = abs(last - tesseraNearnessesOn(plane, tesseraShadows.lastSamplesX, tesseraShadows.lastSamplesY));
    }
    const float4 gaps = min(firstGaps, lastGaps);
    const float most = min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)) + tesseraPlaneSlack(plane);
    own = tesseraAtLeast(most, firstGaps);
    [branch] if (tesseraShadows.samples > 4) own |= tesseraAtLeast(most, lastGaps) << 4;
    own &= (1u << tesseraShadows.samples) - 1;
    const float4 lowest = min(first, last);
    farther = 0;
    [branch] if (min(min(lowest.x, lowest.y), min(lowest.z, lowest.w)) < lowestOfNearer) {
      const uint near = tesseraAtLeast(first, lowestOfNearer) | tesseraAtLeast(last, lowestOfNearer) << 4;
      const uint sky =
          tesseraAtLeast(tesseraShadows.farNearness, first) | tesseraAtLeast(tesseraShadows.farNearness, last) << 4;
      own = ((own & ~sky) != 0 ? own : (1u << tesseraShadows.samples) - 1) & ~sky;
      farther = own & ~near;
    }
  }
  return own;
}

TesseraVisibleLights tesseraVisibleLightsOn(float2 pixel, float3 plane) {
  TesseraVisibleLights lights = tesseraNoLightsOn(pixel, plane);
  const uint first = 2 * tesseraCellIndex(lights.pixel);
  uint4 record = tesseraPatches[first];
  [branch] if ((record.y & tesseraPatchUneven) != 0) {
    uint farther;
    uint own = tesseraOwnSamples(lights.pixel, plane, asfloat(record.z), farther);
    [branch] if (farther != 0) {
      // With samples in both, it takes the cluster that tesseraLightsAt does.
      const uint4 other = tesseraPatches[first + 1];
      const bool takesOther = farther == own || plane.x - asfloat(other.w) < asfloat(record.z) - plane.x;
      record = takesOther ? other : record;
      own = takesOther ? farther : own & ~farther;
    }
    tesseraTakeSamples(lights, own);
  }
  tesseraTakeList(lights, record.xy);
  lights.depth = clamp(plane.x, asfloat(record.z), asfloat(record.w)) * tesseraShadows.depthSign;
  return lights;
}

// For a surface that is in the depth buffer. `position` is SV_Position. It takes derivatives, so call it outside
// any branch.
TesseraVisibleLights tesseraVisibleLightsAt(float4 position) {
  return tesseraVisibleLightsOn(position.xy, tesseraPlaneOf(position));
}

// The announced fragment that is most like this one, as its samples and its patch; 0 if there is none. They differ
// only for a helper lane, or where a driver moves centroids away from the samples that fail the depth test.
uint tesseraAnnouncedLike(uint2 pixel, float3 plane, uint samples, out bool same) {
  uint best = 0;
  float leastGap = 1e30;
  same = false;
  [loop] for (uint next = tesseraReceivers[tesseraNewestFragmentWord(pixel)]; next != 0 && !same;) {
    const uint4 fragment = tesseraFragments[next];
    const float3 gaps = abs(asfloat(fragment.xyz) - plane);
    const float gap = gaps.x + gaps.y + gaps.z;
    [branch] if (gap <= leastGap) {
      const uint placed = tesseraFragmentSamples[next];
      same = gap == 0 && (samples & ~placed) == 0;
      best = same || gap < leastGap || (placed & 255) < (best & 255) ? placed : best;
      leastGap = gap;
    }
    next = fragment.w;
  }
  return best;
}

// The same for a transparent surface, with the arguments of tesseraAddReceiver.
TesseraVisibleLights tesseraVisibleTransparentLightsAt(float4 position, float3 centroidClip) {
  TesseraVisibleLights lights = tesseraNoLightsOn(position.xy, tesseraPlaneOf(position));
  const TesseraLightList listed = tesseraTransparentLightsAt(position);
  uint samples = tesseraSamplesInFront(lights.pixel, lights.plane, tesseraCoverageOf(position, centroidClip));
  uint2 record = uint2(listed.offset, listed.count | tesseraPatchUntraced);
  [branch] if (tesseraShadows.fragmentCapacity != 0) {
    bool same;
    const uint placed = tesseraAnnouncedLike(lights.pixel, lights.plane, samples, same);
    bool announced = true;
#ifndef TESSERA_SHADOWS_ARE_TRACED
    announced = same || tesseraHasRoomFor(tesseraReceivers[tesseraFragmentCounterOf(lights.pixel)]);
#endif
    [branch] if (announced) {
      samples = same ? samples : placed & 255;
      record.y = placed != 0 ? record.y : 0;
      [branch] if (placed >> 8 != 0) {
        record = tesseraPatches[2 * tesseraShadows.cellCount.x * tesseraShadows.cellCount.y + (placed >> 8) - 1].xy;
      }
    }
  }
  tesseraTakeSamples(lights, samples);
  tesseraTakeList(lights, record);
  lights.transparent = true;
  lights.depth = listed.depth;
  return lights;
}

// The list's i-th light.
TesseraVisibleLight tesseraVisibleLight(TesseraVisibleLights lights, uint i) {
  TesseraVisibleLight light = {0, tesseraShadowNone, 0, 0};
  [branch] if (lights.untraced) {
    light.index = tesseraGridIndices[lights.offset + i];
    light.tint = tesseraShadowUntraced;
  }
  else {
    light.index = tesseraPatchLists[lights.offset + i];
    [branch] if (light.index >= tesseraEntryIsShadow) {
      const uint4 shadow = tesseraPatchShadows[light.index + lights.rowOffset];
      light.index = shadow.x;
      light.tint = shadow.y;
      light.bits = shadow.zw;
    }
  }
  return light;
}

// If not, its visibility is 1.
bool tesseraMayBeShadowed(TesseraVisibleLight light) {
  return light.tint < tesseraShadowNone;
}

uint3 tesseraSquaresOf(uint tint) {
  const uint3 roots = (tint >> uint3(0, 10, 20)) & 1023;
  return roots * roots;
}

uint tesseraTintOfSample(TesseraVisibleLights lights, TesseraVisibleLight light, uint index) {
  uint tint = tesseraWhite;
#ifndef TESSERA_SHADOWS_ARE_TRACED
  [branch] if (light.tint == tesseraShadowUntraced) {
    const float4 source = tesseraShadowLights[light.index];
    const float nearness =
        lights.transparent ? tesseraNearnessOn(lights.plane, index) : tesseraNearnessAt(lights.pixel, index);
    [branch] if (source.w != 0) tint =
        tesseraTrace(tesseraStartOf(lights.pixel, index, nearness), tesseraPlaceOf(source), 0);
  }
#endif
  [branch] if (light.tint == tesseraShadowTinted) tint = tesseraPatchLists[light.bits.x + lights.firstBit + index];
  return tint;
}

// The share of a light's red, green and blue that arrives, averaged over the fragment's samples. It may have to trace
// rays, so ask only for a light that reaches the surface.
float3 tesseraVisibility(TesseraVisibleLights lights, TesseraVisibleLight light) {
  float3 share = 1;
  [branch] if (tesseraMayBeShadowed(light)) {
    const uint seeing = countbits((light.bits.x & lights.bits.x) | (light.bits.y & lights.bits.y));
    float3 squares = seeing * (1023 * 1023);
    [branch] if (light.tint != tesseraWhite) {
      uint3 sum = light.tint < tesseraShadowTinted ? seeing * tesseraSquaresOf(light.tint) : 0;
      [loop] for (uint left = light.tint < tesseraShadowTinted ? 0 : lights.samples; left != 0; left &= left - 1) {
        sum += tesseraSquaresOf(tesseraTintOfSample(lights, light, firstbitlow(left)));
      }
      squares = sum;
    }
    share = saturate(squares * lights.perSquare);
  }
  return share;
}

#endif
