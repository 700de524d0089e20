// Writes the predicate of each point or spot light's map: its volume is in view, and the map is out of date.
#include "shadow_layout.h"

cbuffer Count : register(b0) {
  uint count;
};
Buffer<uint4> requests : register(t0);
Buffer<uint> queryResults : register(t1);
RWBuffer<uint> drawnStamps : register(u0);
RWBuffer<uint> predicates : register(u1);
RWBuffer<float4> lightRecords : register(u2);

[numthreads(16, 1, 1)] void main(uint light : SV_DispatchThreadID) {
  if (light >= count) return;
  const MapRequest request = {requests[light]};
  bool visible = true;
  if (request.query != noQuery) visible = (queryResults[2 * request.query] | queryResults[2 * request.query + 1]) != 0;
  predicates[2 * light] = visible && drawnStamps[request.layer] != request.stamp ? 1 : 0;
  predicates[2 * light + 1] = 0;
  if (visible) {
    drawnStamps[request.layer] = request.stamp;
  } else {
    // It reaches no sample, but under MSAA a pixel's centre could stray into it, and see a stale map.
    lightRecords[3 * request.record + 1] = 0;
  }
}
