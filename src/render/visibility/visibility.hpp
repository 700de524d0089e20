// Decides what is drawn, and issues the draws.
#pragma once

#include <span>
#include <tessera/light_culler.hpp>
#include <tessera/renderer.hpp>
#include <vector>

#include "gpu/timer.hpp"
#include "render/batch.hpp"
#include "render/frame_view.hpp"
#include "render/gpu_scene.hpp"
#include "render/targets.hpp"

namespace tessera::render {

enum class DrawSet {
  early,        ///< Opaque and masked objects, for the depth pass before the occlusion test.
  late,         ///< Those that the test found visible and that were not drawn early.
  opaque,       ///< All visible ones, in the one total order.
  transparent,  ///< From back to front.
  culled,       ///< In the frustum, but hidden. Only under Show::occlusion.
};

class Visibility {
 public:
  Visibility(const Device& device, Heaps& heaps, GpuScene& gpuScene);

  /// After the GpuScene's own update.
  void update(gpu::Context& context, const Scene& scene);
  void cullEarly(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const FrameView& view,
                 const RenderSettings& settings);
  void cullLate(gpu::Context& context, gpu::Timer& timer, const FrameView& view, Targets& targets);

  /// False if the CPU knows that the set is empty.
  [[nodiscard]] bool mayHave(DrawSet set) const;
  /// Binds the geometry and draws. The targets and the root signature are set already.
  void draw(gpu::Context& context, DrawSet set, const BindBatch& bindBatch);

  /// Around the transparent objects in the frustum, in eye space. The same in every mode: the picture
  /// depends on them.
  [[nodiscard]] std::span<const TransparentBox> transparentBoxes() const { return transparentBoxes_; }

  /// Fills in the mode and the counts of objects and triangles, for one of the last three frames, once it
  /// has completed.
  void report(FrameStatistics& statistics) const;

 private:
  struct Draw {
    Batch batch;
    D3D12_DRAW_INDEXED_ARGUMENTS arguments;
  };

  GpuScene& gpuScene_;
  std::vector<Draw> opaque_, transparent_;
  std::vector<TransparentBox> transparentBoxes_;
  D3D12_VERTEX_BUFFER_VIEW objects_{};
  std::uint64_t inFrustum_ = 0, triangles_ = 0;
};

}  // namespace tessera::render
