// The depth pass for alpha-masked materials. Shading need not test again: it follows the depth.
#include "scene_bindings.hlsli"
// This needs the bindings.
#include "material_inputs.hlsli"

// Alpha to coverage, by hand, as there is no colour target. Alpha is sharpened so that the edge fades
// over one pixel, centred on the cutoff.
void main(Varyings input, out uint coverage : SV_Coverage) {
  const float alpha = baseColourOf(input).a;
  const float beyondCutoff = alpha - materialRow(input, rowEmissive).w;
  const float change = fwidth(alpha);
  const bool fades = frame.samples > 1 && change > 0 && beyondCutoff < alpha;
  const float covered = fades ? saturate(beyondCutoff / change + 0.5) : beyondCutoff >= 0 ? 1 : 0;
  coverage = (1u << uint(covered * frame.samples + 0.5)) - 1;
  if (coverage == 0) discard;
}
