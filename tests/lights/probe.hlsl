// Asks for lists as a host's shader would, in registers of its own choice, and writes each as
// count, depth, whether it rises, and a bit for each light.
#define TESSERA_LIGHT_GRID_CONSTANTS register(b3)
#define TESSERA_LIGHT_GRID_RECORDS register(t0, space7)
#define TESSERA_LIGHT_GRID_INDICES register(t1, space7)
#include "tessera/light_grid.hlsli"

cbuffer Constants : register(b0) {
  uint questionCount;
  uint wordsPerAnswer;
};
Buffer<float4> questions : register(t0);  // w is 1 for a transparent surface
RWBuffer<uint> answers : register(u0);

[numthreads(64, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
  if (thread >= questionCount) return;
  TesseraLightList lights = tesseraLightsAt(questions[thread]);
  if (questions[thread].w != 0) lights = tesseraTransparentLightsAt(questions[thread]);
  const uint first = thread * wordsPerAnswer;
  bool rises = true;
  [loop] for (uint i = 0; i < lights.count; ++i) {
    const uint light = tesseraLightIndex(lights, i);
    if (i > 0 && tesseraLightIndex(lights, i - 1) >= light) rises = false;
    answers[first + 3 + light / 32] = answers[first + 3 + light / 32] | 1u << (light % 32);
  }
  answers[first] = lights.count;
  answers[first + 1] = asuint(lights.depth);
  answers[first + 2] = rises ? 1 : 0;
}
