// Walks the hierarchy along a ray, or along a beam of them. Not for hosts.
#ifndef TESSERA_RAYS_WALK_HLSLI
#define TESSERA_RAYS_WALK_HLSLI

#include "tessera/instance.h"
#include "tessera/rays/samples.hlsli"

Buffer<uint4> tesseraSlots : register(t1, TESSERA_SHADOW_SPACE);
Buffer<uint4> tesseraInstances : register(t2, TESSERA_SHADOW_SPACE);

static const uint tesseraNoLink = 0xFFFFFFFFu;
static const uint tesseraWorldLink = tesseraSpaceTag << tesseraSlotBits;
static const uint tesseraAllPresent = 0x01010101u * tesseraPresentTag;

uint tesseraKindOf(uint link) {
  return (link >> tesseraSlotBits) & tesseraSpaceTag;
}

float4 tesseraSlotRow(uint link, uint row) {
  return asfloat(tesseraSlots[3 * (link & tesseraSlotMask) + row]);
}

// A box that moves along a line and may shrink as it goes. On each axis, a face is at `from + t / scale`.
struct TesseraShaft {
  float3 leadingFrom;
  float3 leadingScale;
  float3 trailingFrom;
  float3 trailingScale;
};

// `shrinkage` is what the half size loses for each unit of t.
TesseraShaft tesseraShaftOf(float3 centre, float3 halfSize, float3 along, float3 shrinkage) {
  const float3 sense = float3(along.x < 0 ? -1 : 1, along.y < 0 ? -1 : 1, along.z < 0 ? -1 : 1);
  const float slowest = 1e-12 * tesseraLargest(along);
  TesseraShaft shaft;
  shaft.leadingFrom = centre + sense * halfSize;
  shaft.leadingScale = sense / max(abs(along) - shrinkage, slowest);
  shaft.trailingFrom = centre - sense * halfSize;
  shaft.trailingScale = sense / max(abs(along) + shrinkage, slowest);
  return shaft;
}

// The instance that a walk is in.
struct TesseraPlacing {
  uint instance;  // its first row
  uint surface;   // and the rest of that word
  float3x3 axes;
  float3 offset;  // of its translation from the origin
};

struct TesseraEntry {
  TesseraPlacing placing;
  float3x3 meshFromWorld;
  float rounding;  // in the world
  uint link;
};

TesseraEntry tesseraEntryAt(uint link) {
  const float4 x = tesseraSlotRow(link, 0);
  const float4 y = tesseraSlotRow(link, 1);
  const float4 z = tesseraSlotRow(link, 2);
  const uint first = tesseraInstanceRows * asuint(x.w);
  const float4 rowX = asfloat(tesseraInstances[first]);
  const float4 rowY = asfloat(tesseraInstances[first + 1]);
  const float4 rowZ = asfloat(tesseraInstances[first + 2]);
  const uint4 last = tesseraInstances[first + 3];
  precise float3 offset =
      (float3(rowX.w, rowY.w, rowZ.w) - tesseraShadows.origin) + (asfloat(last.xyz) - tesseraShadows.originRemainder);

  TesseraEntry entry;
  entry.placing.instance = first;
  entry.placing.surface = last.w;
  entry.placing.axes = float3x3(rowX.xyz, rowY.xyz, rowZ.xyz);
  entry.placing.offset = offset;
  entry.meshFromWorld = float3x3(x.xyz, y.xyz, z.xyz);
  entry.rounding = tesseraBoxRounding * (tesseraLargest(offset) + z.w);
  entry.link = asuint(y.w);
  return entry;
}

// A walk's stack holds siblings that are yet to be visited: the first one's slot, and a tag for each. It is a local
// array of this length, which only macros can work on: a function would get a copy, and a static one is zeroed.
static const uint tesseraStackSize = 2 * tesseraDeepestTree + 2;

struct TesseraWalk {
  uint2 siblings;
  uint height;  // of the stack
  TesseraShaft shaft;
  float end;  // of t
};

uint2 tesseraRoots() {
  return uint2(tesseraFirstRoot, tesseraShadows.rootTags);
}

uint2 tesseraAlone(uint link) {
  return uint2(link & tesseraSlotMask, (link >> tesseraSlotBits) | tesseraPresentTag);
}

bool tesseraHasSiblings(TesseraWalk walk) {
  return (walk.siblings.y & tesseraAllPresent) != 0;
}

// Visits these next, and the rest afterwards.
#define TESSERA_VISIT(walk, stack, next)   \
  [branch] if (tesseraHasSiblings(walk)) { \
    stack[walk.height] = walk.siblings;    \
    ++walk.height;                         \
  }                                        \
  walk.siblings = next

#define TESSERA_DESCEND(walk, stack, entry)                   \
  TESSERA_VISIT(walk, stack, tesseraAlone(tesseraWorldLink)); \
  TESSERA_VISIT(walk, stack, tesseraAlone(entry.link))

// tesseraNoLink if there is none left.
#define TESSERA_TAKE_LINK(walk, stack, link)                    \
  [branch] if (!tesseraHasSiblings(walk) && walk.height != 0) { \
    --walk.height;                                              \
    walk.siblings = stack[walk.height];                         \
  }                                                             \
  link = tesseraTakeSibling(walk.siblings)

uint tesseraTakeSibling(inout uint2 siblings) {
  const uint present = siblings.y & tesseraAllPresent;
  const uint shift = firstbitlow(present) & 24;
  const uint link = (siblings.x + shift / 8) | ((siblings.y >> shift) << tesseraSlotBits);
  siblings.y &= ~(tesseraPresentTag << shift);
  return present != 0 ? link : tesseraNoLink;
}

float4 tesseraBytes(uint word) {
  return float4(int4((word >> uint4(0, 8, 16, 24)) & 255));
}

struct TesseraChildren {
  uint2 siblings;  // those that the shaft meets
  float3 size;     // of their node
  float t;         // about where
};

TesseraChildren tesseraChildrenMet(TesseraWalk walk, uint node) {
  const uint4 grid = tesseraSlots[3 * node];
  const uint4 low = tesseraSlots[3 * node + 1];
  const uint4 high = tesseraSlots[3 * node + 2];
  const float3 steps = asfloat(((grid.w >> uint3(0, 10, 20)) & 1023) << 21);
  const float3 enterStep = steps * walk.shaft.leadingScale;
  const float3 leaveStep = steps * walk.shaft.trailingScale;
  const float3 enterFirst = (asfloat(grid.xyz) - walk.shaft.leadingFrom) * walk.shaft.leadingScale;
  const float3 leaveFirst = (asfloat(grid.xyz) - walk.shaft.trailingFrom) * walk.shaft.trailingScale;
  float4 enter = 0;
  float4 leave = walk.end;
  [unroll] for (uint axis = 0; axis < 3; ++axis) {
    const bool back = walk.shaft.leadingScale[axis] < 0;
    enter = max(enter, mad(tesseraBytes(back ? high[axis] : low[axis]), enterStep[axis], enterFirst[axis]));
    leave = min(leave, mad(tesseraBytes(back ? low[axis] : high[axis]), leaveStep[axis], leaveFirst[axis]));
  }
  const uint met = (enter.x > leave.x ? 0u : 0xFFu) | (enter.y > leave.y ? 0u : 0xFF00u) |
                   (enter.z > leave.z ? 0u : 0xFF0000u) | (enter.w > leave.w ? 0u : 0xFF000000u);
  const TesseraChildren children = {node + low.w, high.w & met, 255 * steps, enter.x};
  return children;
}

#endif
