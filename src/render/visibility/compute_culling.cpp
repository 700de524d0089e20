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

void drawList(gpu::Context& context, const DrawList& draws, std::span<const Batch> batches,
              const BindBatch& bindBatch) {
  if (draws.batches.empty()) return;
  context.list()->IASetVertexBuffers(objectStream, 1, &draws.objectIds);
  for (std::uint32_t i = 0; i < batches.size(); ++i) {
    bindBatch(batches[i]);
    draws.draw(context.list(), i);
  }
}

}  // namespace

ComputeCulling::ComputeCulling(const Device& device, Heaps& heaps, GpuScene& gpuScene, const DrawOrder& order)
    : gpuScene_(gpuScene),
      order_(order),

      opaque_(device.get(), heaps.takeRange(IndirectCuller::descriptorCount)),
      transparent_(device.get(), heaps.takeRange(IndirectCuller::descriptorCount)),
      pyramid_(device.get(), heaps.takeRange(DepthPyramid::descriptorCount)),
      triangles_(device.get(), heaps.takeRange(TriangleCuller::descriptorCount)) {}

void ComputeCulling::begin(gpu::Context& context, const Scene& scene, const FrameView& view,
                           std::span<const std::uint32_t> transparent, bool cullsTriangles) {
  cullsTriangles_ = cullsTriangles;
  followMeshes(scene);
  if (meshesChanged_ || orderRevision_ != order_.revision()) {
    followObjects(scene);
    followTransparent(scene, transparent);
  } else if (!std::ranges::equal(transparent, transparentSlots_)) {
    followTransparent(scene, transparent);
  }
  sizePool(context.clock());
  gpu::Resource& instances = gpuScene_.objects.instances();
  context.transition(instances, gpu::shaderRead);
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
    knownObjects_.clear();
    knownBuckets_.clear();
  }
  const std::span<const DrawOrder::Bucket> buckets = order_.buckets();
  const auto isOpaque = [&](std::uint32_t id) {
    return id != DrawOrder::none && buckets[id].objects != 0 && !buckets[id].transparent;
  };
  knownObjects_.resize(scene.objects().slotCount());
  knownBuckets_.resize(buckets.size());

  std::uint64_t parts = 0;
  for (const DrawOrder::Bucket& bucket : buckets)
    parts += std::uint64_t{bucket.objects} * (1 + bucket.triangles / mostTrianglesInPart);
  const bool resplit = std::exchange(splitsMeshes_, parts <= mostParts) != (parts <= mostParts);
  const bool all = changes.everything || order_.bucketsChanged() || resplit;
  // A mesh may be in several buckets, so none is split afresh until all of those are found.
  for (std::uint32_t id = 0; id < buckets.size(); ++id) {
    if (isOpaque(id) && (all || partsOfMesh_[buckets[id].mesh].empty())) knownBuckets_[id] = false;
  }
  for (std::uint32_t id = 0; id < buckets.size(); ++id) {
    if (!isOpaque(id) || knownBuckets_[id]) continue;
    describe(opaque_, id, scene, buckets[id], buckets[id].batchIndex, buckets[id].rank);
    knownBuckets_[id] = true;
  }
  scene.objects().forEach(changes, [&](std::uint32_t slot) {
    const std::uint32_t id = order_.bucketIdOf(slot);
    if (isOpaque(id)) {
      opaque_.setObject(slot, id, scene.objects()[slot].serial);
    } else if (knownObjects_[slot]) {
      opaque_.removeObject(slot);
    }
    knownObjects_[slot] = isOpaque(id);
  });
  for (std::uint32_t id = 0; id < buckets.size(); ++id) {
    if (isOpaque(id) || !knownBuckets_[id]) continue;
    opaque_.removeMesh(id);
    knownBuckets_[id] = false;
  }
}

// The order changes with the camera. Each run of one bucket is a mesh to the culler, and each run of one batch a batch.
void ComputeCulling::followTransparent(const Scene& scene, std::span<const std::uint32_t> slots) {
  transparentSlots_.assign(slots.begin(), slots.end());
  transparentBatches_.clear();
  transparent_.clear();
  std::uint32_t runs = 0;
  const DrawOrder::Bucket* previous = nullptr;
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    const DrawOrder::Bucket& bucket = order_.bucketOf(slots[i]);
    if (slots.size() <= mostTransparentDrawnAlone) previous = nullptr;
    if (previous == nullptr || previous->batch != bucket.batch) transparentBatches_.push_back(bucket.batch);
    if (std::exchange(previous, &bucket) != &bucket) {
      describe(transparent_, runs++, scene, bucket, static_cast<std::uint32_t>(transparentBatches_.size() - 1), i);
    }
    transparent_.setObject(slots[i], runs - 1, i);
  }
}

