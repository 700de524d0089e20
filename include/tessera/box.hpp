// The bounds that a host gives to the light and occlusion passes.
#pragma once

#include <tessera/pass.hpp>

namespace tessera {

/// Aligned with the axes of its own space. It may be flat, a line or a point.
struct Box {
  Float3 low{};
  Float3 high{};
};

}  // namespace tessera
