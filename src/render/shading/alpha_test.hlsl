// The depth pass for alpha-masked materials.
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
  coverage = (1u << samplesCovered(input, alpha, 0)) - 1;
  if (coverage == 0) discard;
}
