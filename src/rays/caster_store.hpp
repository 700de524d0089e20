// What a Casters holds, and its copy on the GPU.
#pragma once

#include "gpu/mirror.hpp"
#include "gpu/range_allocator.hpp"
#include "rays/instances.hpp"
#include "rays/surfaces.hpp"

namespace tessera::rays {

class CasterStore {
 public:
  explicit CasterStore(ParallelFor threads);

  /// Null removes it.
  void setMesh(std::uint32_t id, const CasterMesh* mesh);

  /// Records the upload of what changed.
  void upload(gpu::Context& context);

  /// A tag for each tree of the top level, as of the last upload.
  [[nodiscard]] std::uint32_t rootTags() const;

  Instances instances;
  Surfaces surfaces;
  gpu::Resource slots;
  gpu::Mirror instanceRecords{"the casters' instances"};

 private:
  using InstanceRecord = std::array<hlsl::uint4, hlsl::tesseraInstanceRows>;

  struct MeshPlace {
    gpu::Range slots;
    bool unwritten = false;
  };

  void placeTrees();
  void uploadMeshes(gpu::Context& context);
  void uploadTrees(gpu::Context& context);
  void uploadInstances(gpu::Context& context);
  [[nodiscard]] std::uint32_t slotOf(std::uint32_t tree, std::uint32_t spot) const;
  [[nodiscard]] Slot pack(std::uint32_t tree, std::uint32_t spot) const;
  [[nodiscard]] InstanceRecord pack(std::uint32_t id) const;

  ID3D12Device* device_ = nullptr;
  gpu::RangeAllocator ranges_;
  std::vector<MeshPlace> meshPlaces_;
  std::array<gpu::Range, Instances::treeCount> treePlaces_{};
  std::vector<std::uint32_t> unwrittenMeshes_, changedSlots_;
};

}  // namespace tessera::rays
