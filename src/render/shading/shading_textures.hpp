// The textures that shading makes for itself. Neither exists until a frame needs it.
#pragma once

#include <optional>

#include "render/targets.hpp"

namespace tessera::render {

/// See albedo_table.hlsl.
class AlbedoTable {
 public:
  void make(gpu::Context& context);
  gpu::Binding binding() { return texture_ ? gpu::texture(texture_) : gpu::texture(nullptr); }

 private:
  std::optional<gpu::Kernel> kernel_;
  gpu::Resource texture_;
};

/// A resolved and mipmapped copy of the colour buffer, for glass that bends or blurs what lies behind it.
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
