// The depth pass for alpha-masked materials. Shading need not test again: it follows the depth.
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

// Alpha to coverage, by hand, as there is no colour target. Alpha is sharpened so that the edge fades
// over one pixel, centred on the cutoff.
void main(Varyings input, bool frontFace : SV_IsFrontFace, out uint coverage : SV_Coverage) {
#ifdef CUSTOM
  Surface surface = surfaceAt(input, input.position.z, frontFace);
  customize(surface, input);
  const float alpha = surface.alpha;
#else
  const float alpha = baseColourOf(input).a;
#endif
  const float beyondCutoff = alpha - materialRow(input, rowEmissive).w;
  const float change = fwidth(alpha);
  const bool fades = frame.samples > 1 && change > 0 && beyondCutoff < alpha;
  const float covered = fades ? saturate(beyondCutoff / change + 0.5) : beyondCutoff >= 0 ? 1 : 0;
  coverage = (1u << uint(covered * frame.samples + 0.5)) - 1;
  if (coverage == 0) discard;
}
