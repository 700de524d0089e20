// The ways in which hosts project and store depth.
#pragma once

#include <ostream>
#include <tessera/pass.hpp>
#include <vector>

namespace tessera::test {

struct Convention {
  const char* name = "Plain";
  bool reversed = true;
  bool infinite = true;
  bool leftHanded = false;
  bool orthographic = false;
  float shift = 0;  ///< Of the picture, in clip space: jitter, or an off-centre frustum.
  DXGI_FORMAT format = DXGI_FORMAT_D32_FLOAT;
  std::uint32_t samples = 1;
  Viewport viewport{0, 0, 96, 64};
  double distanceFromOrigin = 0;
};
std::ostream& operator<<(std::ostream& out, const Convention& convention);
std::vector<Convention> conventions();

/// From 0.5 to 60 units ahead, or to infinity.
Float4x4 projectionOf(const Convention& convention);

}  // namespace tessera::test
