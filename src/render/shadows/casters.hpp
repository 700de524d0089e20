// Which objects cast into a map, as draws that can be issued again at a cost that does not depend on their number.
#pragma once

#include <vector>

#include "render/shading/scene_passes.hpp"
#include "render/shadows/caster_triangles.hpp"
#include "render/shadows/movers.hpp"
#include "render/shadows/shadow_map.hpp"

namespace tessera::render {

struct CasterList {
  /// Draws that share a face and a pipeline.
  struct Run {
    std::uint32_t face = 0;
    std::uint32_t materialSlot = 0;  ///< Stands in for the batch's class, whose name may change.
    Batch batch;
    bool frontsOnly = false;
    std::uint32_t firstDraw = 0;
    std::uint32_t drawCount = 0;
  };

  std::vector<Run> runs;
  std::uint32_t objectCount = 0;
  gpu::Resource objects;  ///< Their slots.
  gpu::Resource draws;
};

enum class CasterKind { all, still, moving };

class Casters {
 public:
  Casters(ID3D12Device* device, Heaps& heaps, GpuScene& gpuScene, ScenePasses& passes, const Movers& movers);

  /// Follows the materials. True if one has changed in a way that any map might show.
  bool update(const Scene& scene);

  void expectCascades(ID3D12Device* device, std::uint64_t trianglesInScene) {
    triangles_.expect(device, trianglesInScene);
  }

  /// Lists all that may cast into `cells`, and uploads it. Not under a predicate. A cascade's list holds for
  /// this frame only.
  void collect(gpu::Context& context, const Scene& scene, const ObjectTree& tree, const ShadowMap& map,
               const Cells& cells, CasterKind kind, CasterList& list);
  /// Into the depth target that is set.
  void draw(gpu::Context& context, const ShadowMap& map, CasterList& list);

 private:
  struct Role {
    std::uint32_t generation = 0;
    bool casts = false;
    bool masked = false;
    bool glows = false;

    friend bool operator==(const Role&, const Role&) = default;
  };
  struct Item {
    std::uint64_t order;  // the run in the high half, the mesh in the low
    std::uint32_t object;
    bool dense;
  };

  [[nodiscard]] CasterList::Run runOf(const Scene& scene, const Object& object, const ShadowMap& map,
                                      std::uint32_t face) const;
  void upload(gpu::Context& context, const Scene& scene, const ShadowMap& map, std::span<const Item> items,
              bool cullsTriangles, CasterList& list);

  GpuScene& gpuScene_;
  ScenePasses& passes_;
  const Movers& movers_;
  CasterTriangles triangles_;
  Ref<ID3D12CommandSignature> signature_;
  ChangeCursor cursor_;
  std::vector<Role> roles_;
};

}  // namespace tessera::render
