// What the occlusion passes share with their shaders.
//
// An entry is one part of one object: two words, the object's id and the part's record. A mesh's entries lie
// together and in order, with holes among them. A mask has one bit for each entry.
#ifndef TESSERA_OCCLUSION_LAYOUTS_H
#define TESSERA_OCCLUSION_LAYOUTS_H

#include "tessera/interop.h"

#define TESSERA_CULL_GROUP_SIZE 64

TESSERA_LAYOUT_BEGIN

static const uint cullGroupSize = TESSERA_CULL_GROUP_SIZE;
static const uint groupsInRow = 32768;  // a longer dispatch continues in y
static const uint noObject = 0xffffffff;
static const uint partTriangles = 2048;

// A few roundings of a float, with room for a host's shader that does the same sums in another order.
static const float relativeError = 1e-6F;

struct DeriveConstants {
  uint count;
  uint leastSamples;
  uint gathers;
  uint excludes;
};
TESSERA_LAYOUT_SIZE(DeriveConstants, 16)
static const uint sourceVisible = 0xffffffff;
static const uint sourceHidden = 0xfffffffe;

struct PyramidConstants {
  uint4 shape;
  uint2 corner;  // of the viewport
  uint samples;
  uint level;  // the one that is read; the next two are written
};
TESSERA_LAYOUT_SIZE(PyramidConstants, 32)

struct CullCamera {
  float4 rows[4];    // from the origin's world to (pixel x, pixel y, depth, 1) * w
  float4 planes[6];  // facing inwards, the near one first
  float3 origin;
  float eyeDistance;  // from the origin
  float3 originRemainder;
  float pixelsPerUnit;  // the most that a unit's step moves a point at w = 1
  float2 size;
  float sampleReach;    // from a pixel's centre, along an axis
  float towardsEye;     // the sign of a step in depth
  float depthConstant;  // depth = depthConstant + something / w, or + depthPerUnit * z if orthographic
  float depthPerUnit;
  float depthStep;
  uint hasPyramid;
  uint4 pyramidShape;
};
TESSERA_LAYOUT_SIZE(CullCamera, 240)

// Three uint4s. The parts of a mesh that has several follow a record with the box of the whole.
struct PartRecord {
  float3 centre;
  uint firstIndex;
  float3 halfSize;
  uint indexCount;
  uint mesh;
  uint baseVertex;
  uint flags;
  uint historyBit;  // in the object's word; neighbouring parts of a large mesh share one
};
TESSERA_LAYOUT_SIZE(PartRecord, 48)
static const uint partCullingBits = 3;  // a TriangleCulling
static const uint dropsClockwise = 2;
static const uint dropsCounterClockwise = 3;
static const uint partIsFirst = 4;
static const uint partIsOneOfSeveral = 8;
static const uint partIsPoints = 16;
static const uint partIsLines = 32;

// The masks. The first two are also the numbers of a view's two lists.
static const uint maskPhase = 0;  // early, then late
static const uint maskVisible = 1;
static const uint maskEarly = 2;
static const uint maskHidden = 3;
static const uint maskCount = 4;

// The history buffer holds these counters, a histogram of sizes on screen, and then a word for each object.
static const uint counterInFrustum = 0;
static const uint counterVisible = 1;
static const uint counterTrianglesInFrustum = 2;
static const uint counterTrianglesVisible = 3;
static const uint counterAreaHidden = 4;
static const uint counterCount = 5;  // each of 64 bits
static const float areaOfViewport = 65536;
static const uint firstSizeClass = 10;
static const uint sizeClasses = 32;
static const uint firstHistoryWord = 42;

// The early list's draws that have triangle jobs go from front to back, in bands of half an octave. The band
// buffer holds a count for each band of each batch, then for each such entry its band and its place within that.
static const uint distanceBands = 32;

static const uint earlyByHistory = 0;
static const uint earlyMeasure = 1;
static const uint earlyBySize = 2;

// A list's run of the count buffer: a header, a count for each batch, then the triangle culler's jobs.
// The header is dispatch arguments and the number of jobs. A job is two words: a command, with its
// TriangleCulling in the top bits, and the object.
static const uint headerWords = 4;
static const uint jobCullingShift = 30;

// The draw table holds uint4s:
//   from 0           for each mesh in drawing order: first entry, end entry, its first part's flags, batch
//   from firstBatch  for each batch: first draw, end draw, first command
//   from firstMesh   for each mesh id: its draw
struct CullConstants {
  CullCamera camera;
  uint maskWords;
  uint drawCount;
  uint batchCount;
  uint firstBatch;
  uint firstMesh;
  uint earlyRule;
  uint queryCount;
  uint firstList;
  uint firstMask;
  uint commandsInList;
  uint countWordsInList;
  float bandUnit;  // the distance that the first bands span; 0 for a list that keeps its order
};
TESSERA_LAYOUT_SIZE(CullConstants, 288)

struct TriangleConstants {
  CullCamera camera;
  float4 samplePositions[16];  // from a pixel's corner
  uint samples;
  uint vertexWords;
  uint firstPoolIndex;
  uint poolTriangles;
  uint headerWord;
  uint firstJobWord;
  uint countsDropped;
  uint unused;
};
TESSERA_LAYOUT_SIZE(TriangleConstants, 528)
static const uint counterPoolTriangles = 0;
static const uint counterDropped = 1;

TESSERA_LAYOUT_END

#endif
