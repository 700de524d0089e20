// Asks what each pixel sees of each light, in registers of its own choice.
#define TESSERA_SHADOW_SPACE space1
#define TESSERA_LIGHT_GRID_CONSTANTS register(b0, space2)
#define TESSERA_LIGHT_GRID_RECORDS register(t0, space2)
#define TESSERA_LIGHT_GRID_INDICES register(t1, space2)
#include "tessera/shadows.hlsli"

cbuffer Constants : register(b0) {
  uint lightCount;
};
RWBuffer<float4> answers : register(u0);  // w is 1 for a light in the list

[numthreads(8, 8, 1)] void main(uint2 pixel : SV_DispatchThreadID) {
  if (any(pixel >= tesseraShadows.viewportSize)) return;
  const float nearness = tesseraNearnessAt(pixel, 0);
  const TesseraVisibleLights lights =
      tesseraVisibleLightsOn(pixel + tesseraShadows.viewportOrigin, float3(nearness, 0, 0));
  // A helper lane on the sky must get a depth that derivatives can work with.
  if (!(abs(lights.depth) <= 1)) answers[(pixel.y * tesseraShadows.viewportSize.x + pixel.x) * lightCount] = -1;
  [loop] for (uint i = 0; i < lights.count && nearness > tesseraShadows.farNearness; ++i) {
    const TesseraVisibleLight light = tesseraVisibleLight(lights, i);
    answers[(pixel.y * tesseraShadows.viewportSize.x + pixel.x) * lightCount + light.index] =
        float4(tesseraVisibility(lights, light), 1);
  }
}
