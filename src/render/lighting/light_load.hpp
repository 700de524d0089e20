// How many lights a pixel will have to deal with, by a few rays on the CPU. It sizes pools, chooses shortcuts and
// refuses frames that would not end. It changes no pixel.
#pragma once

#include <tessera/scene.hpp>

#include "render/common/frame_view.hpp"
#include "render/lighting/scene_casters.hpp"

namespace tessera::render {

/// Means over the whole picture, in which the sky has none.
struct LightLoad {
  double reaching = 0.0;  ///< By range and cone.
  double casting = 0.0;   ///< Of those.
  double seen = 0.0;      ///< Those that no opaque caster hides.
};

LightLoad estimateLightLoad(const Scene& scene, SceneCasters& casters, const FrameView& view, float cutoffLux);

}  // namespace tessera::render
