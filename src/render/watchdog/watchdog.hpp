// Refuses frames that would keep the GPU busy until the system resets it as hung. It only reads the CPU's data.
#pragma once

#include <optional>
#include <span>
#include <tessera/box.hpp>
#include <tessera/renderer.hpp>

#include "render/common/frame_view.hpp"
#include "render/lighting/light_load.hpp"

namespace tessera::render {

/// What is known of a frame before anything is recorded.
struct Workload {
  const Scene& scene;
  const RenderSettings& settings;
  FrameView view;
  FrameView cullingView;
  std::span<const Box> transparent;  ///< In eye space.
  std::optional<LightLoad> load;     ///< If it has shadows.
};

/// Throws Error for more than the passes can hold and, if the settings ask for that, for too much work.
void checkWorkload(const Workload& work);

}  // namespace tessera::render
