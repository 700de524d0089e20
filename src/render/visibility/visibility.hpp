// Chooses what is drawn, in one of the three occlusion modes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "render/visibility/compute_culling.hpp"
#include "render/visibility/depth_order.hpp"
#include "render/visibility/query_groups.hpp"

namespace tessera::render {

struct VisibleDraws {
  Draws opaque;  ///< With the masked ones, in the DrawOrder.
  Draws transparent;
  Draws culled;  ///< In the frustum, but hidden. Only under Show::occlusion.
};

class Visibility {
 public:
  Visibility(const Device& device, Heaps& heaps, GpuScene& gpuScene);

  /// After the GpuScene's own update. Chooses the mode, and does the CPU's share of culling.
  void update(const Recording& frame);
  /// For the depth pass before the occlusion test.
  Draws cullEarly(const Recording& frame);
  /// What that test finds visible and was not drawn early.
  Draws cullLate(const Recording& frame);
  /// Once the depth is complete.
  VisibleDraws cullForShading(const Recording& frame);

  /// Fills in the mode and the counts of objects and triangles, for one of the last three frames, once it
  /// has completed.
  void report(FrameStatistics& statistics) const;

 private:
  struct Record {
    std::uint64_t frame = 0;
    Occlusion mode = Occlusion::off;
    bool hasHistory = false;
    DrawCounts counts;  // in `off`; the GPU has those of the other modes
  };

  [[nodiscard]] Occlusion chooseMode(const Recording& frame);
  [[nodiscard]] bool continues(const Camera& camera);
  DrawCounts cullOnCpu(const Scene& scene, const FrameView& view);
  [[nodiscard]] double mostScreensHidden(const Camera& camera) const;
  [[nodiscard]] Draws drawsOf(Range runs) const;

  Device device_;
  Heaps& heaps_;
  GpuScene& gpuScene_;
  ObjectTree tree_;  // brought up to date in the frames that use it
  ModeChoice choice_;
  DepthOrder depthOrder_;
  DrawRuns runs_;
  std::optional<ComputeCulling> compute_;
  std::optional<QueryGroups> groups_;

  Record now_;
  std::array<Record, 4> records_{};
  std::uint64_t lastFrameLearnt_ = 0;
  ChangeCursor objectCursor_;
  Camera camera_;
  double cameraStepMetres_ = 0;
  TargetDesc targets_;

  std::vector<std::uint32_t> opaqueSlots_, transparentSlots_;
  Range depthRuns_, opaqueRuns_, transparentRuns_;
};

}  // namespace tessera::render
