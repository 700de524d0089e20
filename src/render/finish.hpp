// The last pass: resolves MSAA, tone maps and encodes, from the colour buffer into the image.
#pragma once

#include <optional>
#include <tessera/renderer.hpp>

#include "render/frame_view.hpp"
#include "render/targets.hpp"

namespace tessera::render {

class Finish {
 public:
  /// An image of floats gets the samples' mean, and nothing more.
  void resolve(gpu::Context& context, Targets& targets, const Scene& scene, const FrameView& view,
               const RenderSettings& settings);

 private:
  std::array<std::optional<gpu::Kernel>, 4> kernels_;
};

}  // namespace tessera::render
