// Answers RenderSettings::inspection from a finished frame's buffers, frames later and without a stall.
#pragma once

#include <array>
#include <map>
#include <tessera/renderer.hpp>

#include "gpu/readback.hpp"
#include "render/frame_view.hpp"
#include "render/gpu_lights.hpp"
#include "render/shading/scene_passes.hpp"
#include "render/targets.hpp"

namespace tessera::render {

class Inspector {
 public:
  Inspector();

  /// After shading. Records nothing unless the settings ask something.
  void record(gpu::Context& context, Targets& targets, GpuLights& lights, const LightLists& lists,
              const FrameView& view, const RenderSettings& settings);
  /// Fills in the findings, for one of the last three frames, once it has completed.
  void report(FrameStatistics& statistics) const;

 private:
  struct Question {
    std::optional<glm::uvec2> pixel;
    bool meter = false;
    FrameView view;
  };

  std::array<std::optional<gpu::Kernel>, 4> kernels_;
  gpu::Resource words_;
  gpu::Readback readback_;
  std::map<std::uint64_t, Question> questions_;  // by frame
};

}  // namespace tessera::render
