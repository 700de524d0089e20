// Decides what is drawn, and issues the draws.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <tessera/light_culler.hpp>
#include <tessera/renderer.hpp>
#include <vector>

#include "render/visibility/compute_culling.hpp"
#include "render/visibility/depth_order.hpp"
#include "render/visibility/query_groups.hpp"

namespace tessera::render {

class Visibility {
 public:
  Visibility(const Device& device, Heaps& heaps, GpuScene& gpuScene);

  /// After the GpuScene's own update. Chooses the mode, and does the CPU's share of culling.
  void update(gpu::Context& context, const Scene& scene, const FrameView& view, const RenderSettings& settings,
              const TargetDesc& targets);
  /// Before the early depth pass, between the two, and after the late one.
  void cullEarly(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const FrameView& view);
  void cullLate(gpu::Context& context, gpu::Timer& timer, const FrameView& view, Targets& targets);
  void cullForShading(gpu::Context& context, gpu::Timer& timer, const FrameView& view, Targets& targets);

  /// False if the CPU knows that the set is empty.
  [[nodiscard]] bool mayHave(DrawSet set) const;
  /// Binds the geometry and draws. The targets and the root signature are set already.
  void draw(gpu::Context& context, DrawSet set, const BindBatch& bindBatch);

  /// True while draw() binds batches that it will draw nothing with.
  [[nodiscard]] bool isWarming() const { return warming_; }

  /// Around the transparent objects in the frustum, in eye space. The same in every mode: the picture
  /// depends on them.
  [[nodiscard]] std::span<const Box> transparentBoxes() const { return transparentBoxes_; }

  [[nodiscard]] std::uint64_t trianglesInScene() const { return order_.triangles(); }

  /// After update(). All that is drawn from `view` lies within these pixels.
  Viewport reach(const Scene& scene, const FrameView& view);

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

  struct Transparent {
    float distance;
    std::uint32_t slot;
    std::uint64_t serial;
  };

  /// It is brought up to date in the frames that ask for it.
  const ObjectTree& tree(const Scene& scene);
  [[nodiscard]] Occlusion chooseMode(const FrameClock& clock, const Scene& scene, const Camera& camera,
                                     const RenderSettings& settings);
  [[nodiscard]] bool continues(const Camera& camera);
  void sortTransparent(const Scene& scene, const FrameView& view);
  DrawCounts cullOnCpu(const Scene& scene, const FrameView& view);
  [[nodiscard]] double mostScreensHidden(const Camera& camera) const;
  void warmPipelines(gpu::Context& context, bool transparent, const BindBatch& bindBatch);

  Device device_;
  Heaps& heaps_;
  GpuScene& gpuScene_;
  DrawOrder order_;
  ObjectTree tree_;
  std::uint64_t treeFrame_ = 0;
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
  bool showsCulled_ = false;
  bool pipelinesCold_ = true;
  bool warming_ = false;

  std::vector<Transparent> transparent_;
  std::vector<Box> transparentBoxes_;
  std::vector<std::uint32_t> opaqueSlots_, transparentSlots_;
  Range depthDraws_, opaqueDraws_, transparentDraws_;
};

}  // namespace tessera::render
