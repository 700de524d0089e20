// Tells the shadow tracer where the transparent surfaces are.
#include "scene_bindings.hlsli"
#include "tessera/shadow_receivers.hlsli"

[earlydepthstencil] void main(Varyings input) {
  [branch] if ((batchFeatures & featureUnlit) == 0) tesseraAddReceiver(input.position, input.clip);
}
