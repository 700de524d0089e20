// An instance's transform, in the forms in which the hierarchy needs it.
#pragma once

#include <tessera/instance.h>

#include "rays/geometry.hpp"

namespace tessera::rays {

using Matrix = std::array<Double3, 3>;  ///< Row by row.

inline Double3 operator*(const Matrix& matrix, const Double3& v) {
  return {dot(matrix[0], v), dot(matrix[1], v), dot(matrix[2], v)};
}

struct Placing {
  explicit Placing(const hlsl::TesseraInstance& instance);

  /// Measured from the translation: the centre and the half size of the box around a box of the mesh.
  [[nodiscard]] std::array<Double3, 2> around(const Box& box) const;
  /// No sum in the transform of a point within `bounds` is larger.
  [[nodiscard]] double sizeOf(const Box& bounds) const;
  /// Around a part of a mesh, measured from `anchor`, with room for all rounding.
  [[nodiscard]] Box worldBox(const Box& part, const Box& bounds, const Double3& anchor) const;

  /// Its longest axis over its shortest, up to 2.
  [[nodiscard]] double distortion() const;
  [[nodiscard]] bool isMirrored() const;
  /// False if it presses everything into a line or a point.
  [[nodiscard]] bool leavesArea() const;
  /// If it presses everything flat, the inverse of one that leaves less thickness than the boxes' padding.
  [[nodiscard]] Matrix inverse() const;

  Matrix axes;
  Double3 translation;
};

}  // namespace tessera::rays
