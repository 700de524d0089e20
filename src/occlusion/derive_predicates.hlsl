// Makes predicates from query results, which are pairs of words.
#include "occlusion/layouts.h"

ConstantBuffer<DeriveConstants> constants : register(b0);
Buffer<uint> results : register(t0);
Buffer<uint> excluded : register(t1);
Buffer<uint> sources : register(t2);
RWBuffer<uint> predicates : register(u0);

[numthreads(TESSERA_CULL_GROUP_SIZE, 1, 1)] void main(uint box : SV_DispatchThreadID) {
  if (box >= constants.count) return;
  uint source = box;
  if (constants.gathers != 0) source = sources[box];
  bool visible = source == sourceVisible;
  if (source < sourceHidden) visible = results[2 * source] >= constants.leastSamples || results[2 * source + 1] != 0;
  if (constants.excludes != 0) visible = visible && (excluded[2 * box] | excluded[2 * box + 1]) == 0;
  predicates[2 * box] = visible ? 1 : 0;
  predicates[2 * box + 1] = 0;
}
