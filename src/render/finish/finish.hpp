// The last pass: resolves MSAA, tone maps and encodes, from the colour buffer into the image.
#pragma once

#include <array>
#include <optional>

#include "render/common/recording.hpp"
#include "render/transparency/transparent_layers.hpp"

namespace tessera::render {

class Finish {
 public:
  /// An image of floats gets the samples' mean and nothing more, or for depth and normals the first sample.
  void resolve(const Recording& frame, const Composite& composite);

 private:
  std::array<std::optional<gpu::Kernel>, 6> kernels_;
};

}  // namespace tessera::render
