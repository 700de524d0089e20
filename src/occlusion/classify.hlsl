// A thread for each entry decides which lists it is in.
#include "occlusion/entries.hlsli"
#include "occlusion/footprint.hlsli"

Buffer<uint> entries : register(t0);
Buffer<uint4> parts : register(t1);
Buffer<float4> instances : register(t2);
Buffer<uint4> draws : register(t3);
Buffer<float> pyramid : register(t4);
Buffer<uint> queryResults : register(t5);
Buffer<uint> boxOfObject : register(t6);
RWBuffer<uint> masks : register(u0);
RWBuffer<uint> history : register(u1);
RWBuffer<uint> bands : register(u2);

// Exact for boxes of up to 128 pixels, and a bound on the work for larger ones.
static const uint boxRefinements = 6;

struct PlacedBox {
  float3 centre;
  float3 halfX;
  float3 halfY;
  float3 halfZ;
  float error;
};

PlacedBox place(TesseraInstance instance, PartRecord part) {
  PlacedBox box;
  box.centre = placeOf(constants.camera, instance, part.centre);
  box.halfX = part.halfSize.x * float3(instance.rowX.x, instance.rowY.x, instance.rowZ.x);
  box.halfY = part.halfSize.y * float3(instance.rowX.y, instance.rowY.y, instance.rowZ.y);
  box.halfZ = part.halfSize.z * float3(instance.rowX.z, instance.rowY.z, instance.rowZ.z);
  box.error = dot(errorWeights(constants.camera, instance), float4(abs(part.centre) + part.halfSize, 1));
  return box;
}

float reachAlong(PlacedBox box, float3 normal) {
  return abs(dot(normal, box.halfX)) + abs(dot(normal, box.halfY)) + abs(dot(normal, box.halfZ)) + box.error;
}

bool isInFrustum(PlacedBox box) {
  bool outside = false;
  [unroll] for (uint i = 0; i < 6; ++i) {
    const float4 plane = constants.camera.planes[i];
    outside = outside || dot(plane, float4(box.centre, 1)) < -reachAlong(box, plane.xyz);
  }
  return !outside;
}

// False for a box that reaches the near plane: its corners tell nothing about where its contents land.
bool findFootprint(PlacedBox box, out Footprint footprint) {
  const float4 centre = project(constants.camera, float4(box.centre, 1));
  const float4 halfX = project(constants.camera, float4(box.halfX, 0));
  const float4 halfY = project(constants.camera, float4(box.halfY, 0));
  const float4 halfZ = project(constants.camera, float4(box.halfZ, 0));
  float3 low = centre.xyz / centre.w;
  float3 high = low;
  [unroll] for (uint i = 0; i < 8; ++i) {
    const float4 corner =
        centre + ((i & 1) != 0 ? halfX : -halfX) + ((i & 2) != 0 ? halfY : -halfY) + ((i & 4) != 0 ? halfZ : -halfZ);
    low = min(low, corner.xyz / corner.w);
    high = max(high, corner.xyz / corner.w);
  }
  const float leastW = centre.w - abs(halfX.w) - abs(halfY.w) - abs(halfZ.w);
  const float margin = pixelError(constants.camera, box.error, leastW);
  const float nearest = constants.camera.towardsEye > 0 ? high.z : low.z;
  footprint.low = low.xy - margin;
  footprint.high = high.xy + margin;
  footprint.nearest = nearest + constants.camera.towardsEye * depthError(constants.camera, box.error, leastW, nearest);
  const float4 nearPlane = constants.camera.planes[0];
  return dot(nearPlane, float4(box.centre, 1)) > reachAlong(box, nearPlane.xyz) && leastW > 0;
}

float shareOfViewport(Footprint footprint) {
  const float2 share =
      saturate(footprint.high / constants.camera.size) - saturate(footprint.low / constants.camera.size);
  return share.x * share.y;
}

// 0 for the whole viewport, and one more each time that the area halves.
uint sizeClassOf(PlacedBox box) {
  Footprint footprint;
  float share = 1;
  if (findFootprint(box, footprint)) share = shareOfViewport(footprint);
  return min(uint(-log2(clamp(share, 1e-12, 1.0))), sizeClasses - 1);
}

// The largest sixteenth of the entries, and all that cover a sixteenth of the viewport.
bool isAmongLargest(uint sizeClass) {
  uint larger = 0;
  uint total = 0;
  [loop] for (uint i = 0; i < sizeClasses; ++i) {
    if (i == sizeClass) larger = total;
    total += history[firstSizeClass + i];
  }
  return sizeClass < 4 || larger <= total / 16;
}

// By its farthest extent, so that floors and walls follow the things that they enclose.
void joinBand(uint entry, uint mesh, PlacedBox box) {
  const float4 nearPlane = constants.camera.planes[0];
  const float farthest = dot(nearPlane, float4(box.centre, 1)) + reachAlong(box, nearPlane.xyz);
  const uint band = min(uint(2 * log2(clamp(farthest / constants.bandUnit, 1.0, 1e9))), distanceBands - 1);
  const uint batch = draws[draws[constants.firstMesh + mesh].x].w;
  uint placeInBand;
  InterlockedAdd(bands[batch * distanceBands + band], 1, placeInBand);
  bands[constants.batchCount * distanceBands + entry] = placeInBand * distanceBands + band;
}

