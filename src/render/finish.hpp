// The last pass: resolves MSAA, tone maps and encodes, from the colour buffer into the image.
#pragma once

#include <optional>
#include <tessera/renderer.hpp>
#include <tuple>

#include "render/frame_view.hpp"
#include "render/targets.hpp"

namespace tessera::render {

class Finish {
 public:
  /// An image of floats gets the samples' mean, and nothing more. The colour buffer is 0 outside `used`.
  void resolve(gpu::Context& context, Targets& targets, const Viewport& used, const Scene& scene, const FrameView& view,
               const RenderSettings& settings);

 private:
  std::array<std::optional<gpu::Kernel>, 4> kernels_;
  // What the image was last finished as. Outside used_, it shows the empty background of that.
  std::tuple<TargetDesc, Background> last_;
  Viewport used_;
};

}  // namespace tessera::render
