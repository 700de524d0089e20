#include "render/visibility/compute_culling.hpp"

#include <algorithm>

namespace tessera::render {
namespace {

// Culling triangles takes a draw for each object, which costs as much as a dozen or two of them. That pays for
// a dense mesh, and is no matter for a rare one, whose triangles may be large.
constexpr std::uint32_t trianglesOfDenseMesh = 64;
constexpr std::uint32_t objectsOfRareMesh = 256;
// Each part of each object takes memory and a thread. Beyond this many, meshes stay whole.
constexpr std::uint64_t mostParts = 4'000'000;
constexpr std::uint64_t largestFirstPool = 3'000'000;

Draws drawsOf(const DrawList& list, std::span<const Batch> batches) {
  if (list.batches.empty()) return {};
  DrawGroup group{list.objectIds};
  for (std::uint32_t i = 0; i < batches.size(); ++i) group.draws.push_back({batches[i], Draw::ChosenByGpu{&list, i}});
  return {std::move(group)};
}

}  // namespace

ComputeCulling::ComputeCulling(const Device& device, Heaps& heaps, GpuScene& gpuScene)
    : gpuScene_(gpuScene),
      order_(gpuScene.order),
      opaque_(device.get(), heaps.takeRange(IndirectCuller::descriptorCount)),
      transparent_(device.get(), heaps.takeRange(IndirectCuller::descriptorCount)),
      pyramid_(device.get(), heaps.takeRange(DepthPyramid::descriptorCount)),
      triangles_(device.get(), heaps.takeRange(TriangleCuller::descriptorCount)) {}

void ComputeCulling::begin(const Recording& frame) {
  followMeshes(frame.scene);
  if (meshesChanged_ || orderRevision_ != order_.revision()) followObjects(frame.scene);
  sizePool(frame.context.clock(), frame.scene.triangleCount());
  gpu::Resource& instances = gpuScene_.objects.instances();
  frame.context.transition(instances, gpu::shaderRead);
  const FrameView& view = frame.cullingView;
  const glm::dvec3 eye = view.camera.position;
  view_ = {view.passView, view.samples, instances.get(), {eye.x, eye.y, eye.z}};
  early_ = late_ = visible_ = hidden_ = transparentVisible_ = transparentHidden_ = {};
}

void ComputeCulling::followMeshes(const Scene& scene) {
  if (std::exchange(meshEpoch_, gpuScene_.meshes.epoch()) != gpuScene_.meshes.epoch()) meshCursor_ = {};
  const Changes changes = scene.meshes().changesSince(meshCursor_);
  meshesChanged_ = changes.any();
  partsOfMesh_.resize(scene.meshes().slotCount());
  scene.meshes().forEach(changes, [&](std::uint32_t slot) { partsOfMesh_[slot].clear(); });
}

void ComputeCulling::followObjects(const Scene& scene) {
  const std::uint64_t behind = order_.revision() - std::exchange(orderRevision_, order_.revision());
  Changes changes = behind != 0 ? order_.lastChanges() : Changes{};
  // The order remembers its last update alone, and that may not have been the one that changed it.
  if (behind > 1 || (behind == 1 && !changes.any()) || changes.everything) {
    changes = {.everything = true};
    opaque_.clear();
    transparent_.clear();
    knownObjects_ = knownBuckets_ = {};
  }
  std::uint64_t parts = 0;
  for (const DrawOrder::Bucket& bucket : order_.buckets())
    parts += std::uint64_t{bucket.objects} * (1 + bucket.triangles / mostTrianglesInPart);
  const bool resplit = std::exchange(splitsMeshes_, parts <= mostParts) != (parts <= mostParts);
  const bool all = changes.everything || order_.bucketsChanged() || resplit;
  // A mesh may be in several buckets, so none is split afresh until all of those are found.
  stale_.clear();
  for (const DrawOrder::Bucket& bucket : order_.buckets())
    stale_.push_back(bucket.objects != 0 && (all || partsOfMesh_[bucket.mesh].empty()));
  for (const bool transparent : {false, true}) follow(scene, transparent, changes);
}

void ComputeCulling::follow(const Scene& scene, bool transparent, const Changes& changes) {
  IndirectCuller& culler = transparent ? transparent_ : opaque_;
  std::vector<bool>& knownObjects = knownObjects_[transparent ? 1 : 0];
  std::vector<bool>& knownBuckets = knownBuckets_[transparent ? 1 : 0];
  const std::span<const DrawOrder::Bucket> buckets = order_.buckets();
  const auto belongs = [&](std::uint32_t id) {
    return id != DrawOrder::none && buckets[id].objects != 0 && buckets[id].transparent == transparent;
  };
  if (knownBuckets.empty() && order_.batches(transparent).empty()) return;
  knownObjects.resize(scene.objects().slotCount());
  knownBuckets.resize(buckets.size());
  for (std::uint32_t id = 0; id < buckets.size(); ++id) {
    if (!belongs(id) || (knownBuckets[id] && !stale_[id])) continue;
    describe(culler, id, scene);
    knownBuckets[id] = true;
  }
  scene.objects().forEach(changes, [&](std::uint32_t slot) {
    const std::uint32_t id = order_.bucketIdOf(slot);
    if (belongs(id)) {
      culler.setObject(slot, id, scene.objects()[slot].serial);
    } else if (knownObjects[slot]) {
      culler.removeObject(slot);
    }
    knownObjects[slot] = belongs(id);
  });
  for (std::uint32_t id = 0; id < buckets.size(); ++id) {
    if (belongs(id) || !knownBuckets[id]) continue;
    culler.removeMesh(id);
    knownBuckets[id] = false;
  }
}

void ComputeCulling::describe(IndirectCuller& culler, std::uint32_t id, const Scene& scene) {
  const DrawOrder::Bucket& bucket = order_.buckets()[id];
  const Mesh& mesh = scene.meshes()[bucket.mesh];
  const GpuMeshes::Placement& placement = gpuScene_.meshes[bucket.mesh];
  const MeshPart whole{
      placement.indices.first, placement.indices.count, {plain(mesh.bounds.low), plain(mesh.bounds.high)}};
  std::vector<MeshPart>& parts = partsOfMesh_[bucket.mesh];
  if (parts.empty() && bucket.triangles > mostTrianglesInPart) {
    parts = splitIntoParts(mesh.indices, {&mesh.positions[0].x, 3 * mesh.positions.size()}, whole.firstIndex);
  }
  if (parts.empty()) parts.push_back(whole);

  IndirectMesh described{bucket.batchIndex, bucket.rank, static_cast<std::int32_t>(placement.vertices.first), parts};
  if (mesh.topology != Topology::triangles) {
    described.primitives = mesh.topology == Topology::lines ? Primitives::lines : Primitives::points;
  } else if (parts.size() > 1 && !splitsMeshes_) {
    described.parts = {&whole, 1};
  } else if (bucket.triangles >= trianglesOfDenseMesh ||
             (bucket.triangles > 2 && bucket.objects <= objectsOfRareMesh)) {
    const TriangleCulling backs =
        bucket.batch.mirrored ? TriangleCulling::dropCounterClockwise : TriangleCulling::dropClockwise;
    const bool doubleSided = gpuScene_.materials.traits(bucket.batch.materialClass).doubleSided;
    described.triangleCulling = doubleSided ? TriangleCulling::keepBothSides : backs;
  }
  culler.setMesh(id, described);
}

void ComputeCulling::sizePool(const FrameClock& clock, std::uint64_t triangles) {
  // Two lists of half the triangles, until the GPU has told.
  poolIndices_ = std::max(poolIndices_, std::min(3 * triangles, largestFirstPool));
  const std::uint64_t wanted = triangles_.statistics(clock.completed).poolIndicesWanted;
  if (wanted > poolIndices_) poolIndices_ = wanted + wanted / 4;
}

Draws ComputeCulling::cullEarly(const Recording& frame, bool hasHistory) {
  if (!hasHistory) opaque_.forgetHistory();
  early_ = opaque_.cullEarly(frame.context.list(), frame.context.clock(), view_);
  frame.lap("cull_early");
  cullTriangles(frame, early_, nullptr);
  return drawsOf(early_, order_.batches(false));
}

Draws ComputeCulling::cullLate(const Recording& frame) {
  buildPyramid(frame);
  const IndirectCuller::LateDraws draws =
      opaque_.cullLate(frame.context.list(), frame.context.clock(), view_, pyramid_);
  late_ = draws.late;
  visible_ = draws.visible;
  frame.lap("cull_late");
  cullTriangles(frame, late_, &pyramid_);
  return drawsOf(late_, order_.batches(false));
}

void ComputeCulling::cullByDepth(const Recording& frame, bool retest) {
  gpu::Context& context = frame.context;
  if (retest) {
    buildPyramid(frame);
    visible_ = opaque_.cull(context.list(), context.clock(), view_, &pyramid_);
  }
  if (anyTransparent()) transparentVisible_ = transparent_.cull(context.list(), context.clock(), view_, &pyramid_);
  if (retest || anyTransparent()) frame.lap("cull_late");
  cullTriangles(frame, visible_, &pyramid_);
  cullTriangles(frame, transparentVisible_, &pyramid_);
}

void ComputeCulling::cullByQueries(const Recording& frame, const QueryResults& results, ID3D12Resource* boxOfObject) {
  gpu::Context& context = frame.context;
  visible_ = opaque_.cullByQueries(context.list(), context.clock(), view_, results, boxOfObject);
  if (anyTransparent()) {
    transparentVisible_ = transparent_.cullByQueries(context.list(), context.clock(), view_, results, boxOfObject);
  }
  frame.lap("cull_late");
  cullTriangles(frame, visible_, nullptr);
  cullTriangles(frame, transparentVisible_, nullptr);
}

Draws ComputeCulling::opaque() const {
  return drawsOf(visible_, order_.batches(false));
}

Draws ComputeCulling::transparent() const {
  return drawsOf(transparentVisible_, order_.batches(true));
}

Draws ComputeCulling::listHidden(gpu::Context& context) {
  hidden_ = opaque_.listHidden(context.list(), context.clock());
  if (anyTransparent()) transparentHidden_ = transparent_.listHidden(context.list(), context.clock());
  Draws draws = drawsOf(hidden_, order_.batches(false));
  std::ranges::move(drawsOf(transparentHidden_, order_.batches(true)), std::back_inserter(draws));
  return draws;
}

void ComputeCulling::buildPyramid(const Recording& frame) {
  ID3D12Resource* depth = frame.targets.readableDepth(frame.context);
  pyramid_.build(frame.context.list(), frame.context.clock(), view_.view, depth);
  frame.lap("depth_pyramid");
}

void ComputeCulling::cullTriangles(const Recording& frame, const DrawList& draws, const DepthPyramid* pyramid) {
  // Another camera would see the holes between the triangles that this one keeps.
  if (frame.settings.inspection.cullingCamera || !draws.hasTriangleWork) return;
  const std::optional<TriangleBuffers> buffers = gpuScene_.meshes.triangleBuffers(frame.context, poolIndices_);
  if (!buffers) return;
  triangles_.cull(frame.context.list(), frame.context.clock(), view_, draws, *buffers, pyramid);
  frame.lap("cull_triangles");
}

DrawCounts ComputeCulling::counts(std::uint64_t frame) const {
  DrawCounts counts;
  for (const CullStatistics& culled : {opaque_.statistics(frame), transparent_.statistics(frame)}) {
    if (culled.frame != frame) continue;
    counts.objectsInFrustum += culled.objectsInFrustum;
    counts.objectsDrawn += culled.objectsVisible;
    counts.trianglesInFrustum += culled.trianglesInFrustum;
    counts.trianglesTested += culled.trianglesVisible;
    counts.screensHidden += culled.viewportsHidden;
  }
  const TriangleStatistics triangles = triangles_.statistics(frame);
  counts.trianglesDrawn = counts.trianglesTested - (triangles.frame == frame ? triangles.trianglesDropped : 0);
  return counts;
}

}  // namespace tessera::render
