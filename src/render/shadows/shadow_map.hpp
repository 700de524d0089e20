// Where shadow maps look. A map is described in the world, never from the camera: two that compare equal
// hold the same bits for as long as their casters stay as they are.
#pragma once

#include <array>
#include <tessera/scene.hpp>
#include <vector>

#include "render/frame_view.hpp"

namespace tessera::render {

/// For each face, a bit for each of its 8x8 cells, row by row.
using Cells = std::array<std::uint64_t, 6>;

inline bool any(const Cells& cells) {
  return cells != Cells{};
}
inline void add(Cells& cells, const Cells& more) {
  for (std::size_t face = 0; face < cells.size(); ++face) cells[face] |= more[face];
}

struct ShadowFace {
  /// X runs right and Y down the face, from -1 to 1 at a Z of 1. A cascade is the cube from -1 to 1.
  glm::dmat3 faceFromWorld{1.0};
  glm::uvec2 corner{0};  ///< In its layer.

  friend bool operator==(const ShadowFace&, const ShadowFace&) = default;
};

struct ShadowMap {
  glm::dvec3 origin{0.0};
  double nearDistance = 0.0;  ///< 0 for a cascade.
  double range = std::numeric_limits<double>::infinity();
  std::uint32_t faceTexels = 0;
  std::uint32_t faceCount = 1;
  std::array<ShadowFace, 6> faces;

  [[nodiscard]] bool isCascade() const { return nearDistance == 0.0; }
  /// Depth is reversed; a cascade clamps it, so that nearer casters still cast.
  [[nodiscard]] glm::dmat4 clipFromFace() const;
  /// From points measured from `origin`.
  [[nodiscard]] glm::mat4 clipFromOrigin(std::size_t face) const;
  [[nodiscard]] Viewport viewport(std::size_t face) const {
    return {faces.at(face).corner.x, faces.at(face).corner.y, faceTexels, faceTexels};
  }
  [[nodiscard]] Cells allCells() const;
  /// The cells that something within `box` may cast into. A larger box never gives fewer.
  [[nodiscard]] Cells cellsUnder(const Bounds<double>& box) const;

  friend bool operator==(const ShadowMap&, const ShadowMap&) = default;
};

/// A rotation whose Z is the way that the light shines; none for a point light.
glm::dmat3 lightFromWorld(const Light& light);

/// A point light has a cube's six faces, and a wide spot five. A narrow spot has one, twice as many texels across.
/// A layer must hold 3x2 faces of `faceTexels`.
ShadowMap localMap(const Light& light, double range, const Bounds<double>& scene, std::uint32_t faceTexels);

/// The part of the view that one cascade serves.
struct CascadeSlice {
  glm::dvec3 centre;
  double radius;      ///< The same wherever the camera is and looks.
  double blendDepth;  ///< Where the next cascade starts to take over. Both depths are infinite for the last.
  double endDepth;
};

/// From near to far, at fixed depths, leaving out those that miss the scene, which must not be empty. At least one.
std::vector<CascadeSlice> cascadeSlices(const FrameView& view, const Bounds<double>& scene);

/// Moves in steps of a whole cell, so texels stay where they are, and most camera moves leave the map as it is.
ShadowMap cascadeMap(const glm::dmat3& lightAxes, const CascadeSlice& slice, std::uint32_t texels);

}  // namespace tessera::render
