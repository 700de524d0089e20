// The one order in which opaque objects are shaded: by batch, then mesh, then serial. Of two coplanar surfaces
// the last wins, so the order depends on the scene alone, never on the mode or on earlier frames.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tessera/scene.hpp>
#include <vector>

#include "render/resident/batch.hpp"
#include "render/resident/gpu_materials.hpp"

namespace tessera::render {

class DrawOrder {
 public:
  static constexpr std::uint32_t none = ~0U;

  /// The objects of one batch and mesh. It keeps its id for as long as it has any.
  struct Bucket {
    Batch batch;
    std::uint32_t mesh = 0;
    bool transparent = false;
    bool masked = false;
    bool doubleSided = false;
    std::uint32_t triangles = 0;  ///< In each object.
    std::uint32_t objects = 0;
    std::uint32_t rank = 0;        ///< Its place in the order.
    std::uint32_t batchIndex = 0;  ///< Into batches(transparent).
  };

  /// Takes time for the objects that changed, and for all buckets if one came or went.
  void update(const Scene& scene, const GpuMaterials& materials);

  /// By id, unused ones included.
  [[nodiscard]] std::span<const Bucket> buckets() const { return buckets_; }
  /// `none` for an empty slot, and for an object with nothing to draw.
  [[nodiscard]] std::uint32_t bucketIdOf(std::uint32_t slot) const { return placings_[slot].bucket; }
  [[nodiscard]] const Bucket& bucketOf(std::uint32_t slot) const { return buckets_[bucketIdOf(slot)]; }
  [[nodiscard]] std::span<const Batch> batches(bool transparent) const {
    return transparent ? transparentBatches_ : opaqueBatches_;
  }
  /// Those of the materials that any object has.
  [[nodiscard]] std::uint32_t features() const { return features_; }

  /// Rises by one with each update in which an object came, went or changed its bucket.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// The objects that did so in the last update.
  [[nodiscard]] Changes lastChanges() const { return {restarted_, changed_}; }
  /// Whether the last update added or removed a bucket.
  [[nodiscard]] bool bucketsChanged() const { return bucketsChanged_; }

  /// Sorts objects that have buckets into the order.
  void sort(std::span<std::uint32_t> slots);

 private:
  struct Placing {
    std::uint64_t serial = 0;
    std::uint32_t generation = 0;
    std::uint32_t bucket = none;
  };

  struct SortKey {
    std::uint32_t rank;
    std::uint32_t slot;
    std::uint64_t serial;
  };

  void restart();
  void leave(std::uint32_t slot);
  void join(std::uint32_t slot, const Scene& scene, const GpuMaterials& materials);
  void rankBuckets(const GpuMaterials& materials);
  template <class Field>
  void radixSortBy(Field SortKey::* field);

  ChangeCursor cursor_;
  std::uint64_t classRevision_ = 0;
  std::uint64_t revision_ = 0;
  std::uint32_t features_ = 0;
  bool restarted_ = false;
  bool bucketsChanged_ = false;
  std::vector<Placing> placings_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint32_t> freeBuckets_;
  std::map<std::pair<Batch, std::uint32_t>, std::uint32_t> bucketIds_;
  std::vector<Batch> opaqueBatches_, transparentBatches_;
  std::vector<std::uint32_t> changed_;
  std::vector<SortKey> sortKeys_, sortScratch_;
};

}  // namespace tessera::render
