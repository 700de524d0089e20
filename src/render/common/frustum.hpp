// Boxes against a view, on the CPU. The frustum has the same planes and margins as on the GPU.
#pragma once

#include <array>
#include <span>
#include <tessera/box.hpp>
#include <tessera/scene.hpp>

#include "render/common/frame_view.hpp"

namespace tessera::render {

/// Around an object, with room for the rounding of vertices that lie far from their mesh's origin.
Bounds<double> paddedBounds(const Scene& scene, const Object& object);

/// The size of a box in the picture, as a share of its height, up to 1.
double screenSizeOf(const Bounds<double>& box, const Camera& camera);

/// The pixels that hold all that may be drawn within a box in eye space.
Viewport rectangleOf(const Box& box, const FrameView& view);

/// How many times these boxes in eye space cover the picture, closely enough to compare with `about`.
double layersOf(std::span<const Box> boxes, const FrameView& view, double about);

class Frustum {
 public:
  explicit Frustum(const FrameView& view);

  /// False for an empty box.
  [[nodiscard]] bool touches(const Bounds<double>& world) const;
  [[nodiscard]] bool holds(const Bounds<double>& world) const;
  /// By its oriented box.
  [[nodiscard]] bool touches(const Scene& scene, const Object& object) const;

 private:
  glm::dvec3 eye_;
  std::array<glm::dvec4, 6> planes_{};
};

}  // namespace tessera::render
