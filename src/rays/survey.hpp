// Finds, from coarse regions of the view down to tiles, the lights that a whole region cannot see or sees without
// any shadow. Each level tries only the lights that the one above left open.
#pragma once

#include <array>
#include <tessera/light_culler.hpp>

#include "gpu/context.hpp"
#include "rays/kernel_layout.h"
#include "tessera/rays/shadow_layout.h"

namespace tessera::rays {

/// The views that kernels borrow: the nearnesses, the casters' four buffers and the lights.
inline constexpr UINT sceneViewCount = 6;

class Survey {
 public:
  struct Input {
    const hlsl::TesseraShadowLayout& layout;
    gpu::Borrowed scene;
    std::uint32_t lightCount;
    gpu::Resource& receivers;
    gpu::Resource& counters;
    gpu::Resource& cellBounds;  ///< Overwritten. It has room for two sets.
  };

  explicit Survey(ID3D12Device* device);

  hlsl::HiddenLayout record(gpu::Context& context, const Input& input);

  gpu::Resource words;

 private:
  gpu::Kernel boundCells_, mergeBounds_, survey_;
  std::array<gpu::Resource, hlsl::mostLevels> bounds_;
  std::array<gpu::Resource, 2> open_;
};

}  // namespace tessera::rays
