// What a frame shows or tells beside the lit picture: diagnostic views, frozen culling, and a picked pixel.
#pragma once

#include <array>
#include <map>

#include "gpu/readback.hpp"
#include "render/shading/shading.hpp"

namespace tessera::render {

/// views.hlsl
extern const SurfaceProgram viewsProgram;

class Inspector {
 public:
  Inspector(Shading& shading, GpuLights& lights);

  /// If culling has used the depth of another camera, draws what it kept from the real one.
  void redrawIfFrozen(const Recording& frame, const Draws& opaque);
  /// Tints the picture where they lie.
  void showCulled(const Recording& frame, const Draws& culled);
  /// Answers Inspection::pixel, frames later and without a stall. Records nothing unless the settings ask.
  void pick(const Recording& frame, const LightLists& lists);
  /// For one of the last three frames, once it has completed.
  void report(FrameStatistics& statistics) const;

 private:
  struct Question {
    glm::uvec2 pixel;
    FrameView view;
  };

  Shading& shading_;
  GpuLights& lights_;
  std::array<std::optional<gpu::Kernel>, 4> kernels_;
  gpu::Resource words_;
  gpu::Readback readback_;
  std::map<std::uint64_t, Question> questions_;  // by frame
};

}  // namespace tessera::render
