#include "render/resident/draw_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/matrix.hpp>
#include <numeric>

namespace tessera::render {
namespace {

bool isMirrored(const Object& object) {
  return glm::determinant(glm::dmat3(object.worldFromObject.linear)) < 0;
}

}  // namespace

void DrawOrder::update(const Scene& scene, const GpuMaterials& materials) {
  const Table<Object>& objects = scene.objects();
  if (std::exchange(classRevision_, materials.classRevision()) != materials.classRevision()) cursor_ = {};
  const Changes changes = objects.changesSince(cursor_);
  restarted_ = bucketsChanged_ = changes.everything;
  if (restarted_) restart();
  placings_.resize(objects.slotCount());

  // All leave before any joins: a bucket's mesh or class may have been replaced along with all its objects.
  changed_.clear();
  for (const std::uint32_t slot : changes.slots) {
    const std::uint32_t generation = objects.handle(slot).generation;
    const bool same = std::exchange(placings_[slot].generation, generation) == generation;
    if (same && (bucketIdOf(slot) == none || bucketOf(slot).batch.mirrored == isMirrored(objects[slot]))) continue;
    leave(slot);
    changed_.push_back(slot);
  }
  objects.forEach(lastChanges(), [&](std::uint32_t slot) { join(slot, scene, materials); });
  if (restarted_ || !changed_.empty()) ++revision_;
  if (bucketsChanged_) rankBuckets(materials);
}

void DrawOrder::restart() {
  placings_.clear();
  buckets_.clear();
  freeBuckets_.clear();
  bucketIds_.clear();
}

void DrawOrder::leave(std::uint32_t slot) {
  const std::uint32_t id = std::exchange(placings_[slot].bucket, none);
  if (id == none) return;
  Bucket& bucket = buckets_[id];
  if (--bucket.objects != 0) return;
  bucketIds_.erase({bucket.batch, bucket.mesh});
  freeBuckets_.push_back(id);
  bucketsChanged_ = true;
}

void DrawOrder::join(std::uint32_t slot, const Scene& scene, const GpuMaterials& materials) {
  Placing& placing = placings_[slot];
  placing.generation = scene.objects().handle(slot).generation;
  if (!scene.objects().alive(slot)) return;
  const Object& object = scene.objects()[slot];
  const Mesh& mesh = scene.meshes()[object.mesh.slot];
  if (mesh.indices.empty()) return;

  const Batch batch{materials.classOf(object.material.slot), mesh.topology, isMirrored(object), !mesh.normals.empty(),
                    !mesh.colours.empty()};
  const auto [known, isNew] = bucketIds_.try_emplace({batch, object.mesh.slot});
  if (isNew) {
    if (freeBuckets_.empty()) {
      freeBuckets_.push_back(static_cast<std::uint32_t>(buckets_.size()));
      buckets_.emplace_back();
    }
    known->second = freeBuckets_.back();
    freeBuckets_.pop_back();
    const MaterialTraits& traits = materials.traits(object.material.slot);
    buckets_[known->second] = {batch,         object.mesh.slot,   traits.transparent,
                               traits.masked, traits.doubleSided, static_cast<std::uint32_t>(mesh.triangleCount())};
    bucketsChanged_ = true;
  }
  placing.bucket = known->second;
  placing.serial = object.serial;
  ++buckets_[placing.bucket].objects;
}

void DrawOrder::rankBuckets(const GpuMaterials& materials) {
  features_ = 0;
  opaqueBatches_.clear();
  transparentBatches_.clear();
  std::uint32_t rank = 0;
  for (const auto& [key, id] : bucketIds_) {
    Bucket& bucket = buckets_[id];
    std::vector<Batch>& batches = bucket.transparent ? transparentBatches_ : opaqueBatches_;
    if (batches.empty() || batches.back() != bucket.batch) batches.push_back(bucket.batch);
    bucket.batchIndex = static_cast<std::uint32_t>(batches.size() - 1);
    bucket.rank = rank++;
    features_ |= materials.traits(bucket.batch.materialClass).features;
  }
}

// Stable, and several times faster than comparing for the tens of thousands of objects that a frustum can hold.
template <class Field>
void DrawOrder::radixSortBy(Field SortKey::* field) {
  constexpr std::uint64_t digits = 512;
  Field bits = 0;
  for (const SortKey& key : sortKeys_) bits |= key.*field;
  sortScratch_.resize(sortKeys_.size());
  for (std::uint32_t shift = 0; bits != 0; bits /= digits, shift += std::countr_zero(digits)) {
    std::array<std::uint32_t, digits> next{};
    for (const SortKey& key : sortKeys_) ++next[(key.*field >> shift) % digits];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const SortKey& key : sortKeys_) sortScratch_[next[(key.*field >> shift) % digits]++] = key;
    sortKeys_.swap(sortScratch_);
  }
}

void DrawOrder::sort(std::span<std::uint32_t> slots) {
  constexpr std::size_t mostToCompare = 64;
  sortKeys_.clear();
  for (const std::uint32_t slot : slots) sortKeys_.push_back({bucketOf(slot).rank, slot, placings_[slot].serial});
  if (slots.size() <= mostToCompare) {
    std::ranges::sort(sortKeys_, {}, [](const SortKey& key) { return std::pair(key.rank, key.serial); });
  } else {
    radixSortBy(&SortKey::serial);
    radixSortBy(&SortKey::rank);
  }
  std::ranges::transform(sortKeys_, slots.begin(), &SortKey::slot);
}

}  // namespace tessera::render
