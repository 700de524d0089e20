// The draws that the GPU chooses: all of them in the indirect mode, and those for shading under predication.
#pragma once

#include <tessera/renderer.hpp>
#include <tessera/triangle_culler.hpp>
#include <vector>

#include "render/common/recording.hpp"
#include "render/resident/draws.hpp"
#include "render/resident/gpu_scene.hpp"
#include "render/visibility/mode_choice.hpp"

namespace tessera::render {

class ComputeCulling {
 public:
  ComputeCulling(const Device& device, Heaps& heaps, GpuScene& gpuScene);

  /// Starts a frame.
  void begin(const Recording& frame);

  Draws cullEarly(const Recording& frame, bool hasHistory);
  Draws cullLate(const Recording& frame);
  /// Each chooses what is shaded, once the depth is complete. `retest` is worth it if much was drawn late.
  void cullByDepth(const Recording& frame, bool retest);
  void cullByQueries(const Recording& frame, const QueryResults& results, ID3D12Resource* boxOfObject);
  /// These three follow either.
  [[nodiscard]] Draws opaque() const;
  [[nodiscard]] Draws transparent() const;
  Draws listHidden(gpu::Context& context);

  /// For a frame that has completed, and in which this class culled.
  [[nodiscard]] DrawCounts counts(std::uint64_t frame) const;

 private:
  void followMeshes(const Scene& scene);
  void followObjects(const Scene& scene);
  void follow(const Scene& scene, bool transparent, const Changes& changes);
  void describe(IndirectCuller& culler, std::uint32_t id, const Scene& scene);
  [[nodiscard]] bool anyTransparent() const { return !order_.batches(true).empty(); }
  void sizePool(const FrameClock& clock, std::uint64_t triangles);
  void buildPyramid(const Recording& frame);
  void cullTriangles(const Recording& frame, const DrawList& draws, const DepthPyramid* pyramid);

  GpuScene& gpuScene_;
  const DrawOrder& order_;
  IndirectCuller opaque_, transparent_;
  DepthPyramid pyramid_;
  TriangleCuller triangles_;

  ChangeCursor meshCursor_;
  std::uint64_t meshEpoch_ = 0;
  std::vector<std::vector<MeshPart>> partsOfMesh_;  // empty until they are needed, and once the mesh has changed
  bool meshesChanged_ = false;
  bool splitsMeshes_ = true;
  std::uint64_t orderRevision_ = 0;
  std::array<std::vector<bool>, 2> knownObjects_, knownBuckets_;  // to opaque_ and to transparent_
  std::vector<bool> stale_;                                       // of the buckets
  std::uint64_t poolIndices_ = 0;

  CullView view_;
  DrawList early_, late_, visible_, hidden_, transparentVisible_, transparentHidden_;
};

}  // namespace tessera::render
