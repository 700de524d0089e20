// Tells ShadowTracer of transparent surfaces, which are in no depth buffer. Draw them with no render target, against
// the opaque depth and without writing it, and with this pixel shader:
//
//   [earlydepthstencil] void main(float4 position : SV_Position, centroid float3 clip : CLIP) {
//     tesseraAddReceiver(position, clip);
//   }
//
// The vertex shader sets `clip` to the x, y and w of its SV_Position.
//
// Bind ShadowReceivers::constants at b0, and ShadowReceivers::table as t0 followed by u0 to u2, all in space2.
// To choose another space, define TESSERA_SHADOW_SPACE before the include.
#ifndef TESSERA_SHADOW_RECEIVERS_HLSLI
#define TESSERA_SHADOW_RECEIVERS_HLSLI

#include "tessera/rays/samples.hlsli"

RWBuffer<uint> tesseraNewReceivers : register(u0, TESSERA_SHADOW_SPACE);
RWBuffer<uint4> tesseraNewFragments : register(u1, TESSERA_SHADOW_SPACE);  // the plane, and the pixel's next
RWBuffer<uint> tesseraNewFragmentSamples : register(u2, TESSERA_SHADOW_SPACE);

void tesseraAddReceiver(float4 position, float3 centroidClip) {
  const float3 plane = tesseraPlaneOf(position);
  const uint2 pixel = uint2(position.xy) - tesseraShadows.viewportOrigin;
  const uint samples = tesseraSamplesInFront(pixel, plane, tesseraCoverageOf(position, centroidClip));
  [branch] if (tesseraShadows.fragmentCapacity != 0 && samples != 0) {
    // The cell's range holds whether or not there is room for the fragment. Its ends are sizes, so that their bits
    // compare as they do, and the lower is inverted, so that 0 is an empty range.
    uint2 ends = 0;
    [loop] for (uint left = samples; left != 0; left &= left - 1) {
      const uint size = asuint(tesseraNearnessOn(plane, firstbitlow(left))) & 0x7FFFFFFFu;
      ends = max(ends, uint2(~size, size));
    }
    const uint range = tesseraFragmentCounters + 2 * tesseraCellIndex(pixel);
    InterlockedMax(tesseraNewReceivers[range], ends.x);
    InterlockedMax(tesseraNewReceivers[range + 1], ends.y);

    const uint counter = tesseraFragmentCounterOf(pixel);
    uint count;
    InterlockedAdd(tesseraNewReceivers[counter], 1, count);
    [branch] if (tesseraHasRoomFor(count + 1)) {
      const uint fragment = (count + 1) * tesseraFragmentCounters + counter;
      uint next;
      InterlockedExchange(tesseraNewReceivers[tesseraNewestFragmentWord(pixel)], fragment, next);
      tesseraNewFragments[fragment] = uint4(asuint(plane), next);
      tesseraNewFragmentSamples[fragment] = samples;
    }
  }
}

#endif
