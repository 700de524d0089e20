// The depth pass for alpha-masked materials.
#include "render/common/noise.hlsli"
#include "scene_bindings.hlsli"
// This needs the bindings.
#include "material_inputs.hlsli"
#ifdef CUSTOM
#include "surface.hlsli"
#include "tessera/punctual_light.hlsli"
//
#include "brdf.hlsli"
#include "reflectance.hlsli"
//
#include "custom.hlsli"
#endif

// Alpha to coverage, by hand, as there is no colour target.
void main(Varyings input, bool frontFace : SV_IsFrontFace, out uint coverage : SV_Coverage) {
#ifdef CUSTOM
  Surface surface = surfaceAt(input, input.position.z, frontFace);
  customize(surface, input);
  const float alpha = surface.alpha;
#else
  const float alpha = baseColourOf(input).a;
#endif
  // Layers at different depths get different samples, or they would hide no more than one of them does.
  uint layer = (asuint(input.position.z) >> 15) * 0x9E3779B9u;
  layer = (layer ^ layer >> 15) * 0x85EBCA6Bu;
  const float noise = 0.002 + 0.996 * tesseraNoise(uint2(input.position.xy), layer);
  const float far = tesseraDistanceOfMask(input);
  const uint first = (1u << samplesCovered(input, alpha, 0, far, noise)) - 1;
  const uint turned = first << (far > 0 ? layer >> 29 & (frame.samples - 1) : 0);
  coverage = (turned | turned >> frame.samples) & ((1u << frame.samples) - 1);
  if (coverage == 0) discard;
}
