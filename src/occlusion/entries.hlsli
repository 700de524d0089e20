// Reads the indirect culler's tables.
#include "occlusion/layouts.h"

ConstantBuffer<CullConstants> constants : register(b0);

uint groupNumber(uint3 group) {
  return group.y * groupsInRow + group.x;
}

PartRecord loadPart(Buffer<uint4> parts, uint index) {
  const uint4 first = parts[3 * index];
  const uint4 second = parts[3 * index + 1];
  const uint4 third = parts[3 * index + 2];
  PartRecord part;
  part.centre = asfloat(first.xyz);
  part.firstIndex = first.w;
  part.halfSize = asfloat(second.xyz);
  part.indexCount = second.w;
  part.mesh = third.x;
  part.baseVertex = third.y;
  part.flags = third.z;
  part.historyBit = third.w;
  return part;
}

bool isInstanced(uint partFlags) {
  return (partFlags & (partCullingBits | partIsOneOfSeveral)) == 0;
}

uint maskStart(uint list) {
  return (constants.firstMask + list - constants.firstList) * constants.maskWords;
}

// How many entries before this one are in the list.
uint rankOf(Buffer<uint> masks, Buffer<uint> ranks, uint list, uint entry) {
  const uint before = masks[maskStart(list) + entry / 32] & ((1u << (entry % 32)) - 1);
  return ranks[list * constants.maskWords + entry / 32] + countbits(before);
}

// Where the sums of commands and of jobs before a draw are kept.
uint drawSumWord(uint list, uint draw) {
  return 2 * (list * (constants.drawCount + 1) + draw);
}
