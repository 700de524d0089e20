// A thread for each cell: sorts its transparent fragments into patches, each of which has one light list, and no
// sample twice. How they are sorted changes no result.
#include "kernel.hlsli"
// These need the constants.
#include "patches.hlsli"
#include "tessera/light_grid.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint> receivers : register(t0);
Buffer<uint4> fragments : register(t1);
RWBuffer<uint> fragmentSamples : register(u0);  // gets the patch, counted from 1, above the samples
RWBuffer<float4> transparentNearnesses : register(u1);
RWBuffer<uint> patches : register(u2);
RWBuffer<uint> counters : register(u3);

// How many pixels' widths a fragment may lie off the plane of its patch.
static const float patchThicknessPixels = 16;

static uint cursors[16];

uint2 listAt(uint2 pixel, float nearness) {
  const TesseraLightList lights =
      tesseraTransparentLightsAt(float4(pixel + tesseraShadows.viewportOrigin, nearness * tesseraShadows.depthSign, 1));
  return uint2(lights.offset, lights.count);
}

float4 overwritten(float4 kept, float4 fresh, uint bits) {
  return float4((bits & 1) != 0 ? fresh.x : kept.x, (bits & 2) != 0 ? fresh.y : kept.y,
                (bits & 4) != 0 ? fresh.z : kept.z, (bits & 8) != 0 ? fresh.w : kept.w);
}

// Takes each pixel's next fragments, as far as they belong with the one at `leader`.
void fillPatch(uint2 corner, uint leader, float3 plane) {
  const uint2 list = listAt(corner, plane.x);
  const uint patch = allocate(counters, counterTransparentPatches, 1, trace.transparentPatches);
  if (patch == noRoom) counters[counterRanOut] = 1;
  const float inverseW = tesseraShadows.worldFromNearness.w * plane.x + tesseraShadows.worldFromOne.w;
  const float thickness =
      patchThicknessPixels * 256 * tesseraShadows.snapMetres * inverseW / tesseraShadows.metresPerNearness;
  [loop] for (uint place = 0; place < 16; ++place) {
    const float2 away = float2(tesseraPixelInCell(place)) - float2(tesseraPixelInCell(leader));
    float4 first = noSample;
    float4 last = noSample;
    uint taken = 0;
    uint cursor = cursors[place];
    [loop] while (cursor != 0) {
      const uint4 fragment = fragments[cursor];
      const uint samples = fragmentSamples[cursor];
      const float3 own = asfloat(fragment.xyz);
      const bool belongs = (samples & taken) == 0 && abs(plane.x + dot(plane.yz, away) - own.x) <= thickness &&
                           all(listAt(corner, own.x) == list);
      if (!belongs && (place != leader || taken != 0)) break;
      first = overwritten(first, tesseraNearnessesOn(own, tesseraShadows.firstSamplesX, tesseraShadows.firstSamplesY),
                          samples);
      last = overwritten(last, tesseraNearnessesOn(own, tesseraShadows.lastSamplesX, tesseraShadows.lastSamplesY),
                         samples >> 4);
      taken |= samples;
      if (patch != noRoom) fragmentSamples[cursor] = samples | (patch + 1) << 8;
      cursor = fragment.w;
    }
    cursors[place] = cursor;
    [branch] if (patch != noRoom) {
      const uint row = (16 * patch + place) * rowsPerPixel();
      transparentNearnesses[row] = first;
      if (rowsPerPixel() > 1) transparentNearnesses[row + 1] = last;
    }
  }
  [branch] if (patch != noRoom) {
    const uint record = 4 * (opaquePatchCount() + patch);
    patches[record] = list.x;
    patches[record + 1] = list.y;
    patches[record + 2] = corner.x | corner.y << 16;
  }
}

[numthreads(8, 8, 1)] void main(uint2 cell : SV_DispatchThreadID, uint2 group : SV_GroupID,
                                uint thread : SV_GroupIndex) {
  uint place;
  [loop] for (place = thread; all(group == 0) && place < tesseraFragmentCounters; place += 64) {
    InterlockedMax(counters[counterFullestFragments], receivers[place]);
    if (receivers[place] != 0 && !tesseraHasRoomFor(receivers[place])) counters[counterRanOut] = 1;
  }
  if (any(cell >= tesseraShadows.cellCount)) return;
  if (receivers[tesseraFragmentCounters + 2 * tesseraCellIndex(4 * cell)] == 0) return;
  [loop] for (place = 0; place < 16; ++place) cursors[place] = receivers[tesseraNewestFragmentWord(4 * cell) + place];
  // The pixels of a cell get their fragments in the order of the draws, so the newest are mostly of one surface.
  uint leader = 0;
  [loop] while (leader < 16) {
    float3 plane = 0;
    leader = 16;
    [loop] for (place = 0; place < 16; ++place) {
      [branch] if (cursors[place] != 0) {
        const float3 next = asfloat(fragments[cursors[place]].xyz);
        if (leader == 16 || next.x > plane.x) {
          plane = next;
          leader = place;
        }
      }
    }
    [branch] if (leader < 16) fillPatch(4 * cell, leader, plane);
  }
}
