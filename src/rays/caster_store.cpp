#include "rays/caster_store.hpp"

#include <bit>

#include "gpu/check.hpp"
#include "rays/chunks.hpp"

namespace tessera::rays {
namespace {

hlsl::uint4 rowOf(const Double3& v, std::uint32_t last) {
  const auto bits = [](double value) { return std::bit_cast<std::uint32_t>(toFloat(value)); };
  return {bits(v[0]), bits(v[1]), bits(v[2]), last};
}

}  // namespace

CasterStore::CasterStore(ParallelFor threads) : instances(std::move(threads)) {
  ranges_.allocate(hlsl::tesseraFirstRoot + Instances::treeCount);
}

void CasterStore::setMesh(std::uint32_t id, const CasterMesh* mesh) {
  gpu::require(mesh == nullptr || mesh->tree_, "the CasterMesh has been moved from");
  instances.setMesh(id, mesh != nullptr ? mesh->tree_ : nullptr);
  meshPlaces_.resize(instances.meshes().size());
  MeshPlace& place = meshPlaces_[id];
  if (const std::uint32_t count = mesh != nullptr ? mesh->tree_->slotCount : 0; count != place.slots.count) {
    ranges_.release(place.slots);
    place.slots = ranges_.allocate(count);
  }
  if (!std::exchange(place.unwritten, true)) unwrittenMeshes_.push_back(id);
}

void CasterStore::upload(gpu::Context& context) {
  if (device_ == nullptr) device_ = context.device();
  gpu::require(device_ == context.device(), "the Casters belong to another device");
  instances.settle();
  placeTrees();
  gpu::require(3 * ranges_.end() <= gpu::mostBufferElements,
               "the meshes that cast have more than about 40 million triangles: turn shadows off", ErrorKind::limit);
  surfaces.upload(context);

  // With room for the smaller trees, which are not worth growing by half.
  const std::uint64_t spare = slots ? 0 : treePlaces_[0].count / 8 + 1024;
  context.reserve(slots, sizeof(Slot) * (ranges_.end() + spare), "the casters' hierarchy",
                  gpu::Context::Contents::keep);
  uploadMeshes(context);
  uploadTrees(context);
  uploadInstances(context);
  instances.forgetChanges();
}

void CasterStore::placeTrees() {
  for (std::uint32_t tree = 0; tree < Instances::treeCount; ++tree) {
    if (instances.trees()[tree].isNew()) ranges_.release(std::exchange(treePlaces_[tree], {}));
  }
  for (std::uint32_t tree = 0; tree < Instances::treeCount; ++tree) {
    const auto spots = static_cast<std::uint32_t>(instances.trees()[tree].spots().size());
    if (instances.trees()[tree].isNew() && spots != 0) treePlaces_[tree] = ranges_.allocate(spots - 1);
  }
}

// Meshes that lie side by side share a copy.
void CasterStore::uploadMeshes(gpu::Context& context) {
  const auto placeOf = [&](std::uint32_t id) { return meshPlaces_[id].slots; };
  for (const std::uint32_t id : unwrittenMeshes_) meshPlaces_[id].unwritten = false;
  std::erase_if(unwrittenMeshes_, [&](std::uint32_t id) { return placeOf(id).count == 0; });
  std::ranges::sort(unwrittenMeshes_, {}, [&](std::uint32_t id) { return placeOf(id).first; });
  for (auto mesh = unwrittenMeshes_.begin(); mesh != unwrittenMeshes_.end();) {
    const std::uint32_t first = placeOf(*mesh).first;
    std::uint32_t end = first;
    auto last = mesh;
    for (; last != unwrittenMeshes_.end() && placeOf(*last).first == end; ++last) end += placeOf(*last).count;
    auto next = context.write<Slot>(slots, first, end - first).begin();
    for (; mesh != last; ++mesh) next = std::ranges::copy(instances.meshes()[*mesh].tree->slots(), next).out;
  }
  unwrittenMeshes_.clear();
}

void CasterStore::uploadTrees(gpu::Context& context) {
  changedSlots_.clear();
  for (std::uint32_t tree = 0; tree < Instances::treeCount; ++tree) {
    for (const std::uint32_t spot : instances.trees()[tree].changedSpots()) changedSlots_.push_back(slotOf(tree, spot));
    const auto [first, count] = treePlaces_[tree];
    if (!instances.trees()[tree].isNew() || count == 0) continue;
    context.write<Slot>(slots, slotOf(tree, 0), 1)[0] = pack(tree, 0);
    const std::span<Slot> written = context.write<Slot>(slots, first, count);
    forEachIndex(instances.threads(), count,
                 [&](std::size_t i) { written[i] = pack(tree, static_cast<std::uint32_t>(i + 1)); });
  }
  auto next = context.scatter<Slot>(slots, changedSlots_).begin();
  for (std::uint32_t tree = 0; tree < Instances::treeCount; ++tree) {
    for (const std::uint32_t spot : instances.trees()[tree].changedSpots()) *next++ = pack(tree, spot);
  }
}

void CasterStore::uploadInstances(gpu::Context& context) {
  instanceRecords.update(
      context, instances.all().size(), false, instances.unwritten(), [&](std::uint32_t id) { return pack(id); },
      [&](std::size_t count, const auto& visit) { forEachRun(instances.threads(), count, visit); });
}

std::uint32_t CasterStore::rootTags() const {
  std::uint32_t tags = 0;
  for (std::uint32_t tree = 0; tree < Instances::treeCount; ++tree) {
    if (treePlaces_[tree].count != 0) tags |= (hlsl::tesseraNodeTag | hlsl::tesseraPresentTag) << 8 * tree;
  }
  return tags;
}

std::uint32_t CasterStore::slotOf(std::uint32_t tree, std::uint32_t spot) const {
  return spot == 0 ? hlsl::tesseraFirstRoot + tree : treePlaces_[tree].first + spot - 1;
}

Slot CasterStore::pack(std::uint32_t tree, std::uint32_t spot) const {
  const InstanceTree::Spot& leaf = instances.trees()[tree].spots()[spot];
  if (leaf.children != 0) return instances.trees()[tree].nodeAt(spot, slotOf(tree, leaf.first) - slotOf(tree, spot));
  if (isEmpty(leaf.box)) return {};
  const Instances::Instance& instance = instances.all()[leaf.first];
  const Placing placing(instance.transform);
  const Matrix inverse = placing.inverse();
  const float size = toFloat(placing.sizeOf(instances.meshOf(instance).bounds));
  return std::bit_cast<Slot>(std::array{rowOf(inverse[0], leaf.first),
                                        rowOf(inverse[1], leaf.link.bits + meshPlaces_[instance.mesh].slots.first),
                                        rowOf(inverse[2], std::bit_cast<std::uint32_t>(size))});
}

CasterStore::InstanceRecord CasterStore::pack(std::uint32_t id) const {
  const Instances::Instance& instance = instances.all()[id];
  if (instance.firstSpot == none) return {};
  const MeshTree& mesh = instances.meshOf(instance);
  const Placing placing(instance.transform);
  const auto [centre, half] = placing.around(mesh.bounds);
  auto rows = std::bit_cast<std::array<hlsl::uint4, 4>>(instance.transform);
  const auto distortion = static_cast<std::uint32_t>(15 * placing.distortion() - 14.5);
  rows[3][3] = instance.surface | distortion << hlsl::tesseraDistortionShift |
               (placing.isMirrored() ? hlsl::tesseraMirrored : 0);
  return {rows[0], rows[1], rows[2], rows[3], rowOf(centre, mesh.treeSlots()), rowOf(half, mesh.attributes)};
}

}  // namespace tessera::rays
