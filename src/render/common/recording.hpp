// What every stage is given while a frame is recorded.
#pragma once

#include <string_view>
#include <tessera/renderer.hpp>

#include "gpu/timer.hpp"
#include "render/common/frame_view.hpp"
#include "render/common/targets.hpp"

namespace tessera::render {

struct Recording {
  gpu::Context& context;
  gpu::Timer& timer;
  Targets& targets;
  const Scene& scene;
  const RenderSettings& settings;
  const FrameView& view;
  const FrameView& cullingView;  ///< The same, unless culling is frozen.
  float exposure;                ///< Multiplies radiance.

  /// Gives the GPU's time since the last lap this name, a literal.
  void lap(std::string_view name) const { timer.lap(context, name); }
};

}  // namespace tessera::render