void ComputeCulling::describe(IndirectCuller& culler, std::uint32_t id, const Scene& scene,
                              const DrawOrder::Bucket& bucket, std::uint32_t batch, std::uint32_t rank) {
  const Mesh& mesh = scene.meshes()[bucket.mesh];
  const GpuMeshes::Placement& placement = gpuScene_.meshes[bucket.mesh];
  const MeshPart whole{
      placement.indices.first, placement.indices.count, {plain(mesh.bounds.low), plain(mesh.bounds.high)}};
  std::vector<MeshPart>& parts = partsOfMesh_[bucket.mesh];
  if (parts.empty() && bucket.triangles > mostTrianglesInPart) {
    parts = splitIntoParts(mesh.indices, {&mesh.positions[0].x, 3 * mesh.positions.size()}, whole.firstIndex);
  }
  if (parts.empty()) parts.push_back(whole);

  IndirectMesh described{batch, rank, static_cast<std::int32_t>(placement.vertices.first), parts};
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

void ComputeCulling::sizePool(const FrameClock& clock) {
  // Two lists of half the triangles, until the GPU has told.
  poolIndices_ = std::max(poolIndices_, std::min(3 * order_.triangles(), largestFirstPool));
  const std::uint64_t wanted = triangles_.statistics(clock.completed).poolIndicesWanted;
  if (wanted > poolIndices_) poolIndices_ = wanted + wanted / 4;
}

void ComputeCulling::cullEarly(gpu::Context& context, gpu::Timer& timer, bool hasHistory) {
  if (!hasHistory) opaque_.forgetHistory();
  early_ = opaque_.cullEarly(context.list(), context.clock(), view_);
  timer.lap(context, "cull_early");
  cullTriangles(context, timer, early_, nullptr);
}

void ComputeCulling::cullLate(gpu::Context& context, gpu::Timer& timer, Targets& targets) {
  buildPyramid(context, timer, targets);
  const IndirectCuller::LateDraws draws = opaque_.cullLate(context.list(), context.clock(), view_, pyramid_);
  late_ = draws.late;
  visible_ = draws.visible;
  timer.lap(context, "cull_late");
  cullTriangles(context, timer, late_, &pyramid_);
}

void ComputeCulling::cullByDepth(gpu::Context& context, gpu::Timer& timer, Targets& targets, bool retest) {
  if (retest) {
    buildPyramid(context, timer, targets);
    visible_ = opaque_.cull(context.list(), context.clock(), view_, &pyramid_);
  }
  if (!transparentSlots_.empty())
    transparentVisible_ = transparent_.cull(context.list(), context.clock(), view_, &pyramid_);
  if (retest || !transparentSlots_.empty()) timer.lap(context, "cull_late");
  cullTriangles(context, timer, visible_, &pyramid_);
  cullTriangles(context, timer, transparentVisible_, &pyramid_);
}

void ComputeCulling::cullByQueries(gpu::Context& context, gpu::Timer& timer, const QueryResults& results,
                                   ID3D12Resource* boxOfObject) {
  visible_ = opaque_.cullByQueries(context.list(), context.clock(), view_, results, boxOfObject);
  if (!transparentSlots_.empty()) {
    transparentVisible_ = transparent_.cullByQueries(context.list(), context.clock(), view_, results, boxOfObject);
  }
  timer.lap(context, "cull_late");
  cullTriangles(context, timer, visible_, nullptr);
  cullTriangles(context, timer, transparentVisible_, nullptr);
}

void ComputeCulling::listHidden(gpu::Context& context) {
  hidden_ = opaque_.listHidden(context.list(), context.clock());
  if (!transparentSlots_.empty()) transparentHidden_ = transparent_.listHidden(context.list(), context.clock());
}

void ComputeCulling::buildPyramid(gpu::Context& context, gpu::Timer& timer, Targets& targets) {
  ID3D12Resource* depth = targets.readableDepth(context);
  pyramid_.build(context.list(), context.clock(), view_.view, depth);
  timer.lap(context, "depth_pyramid");
}

void ComputeCulling::cullTriangles(gpu::Context& context, gpu::Timer& timer, const DrawList& draws,
                                   const DepthPyramid* pyramid) {
  if (!cullsTriangles_ || !draws.hasTriangleWork) return;
  const std::optional<TriangleBuffers> buffers = gpuScene_.meshes.triangleBuffers(context, poolIndices_);
  if (!buffers) return;
  triangles_.cull(context.list(), context.clock(), view_, draws, *buffers, pyramid);
  timer.lap(context, "cull_triangles");
}

void ComputeCulling::draw(gpu::Context& context, DrawSet set, const BindBatch& bindBatch) const {
  if (set != DrawSet::transparent) {
    const DrawList& draws = set == DrawSet::early    ? early_
                            : set == DrawSet::late   ? late_
                            : set == DrawSet::opaque ? visible_
                                                     : hidden_;
    drawList(context, draws, order_.batches(false), bindBatch);
  }
  if (set == DrawSet::transparent || set == DrawSet::culled) {
    drawList(context, set == DrawSet::culled ? transparentHidden_ : transparentVisible_, transparentBatches_,
             bindBatch);
  }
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
