// A group for each draw finds the triangles that may touch a sample, and points the draw at a copy of those.
//
// THREADS is large for a GPU, where each turn of a loop waits for memory, and small for a CPU, where each thread costs.
#include "occlusion/footprint.hlsli"

ConstantBuffer<TriangleConstants> constants : register(b0);
Buffer<uint> jobs : register(t0);
Buffer<float4> instances : register(t1);
Buffer<float> positions : register(t2);
Buffer<float> pyramid : register(t3);
RWBuffer<uint> commands : register(u0);
RWBuffer<uint> indices : register(u1);
RWBuffer<uint> counters : register(u2);

// A triangle with more samples than this in its rectangle is taken to cover one.
static const float mostSamplesTried = 6;
static const uint triangleRefinements = 3;

struct Placement {
  float4 columns[4];  // from the object to CullCamera::rows' space
  float4 errorWeights;
  uint baseVertex;
  uint culling;
};

struct Corner {
  float4 projected;
  float worldError;
};

Placement placementOf(uint object, uint baseVertex, uint culling) {
  const TesseraInstance instance = tesseraLoadInstance(instances, object);
  Placement placement;
  placement.columns[0] = project(constants.camera, float4(instance.rowX.x, instance.rowY.x, instance.rowZ.x, 0));
  placement.columns[1] = project(constants.camera, float4(instance.rowX.y, instance.rowY.y, instance.rowZ.y, 0));
  placement.columns[2] = project(constants.camera, float4(instance.rowX.z, instance.rowY.z, instance.rowZ.z, 0));
  placement.columns[3] = project(constants.camera, float4(placeOf(constants.camera, instance, float3(0, 0, 0)), 1));
  placement.errorWeights = errorWeights(constants.camera, instance);
  placement.baseVertex = baseVertex;
  placement.culling = culling;
  return placement;
}

Corner loadCorner(Placement placement, uint index) {
  const uint word = (indices[index] + placement.baseVertex) * constants.vertexWords;
  const float3 p = float3(positions[word], positions[word + 1], positions[word + 2]);
  Corner corner;
  corner.projected =
      placement.columns[0] * p.x + placement.columns[1] * p.y + placement.columns[2] * p.z + placement.columns[3];
  corner.worldError = dot(placement.errorWeights, float4(abs(p), 1));
  return corner;
}

// Twice the signed area between two vectors: positive for a clockwise turn on screen.
float turn(float2 from, float2 to) {
  return from.x * to.y - from.y * to.x;
}

float taxicab(float2 v) {
  return abs(v.x) + abs(v.y);
}

// The corners are measured from the sample. It is outside, for either winding, if two edges surely disagree.
bool mayHoldSample(float2 a, float2 b, float2 c, float margin) {
  const float3 sides = float3(turn(b, c), turn(c, a), turn(a, b));
  const float3 lengths = float3(taxicab(a), taxicab(b), taxicab(c)) + margin;
  const float3 doubt = margin * (lengths.yzx + lengths.zxy);
  return !(any(sides > doubt) && any(sides < -doubt));
}

bool mayCoverSample(float2 a, float2 b, float2 c, Footprint footprint, float margin) {
  bool covers = false;
  [loop] for (uint i = 0; i < constants.samples && !covers; ++i) {
    const float2 offset = constants.samplePositions[i].xy;
    const float2 first = ceil(footprint.low - offset);
    const float2 count = floor(footprint.high - offset) - first + 1;
    covers = count.x * count.y > mostSamplesTried;
    float2 step = 0;
    [loop] while (!covers && all(step < count)) {
      const float2 position = first + step + offset;
      covers = mayHoldSample(a - position, b - position, c - position, margin);
      step = step.x + 1 < count.x ? step + float2(1, 0) : float2(0, step.y + 1);
    }
  }
  return covers;
}

