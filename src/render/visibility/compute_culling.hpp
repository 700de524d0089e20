// The draws that the GPU chooses: all of them in the indirect mode, and those for shading under predication.
#pragma once

#include <tessera/renderer.hpp>
#include <tessera/triangle_culler.hpp>
#include <vector>

#include "gpu/timer.hpp"
#include "render/frame_view.hpp"
#include "render/gpu_scene.hpp"
#include "render/targets.hpp"
#include "render/visibility/draw_order.hpp"
#include "render/visibility/draw_set.hpp"
#include "render/visibility/mode_choice.hpp"

namespace tessera::render {

class ComputeCulling {
 public:
  ComputeCulling(const Device& device, Heaps& heaps, GpuScene& gpuScene, const DrawOrder& order);

  /// Starts a frame. `transparent` are the slots in the frustum, from back to front.
  void begin(gpu::Context& context, const Scene& scene, const FrameView& view,
             std::span<const std::uint32_t> transparent, bool cullsTriangles);

  void cullEarly(gpu::Context& context, gpu::Timer& timer, bool hasHistory);
  void cullLate(gpu::Context& context, gpu::Timer& timer, Targets& targets);
  /// Makes the sets for shading, once the depth is complete. `retest` is worth it if much was drawn late.
  void cullByDepth(gpu::Context& context, gpu::Timer& timer, Targets& targets, bool retest);
  void cullByQueries(gpu::Context& context, gpu::Timer& timer, const QueryResults& results,
                     ID3D12Resource* boxOfObject);
  /// Makes DrawSet::culled.
  void listHidden(gpu::Context& context);

  void draw(gpu::Context& context, DrawSet set, const BindBatch& bindBatch) const;

  /// For a frame that has completed, and in which this class culled.
  [[nodiscard]] DrawCounts counts(std::uint64_t frame) const;

 private:
  void followMeshes(const Scene& scene);
  void followObjects(const Scene& scene);
  void followTransparent(const Scene& scene, std::span<const std::uint32_t> slots);
  void describe(IndirectCuller& culler, std::uint32_t id, const Scene& scene, const DrawOrder::Bucket& bucket,
                std::uint32_t batch, std::uint32_t rank);
  void sizePool(const FrameClock& clock);
  void buildPyramid(gpu::Context& context, gpu::Timer& timer, Targets& targets);
  void cullTriangles(gpu::Context& context, gpu::Timer& timer, const DrawList& draws, const DepthPyramid* pyramid);

  GpuScene& gpuScene_;
  const DrawOrder& order_;
  bool cullsTriangles_ = true;
  IndirectCuller opaque_, transparent_;
  DepthPyramid pyramid_;
  TriangleCuller triangles_;

  ChangeCursor meshCursor_;
  std::uint64_t meshEpoch_ = 0;
  std::vector<std::vector<MeshPart>> partsOfMesh_;  // empty until they are needed, and once the mesh has changed
  bool meshesChanged_ = false;
  bool splitsMeshes_ = true;
  std::uint64_t orderRevision_ = 0;
  std::vector<bool> knownObjects_, knownBuckets_;
  std::vector<std::uint32_t> transparentSlots_;
  std::vector<Batch> transparentBatches_;
  std::uint64_t poolIndices_ = 0;

  CullView view_;
  DrawList early_, late_, visible_, hidden_, transparentVisible_, transparentHidden_;
};

}  // namespace tessera::render
