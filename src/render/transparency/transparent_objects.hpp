// The transparent objects in view, from back to front. They are the same in every occlusion mode, as the picture
// depends on them. It is all on the CPU, so the watchdog can ask before anything is recorded.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <tessera/box.hpp>
#include <tessera/scene.hpp>
#include <vector>

#include "render/common/frame_view.hpp"

namespace tessera::render {

class TransparentObjects {
 public:
  /// Keeps and sorts those that `cullingView` sees.
  void update(const Scene& scene, const FrameView& cullingView, const FrameView& view);

  [[nodiscard]] std::span<const std::uint32_t> slots() const { return slots_; }
  /// Around each, in the eye space of `view`.
  [[nodiscard]] std::span<const Box> boxes() const { return boxes_; }
  /// With few, each is bound and drawn alone, so that glass can be given a picture of the glass behind it.
  [[nodiscard]] bool drawnAlone() const { return slots_.size() <= 16; }

 private:
  struct KnownMaterial {
    std::uint32_t generation = 0;
    bool transparent = false;
  };

  struct Sorted {
    float distance;
    std::uint32_t slot;
    std::uint64_t serial;
  };

  void follow(const Scene& scene);

  ChangeCursor materialCursor_, objectCursor_;
  std::vector<KnownMaterial> materials_;
  std::set<std::uint32_t> all_;
  std::vector<Sorted> sorted_;
  std::vector<std::uint32_t> slots_;
  std::vector<Box> boxes_;
};

}  // namespace tessera::render