bool isVisible(PlacedBox box, uint object, uint flags, out Footprint footprint) {
  bool visible = true;
  if (findFootprint(box, footprint) && (flags & partIsLines) == 0) {
    const float overhang = (flags & partIsPoints) != 0 ? 1.0 : 0.0;
    footprint.low -= overhang;
    footprint.high += overhang;
    visible = mayBeSeen(constants.camera, pyramid, footprint, boxRefinements);
  }
  if (constants.queryCount != 0) {
    const uint query = boxOfObject[object];
    if (query < constants.queryCount) visible = visible && (queryResults[2 * query] | queryResults[2 * query + 1]) != 0;
  }
  return visible;
}

// The group's two words of one mask, two of another, and its share of the counters.
static const uint sharedHidden = 2;
static const uint sharedCounters = 4;
groupshared uint gathered[sharedCounters + counterCount];

void clearGathered(uint thread) {
  if (thread < sharedCounters + counterCount) gathered[thread] = 0;
  GroupMemoryBarrierWithGroupSync();
}

[numthreads(TESSERA_CULL_GROUP_SIZE, 1, 1)] void chooseEarly(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint firstWord = 2 * groupNumber(group);
  const uint entry = 32 * firstWord + thread;
  clearGathered(thread);
  uint object = noObject;
  if (firstWord < constants.maskWords) object = entries[2 * entry];
  uint partsSeen = object != noObject ? 0xffffffff : 0;
  if (object != noObject && constants.earlyRule == earlyByHistory) partsSeen = history[firstHistoryWord + object];
  if (partsSeen != 0) {
    const PartRecord part = loadPart(parts, entries[2 * entry + 1]);
    const PlacedBox box = place(tesseraLoadInstance(instances, object), part);
    bool early = (partsSeen & part.historyBit) != 0 && isInFrustum(box);
    if (early && constants.earlyRule != earlyByHistory) {
      const uint sizeClass = sizeClassOf(box);
      if (constants.earlyRule == earlyMeasure) {
        InterlockedAdd(history[firstSizeClass + sizeClass], 1);
      } else {
        early = isAmongLargest(sizeClass);
      }
    }
    if (early && constants.earlyRule != earlyMeasure && (part.flags & partCullingBits) != 0)
      joinBand(entry, part.mesh, box);
    if (early) InterlockedOr(gathered[thread / 32], 1u << (thread % 32));
  }
  GroupMemoryBarrierWithGroupSync();
  if (thread < 2 && firstWord < constants.maskWords) {
    masks[maskPhase * constants.maskWords + firstWord + thread] = gathered[thread];
    masks[maskEarly * constants.maskWords + firstWord + thread] = gathered[thread];
  }
}

void classify(uint thread, uint object, uint partIndex) {
  const PartRecord part = loadPart(parts, partIndex);
  const TesseraInstance instance = tesseraLoadInstance(instances, object);
  const PlacedBox box = place(instance, part);
  const bool inFrustum = isInFrustum(box);
  if ((part.flags & partIsFirst) != 0) {
    bool objectInFrustum = inFrustum;
    if ((part.flags & partIsOneOfSeveral) != 0)
      objectInFrustum = isInFrustum(place(instance, loadPart(parts, partIndex - 1)));
    if (objectInFrustum) InterlockedAdd(gathered[sharedCounters + counterInFrustum], 1);
  }
  if (!inFrustum) return;

  const uint triangles = (part.flags & (partIsPoints | partIsLines)) == 0 ? part.indexCount / 3 : 0;
  Footprint footprint;
  const bool visible = isVisible(box, object, part.flags, footprint);
  InterlockedAdd(gathered[sharedCounters + counterTrianglesInFrustum], triangles);
  InterlockedOr(gathered[(visible ? 0 : sharedHidden) + thread / 32], 1u << (thread % 32));
  if (visible) {
    uint partsSeen;
    InterlockedOr(history[firstHistoryWord + object], part.historyBit, partsSeen);
    if (partsSeen == 0) InterlockedAdd(gathered[sharedCounters + counterVisible], 1);
    InterlockedAdd(gathered[sharedCounters + counterTrianglesVisible], triangles);
  } else {
    const uint area = uint(areaOfViewport * shareOfViewport(footprint));
    if (area != 0) InterlockedAdd(gathered[sharedCounters + counterAreaHidden], area);
  }
}

[numthreads(TESSERA_CULL_GROUP_SIZE, 1, 1)] void chooseVisible(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint firstWord = 2 * groupNumber(group);
  const uint entry = 32 * firstWord + thread;
  clearGathered(thread);
  uint object = noObject;
  if (firstWord < constants.maskWords) object = entries[2 * entry];
  if (object != noObject) classify(thread, object, entries[2 * entry + 1]);
  GroupMemoryBarrierWithGroupSync();

  if (thread < 2 && firstWord < constants.maskWords) {
    const uint word = firstWord + thread;
    masks[maskPhase * constants.maskWords + word] = gathered[thread] & ~masks[maskEarly * constants.maskWords + word];
    masks[maskVisible * constants.maskWords + word] = gathered[thread];
    masks[maskHidden * constants.maskWords + word] = gathered[sharedHidden + thread];
  }
  if (thread < counterCount) {
    const uint share = gathered[sharedCounters + thread];
    uint before = 0;
    if (share != 0) InterlockedAdd(history[2 * thread], share, before);
    if (before + share < before) InterlockedAdd(history[2 * thread + 1], 1);
  }
}
