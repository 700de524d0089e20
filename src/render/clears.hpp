// Clears no more of the targets than a frame needs. On a card without fast clears, as the H100 is, clearing a sample
// takes as long as drawing it.
#pragma once

#include <map>

#include "render/targets.hpp"

namespace tessera::render {

class Clears {
 public:
  /// Makes all depth 0. Until the next call, surfaces are drawn only within `reach`.
  void depth(gpu::Context& context, Targets& targets, const Viewport& reach);

  /// What the shading that follows will write over.
  struct Overwritten {
    bool surfaces = false;    ///< Every sample that has depth.
    bool background = false;  ///< Every other.
  };
  /// Makes all other colour 0, once the depth is finished.
  void colour(gpu::Context& context, Targets& targets, Overwritten overwritten);

  /// Outside these, all is 0 until the next clear.
  [[nodiscard]] const Viewport& depthUsed() const { return depthUsed_; }
  [[nodiscard]] const Viewport& colourUsed() const { return colourUsed_; }

 private:
  void drawBackground(gpu::Context& context, Targets& targets, const Viewport& area);

  TargetDesc desc_;
  Viewport depthUsed_, colourUsed_;
  Ref<ID3D12RootSignature> root_;
  std::map<std::pair<std::uint32_t, DXGI_FORMAT>, Ref<ID3D12PipelineState>> pipelines_;
};

}  // namespace tessera::render
