// A thread for each entry of each list writes its instance, and its command if it starts one.
#include "occlusion/entries.hlsli"

Buffer<uint> entries : register(t0);
Buffer<uint4> parts : register(t1);
Buffer<uint4> draws : register(t2);
Buffer<uint> masks : register(t3);
Buffer<uint> ranks : register(t4);
Buffer<uint> drawSums : register(t5);
Buffer<uint> bands : register(t6);
RWBuffer<uint> objectIds : register(u0);
RWBuffer<uint> commands : register(u1);
RWBuffer<uint> counts : register(u2);

uint placeByDistance(uint batch, uint entry) {
  const uint word = bands[constants.batchCount * distanceBands + entry];
  uint place = word / distanceBands;
  [unroll] for (uint band = 0; band + 1 < distanceBands; ++band) {
    place += band < word % distanceBands ? bands[batch * distanceBands + band] : 0;
  }
  return place;
}

void emit(uint list, uint entry) {
  const uint object = entries[2 * entry];
  const PartRecord part = loadPart(parts, entries[2 * entry + 1]);
  const uint drawIndex = draws[constants.firstMesh + part.mesh].x;
  const uint4 draw = draws[drawIndex];
  const uint rank = rankOf(masks, ranks, list, entry);
  const uint rankInDraw = rank - rankOf(masks, ranks, list, draw.x);
  const uint instance = list * 32 * constants.maskWords + rank;
  objectIds[instance] = object;
  if (isInstanced(part.flags) && rankInDraw != 0) return;

  const uint4 batch = draws[constants.firstBatch + draw.w];
  const uint culling = part.flags & partCullingBits;
  uint place = drawSums[drawSumWord(list, drawIndex)] - drawSums[drawSumWord(list, batch.x)] + rankInDraw;
  if (constants.bandUnit != 0 && culling != 0) {
    place = placeByDistance(draw.w, entry);
  } else if (constants.bandUnit != 0) {
    // Behind all that are in bands.
    place += drawSums[drawSumWord(list, batch.y) + 1] - drawSums[drawSumWord(list, drawIndex) + 1];
  }
  const uint command = list * constants.commandsInList + batch.z + place;
  commands[5 * command] = part.indexCount;
  commands[5 * command + 1] = isInstanced(part.flags) ? rankOf(masks, ranks, list, draw.y) - rank : 1;
  commands[5 * command + 2] = part.firstIndex;
  commands[5 * command + 3] = part.baseVertex;
  commands[5 * command + 4] = instance;

  if (culling != 0) {
    const uint job = drawSums[drawSumWord(list, drawIndex) + 1] + rankInDraw;
    const uint word = list * constants.countWordsInList + headerWords + constants.batchCount + 2 * job;
    counts[word] = command | (culling << jobCullingShift);
    counts[word + 1] = object;
  }
}

[numthreads(TESSERA_CULL_GROUP_SIZE, 1, 1)] void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint list = constants.firstList + group.z;
  const uint index = groupNumber(group) * cullGroupSize + thread;
  const uint header = list * constants.countWordsInList;
  if (index == 0) {
    const uint jobs = drawSums[drawSumWord(list, constants.drawCount) + 1];
    counts[header] = min(jobs, groupsInRow);
    counts[header + 1] = (jobs + groupsInRow - 1) / groupsInRow;
    counts[header + 2] = 1;
    counts[header + 3] = jobs;
  }
  if (index < constants.batchCount) {
    const uint4 batch = draws[constants.firstBatch + index];
    counts[header + headerWords + index] = drawSums[drawSumWord(list, batch.y)] - drawSums[drawSumWord(list, batch.x)];
  }
  if (index / 32 < constants.maskWords) {
    if (((masks[maskStart(list) + index / 32] >> (index % 32)) & 1) != 0) emit(list, index);
  }
}
