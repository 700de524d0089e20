// The texture that albedo_table.hlsl fills. It does not exist until a frame needs it.
#pragma once

#include <optional>

#include "gpu/context.hpp"

namespace tessera::render {

class AlbedoTable {
 public:
  void make(gpu::Context& context);
  gpu::Binding binding() { return texture_ ? gpu::texture(texture_) : gpu::texture(nullptr); }

 private:
  std::optional<gpu::Kernel> kernel_;
  gpu::Resource texture_;
};

}  // namespace tessera::render
