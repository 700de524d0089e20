// Where the transparent objects in view are. That is the same in every occlusion mode, as the picture depends on it.
// It is all on the CPU, so the watchdog can ask before anything is recorded.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <tessera/box.hpp>
#include <tessera/scene.hpp>
#include <vector>

#include "render/common/frame_view.hpp"

namespace tessera::render {

/// What transparent objects can cover at most.
struct Footprint {
  Viewport area;
  std::uint64_t mostFragments = 0;
};

class TransparentObjects {
 public:
  /// Keeps those that `cullingView` sees.
  void update(const Scene& scene, const FrameView& cullingView, const FrameView& view);

  /// Around each, in the eye space of `view`.
  [[nodiscard]] std::span<const Box> boxes() const { return boxes_; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

 private:
  struct KnownMaterial {
    std::uint32_t generation = 0;
    bool transparent = false;
  };

  struct Placed {
    Bounds<double> bounds;
    std::uint32_t primitives;
  };

  void follow(const Scene& scene);

  ChangeCursor materialCursor_, meshCursor_, objectCursor_;
  std::vector<KnownMaterial> materials_;
  std::set<std::uint32_t> slots_;
  std::vector<Placed> all_;  // one for each of those slots
  Footprint footprint_;
  std::vector<Box> boxes_;
};

}  // namespace tessera::render
