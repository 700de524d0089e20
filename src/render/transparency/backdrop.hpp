// A resolved and mipmapped copy of the colour buffer, for glass that bends or blurs what lies behind it.
#pragma once

#include <array>
#include <optional>

#include "render/common/targets.hpp"

namespace tessera::render {

class Backdrop {
 public:
  /// Once a frame, before binding().
  void prepare(gpu::Context& context, const TargetDesc& targets, bool needed);
  /// Overwrites the list's pipeline and compute state, and takes the colour buffer out of its drawing state.
  void copy(gpu::Context& context, Targets& targets);
  gpu::Binding binding() { return texture_ ? gpu::texture(texture_) : gpu::texture(nullptr); }

 private:
  std::array<std::optional<gpu::Kernel>, 2> kernels_;
  TargetDesc desc_;
  gpu::Resource texture_;
};

}  // namespace tessera::render