bool isKept(Placement placement, uint firstIndex) {
  const Corner first = loadCorner(placement, firstIndex);
  const Corner second = loadCorner(placement, firstIndex + 1);
  const Corner third = loadCorner(placement, firstIndex + 2);
  const float worldError = max(first.worldError, max(second.worldError, third.worldError));
  const float3 w = float3(first.projected.w, second.projected.w, third.projected.w);
  const float leastW = min(w.x, min(w.y, w.z));
  if (!(leastW > 2 * worldError) && constants.camera.depthPerUnit == 0) return !all(w < -worldError);

  const float3 a = first.projected.xyz / w.x;
  const float3 b = second.projected.xyz / w.y;
  const float3 c = third.projected.xyz / w.z;
  const float3 low = min(a, min(b, c));
  const float3 high = max(a, max(b, c));
  const float margin = pixelError(constants.camera, worldError, leastW);
  Footprint footprint;
  footprint.low = low.xy - margin;
  footprint.high = high.xy + margin;
  if (any(footprint.high < 0) || any(footprint.low > constants.camera.size)) return false;
  // It crosses the near or the far plane, or reaches so far off screen that the margin no longer holds.
  if (!(all(low > float3(-constants.camera.size, 0)) && all(high < float3(2 * constants.camera.size, 1)))) return true;

  const float area = turn(b.xy - a.xy, c.xy - a.xy);
  const float areaDoubt = margin * (2 * taxicab(high.xy - low.xy) + 8 * margin);
  // Clipping cuts a triangle into new ones, each with a rounding and a winding of its own.
  const bool unclipped = all(low.xy > 0) && all(high.xy < constants.camera.size);
  const bool facesAway = (placement.culling == dropsClockwise && area > areaDoubt) ||
                         (placement.culling == dropsCounterClockwise && area < -areaDoubt);
  const float reach = constants.camera.sampleReach;
  const bool betweenPixels = any(ceil(footprint.low - 0.5 - reach) > footprint.high - 0.5 + reach);
  // Branches and not returns, as only those let a CPU driver skip the loops.
  bool stays = !(unclipped && (facesAway || betweenPixels));
  [branch] if (stays && unclipped) stays = mayCoverSample(a.xy, b.xy, c.xy, footprint, margin);
  [branch] if (stays && constants.camera.hasPyramid != 0 && !(abs(area) < areaDoubt / 4)) {
    // A sample that only snapping brings inside may get a depth beyond the corners', the more so in a sliver.
    const float nearest = constants.camera.towardsEye > 0 ? high.z : low.z;
    const float overshoot = (high.z - low.z) * 2 * areaDoubt / abs(area);
    footprint.nearest =
        nearest + constants.camera.towardsEye * (overshoot + depthError(constants.camera, worldError, leastW, nearest));
    stays = mayBeSeen(constants.camera, pyramid, footprint, triangleRefinements);
  }
  return stays;
}

static const uint noRoom = 0xffffffff;
groupshared uint kept[partTriangles / 32];
groupshared uint keptBefore[partTriangles / 32];
groupshared uint firstCopy;

// Sums the kept triangles, and moves the draw to the pool if it drops any and there is room.
void redirect(uint command, uint triangles) {
  uint total = 0;
  [loop] for (uint word = 0; word * 32 < triangles; ++word) {
    keptBefore[word] = total;
    total += countbits(kept[word]);
  }
  firstCopy = noRoom;
  if (total == triangles) return;
  if (total != 0) {
    uint used;
    InterlockedAdd(counters[counterPoolTriangles], total, used);
    if (used + total > constants.poolTriangles) return;
    firstCopy = constants.firstPoolIndex + 3 * used;
    commands[5 * command + 2] = firstCopy;
  }
  commands[5 * command] = 3 * total;
  if (constants.countsDropped != 0) InterlockedAdd(counters[counterDropped], triangles - total);
}

[numthreads(THREADS, 1, 1)] void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint job = group.y * groupsInRow + group.x;
  uint2 work = 0;
  uint triangles = 0;
  const uint commandBits = (1u << jobCullingShift) - 1;
  if (job < jobs[constants.headerWord + 3]) {
    work = uint2(jobs[constants.firstJobWord + 2 * job], jobs[constants.firstJobWord + 2 * job + 1]);
    triangles = commands[5 * (work.x & commandBits)] / 3;
  }
  const uint command = work.x & commandBits;
  const uint firstIndex = commands[5 * command + 2];
  const Placement placement = placementOf(work.y, commands[5 * command + 3], work.x >> jobCullingShift);
  if (thread < partTriangles / 32) kept[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  uint i;
  [loop] for (i = thread; i < triangles; i += THREADS) {
    if (isKept(placement, firstIndex + 3 * i)) InterlockedOr(kept[i / 32], 1u << (i % 32));
  }
  GroupMemoryBarrierWithGroupSync();
  if (thread == 0) redirect(command, triangles);
  GroupMemoryBarrierWithGroupSync();

  if (firstCopy == noRoom) return;
  [loop] for (i = thread; i < triangles; i += THREADS) {
    const uint word = kept[i / 32];
    const uint bit = 1u << (i % 32);
    if ((word & bit) != 0) {
      const uint target = firstCopy + 3 * (keptBefore[i / 32] + countbits(word & (bit - 1)));
      const uint source = firstIndex + 3 * i;
      const uint3 corners = uint3(indices[source], indices[source + 1], indices[source + 2]);
      indices[target] = corners.x;
      indices[target + 1] = corners.y;
      indices[target + 2] = corners.z;
    }
  }
}
