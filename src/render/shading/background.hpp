// Colours the samples that no surface covers: with the sky, or with zero.
//
// A special path: the colour buffer is not cleared, as this and the surfaces write every sample once. On a card without
// fast clears, clearing a sample takes as long as drawing it. docs/performance.md has what it gains.
#pragma once

#include <map>
#include <tuple>

#include "render/common/recording.hpp"
#include "render/lighting/environment/environment_light.hpp"

namespace tessera::render {

class BackgroundPass {
 public:
  /// Before the opaque surfaces are shaded. `features` are those of their materials.
  static void clearIfNeeded(const Recording& frame, std::uint32_t features);
  /// After them.
  void draw(const Recording& frame, EnvironmentLight& environment);

 private:
  ID3D12PipelineState* pipelineFor(ID3D12Device* device, Environment sky, const TargetDesc& targets);

  Ref<ID3D12RootSignature> root_;
  std::map<std::tuple<Environment, std::uint32_t, DXGI_FORMAT>, Ref<ID3D12PipelineState>> pipelines_;
};

}  // namespace tessera::render
