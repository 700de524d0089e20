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
  uint samples;  // a bit for each of the pixel's that is the fragment's
  float3 plane;
};

struct TesseraVisibleLight {
  uint index;  // the host's own

  uint tint;  // as a shadow has these
  uint2 bits;
  uint row;
};

// A fragment's coverage may include samples that a nearer surface hides. Its own lie on its plane.
void tesseraFindSamples(inout TesseraVisibleLights lights, float lowestOfNearer, out bool nearer) {
  const uint present = (1u << tesseraShadows.samples) - 1;
  const float4 first = tesseraNearnesses.Load(int4(lights.pixel, 0, 0));
  float4 firstGaps =
      abs(first - tesseraNearnessesOn(lights.plane, tesseraShadows.firstSamplesX, tesseraShadows.firstSamplesY));
  firstGaps.y = tesseraShadows.samples > 1 ? firstGaps.y : firstGaps.x;
  firstGaps.zw = tesseraShadows.samples > 2 ? firstGaps.zw : firstGaps.xy;
  float4 lastGaps = firstGaps;
  uint sky = tesseraAtLeast(tesseraShadows.farNearness, first);
  uint near = tesseraAtLeast(first, lowestOfNearer);
  [branch] if (tesseraShadows.samples > 4) {
    const float4 last = tesseraNearnesses.Load(int4(lights.pixel, 1, 0));
    lastGaps = abs(last - tesseraNearnessesOn(lights.plane, tesseraShadows.lastSamplesX, tesseraShadows.lastSamplesY));
    sky |= tesseraAtLeast(tesseraShadows.farNearness, last) << 4;
    near |= tesseraAtLeast(last, lowestOfNearer) << 4;
  }
  const float4 gaps = min(firstGaps, lastGaps);
  const float most = min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)) + tesseraPlaneSlack(lights.plane);
  uint own = (tesseraAtLeast(most, firstGaps) | tesseraAtLeast(most, lastGaps) << 4) & present & ~sky;
  own = own != 0 ? own : present & ~sky;
  nearer = (own & near) != 0 || own == 0;
  lights.samples = nearer ? own & near : own;
}

TesseraVisibleLights tesseraNoLightsOn(float2 pixel, float3 plane) {
  TesseraVisibleLights lights = (TesseraVisibleLights)0;
  lights.pixel = uint2(pixel) - tesseraShadows.viewportOrigin;
  lights.plane = plane;
  return lights;
}

void tesseraTakeList(inout TesseraVisibleLights lights, uint2 record) {
  lights.offset = record.x;
  lights.count = record.y & tesseraPatchLengthMask;
  lights.untraced = (record.y & tesseraPatchUntraced) != 0;
}

TesseraVisibleLights tesseraVisibleLightsOn(float2 pixel, float3 plane) {
  TesseraVisibleLights lights = tesseraNoLightsOn(pixel, plane);
  const uint first = 2 * tesseraCellIndex(lights.pixel);
  uint4 record = tesseraPatches[first];
  [branch] if ((record.y & tesseraPatchUneven) != 0) {
    bool nearer;
    tesseraFindSamples(lights, asfloat(record.z), nearer);
    [branch] if (!nearer) record = tesseraPatches[first + 1];
  }
  tesseraTakeList(lights, record.xy);
  lights.depth = clamp(lights.plane.x, asfloat(record.z), asfloat(record.w)) * tesseraShadows.depthSign;
  return lights;
}

// For a surface that is in the depth buffer. `position` is SV_Position. It takes derivatives, so call it outside
// any branch.
TesseraVisibleLights tesseraVisibleLightsAt(float4 position) {
  return tesseraVisibleLightsOn(position.xy, tesseraPlaneOf(position));
}

// The same for a transparent surface. The arguments are tesseraAddReceiver's, and a fragment that was not announced
// there gets the same result, more slowly.
TesseraVisibleLights tesseraVisibleTransparentLightsAt(float4 position, float3 centroidClip) {
  TesseraVisibleLights lights = tesseraNoLightsOn(position.xy, tesseraPlaneOf(position));
  const TesseraLightList listed = tesseraTransparentLightsAt(position);
  lights.transparent = true;
  lights.depth = listed.depth;
  lights.samples = tesseraSamplesInFront(lights.pixel, lights.plane, tesseraCoverageOf(position, centroidClip));
  uint2 record = uint2(listed.offset, listed.count | tesseraPatchUntraced);
  uint next = 0;
  [branch] if (tesseraShadows.fragmentCapacity != 0) next = tesseraReceivers[tesseraNewestFragmentWord(lights.pixel)];
  [loop] while (next != 0) {
    const uint4 fragment = tesseraFragments[next];
    [branch] if (all(fragment.xyz == asuint(lights.plane))) {
      const uint placed = tesseraFragmentSamples[next];
      [branch] if ((lights.samples & ~placed) == 0 && placed >> 8 != 0) {
        record = tesseraPatches[2 * tesseraShadows.cellCount.x * tesseraShadows.cellCount.y + (placed >> 8) - 1].xy;
        break;
      }
    }
    next = fragment.w;
  }
  tesseraTakeList(lights, record);
  return lights;
}

// The list's i-th light.
TesseraVisibleLight tesseraVisibleLight(TesseraVisibleLights lights, uint i) {
  TesseraVisibleLight light = {0, tesseraShadowNone, 0, 0, 0};
  [branch] if (lights.untraced) {
    light.index = tesseraGridIndices[lights.offset + i];
    light.tint = tesseraShadowUntraced;
  }
  else {
    light.index = tesseraPatchLists[lights.offset + i];
    [branch] if (light.index >= tesseraEntryIsShadow) {
      light.row = (light.index - tesseraEntryIsShadow) * tesseraShadows.shadowRows;
      const uint4 shadow = tesseraPatchShadows[light.row];
      light.index = shadow.x;
      light.tint = shadow.y;
      light.bits = shadow.zw;
    }
  }
  return light;
}

uint3 tesseraSquaresOf(uint tint) {
  const uint3 roots = (tint >> uint3(0, 10, 20)) & 1023;
  return roots * roots;
}

// The share of a light's red, green and blue that arrives, averaged over the fragment's samples. If the tracer's
// pools have run out it traces rays, so ask only for a light that reaches the surface.
float3 tesseraVisibility(TesseraVisibleLights lights, TesseraVisibleLight light) {
  float3 share = 1;
  [branch] if (light.tint < tesseraShadowNone) {
    const uint firstBit = tesseraPlaceInCell(lights.pixel) * tesseraShadows.samples;
    uint3 sum = 0;
    [branch] if (light.tint < tesseraShadowTinted) {
      [branch] if (firstBit >= 64) light.bits = tesseraPatchShadows[light.row + 1].xy;
      const uint seeing = ((firstBit & 32) != 0 ? light.bits.y : light.bits.x) >> (firstBit % 32);
      sum = countbits(seeing & lights.samples) * tesseraSquaresOf(light.tint);
    }
    else {
      [loop] for (uint left = lights.samples; left != 0; left &= left - 1) {
        const uint index = firstbitlow(left);
        uint tint = tesseraWhite;
        [branch] if (light.tint < tesseraShadowUntraced) {
          tint = tesseraPatchLists[light.bits.x + firstBit + index];
        }
        else {
          const float4 source = tesseraShadowLights[light.index];
          const float nearness =
              lights.transparent ? tesseraNearnessOn(lights.plane, index) : tesseraNearnessAt(lights.pixel, index);
          [branch] if (source.w != 0) {
            tint = tesseraTrace(tesseraStartOf(lights.pixel, index, nearness), tesseraPlaceOf(source), 0);
          }
        }
        sum += tesseraSquaresOf(tint);
      }
    }
    // Exactly 1 where nothing is missing.
    const uint whole = countbits(lights.samples) * (1023 * 1023);
    share = min(float3(sum) * (1.000001 / float(max(whole, 1))), 1);
  }
  return share;
}

#endif
