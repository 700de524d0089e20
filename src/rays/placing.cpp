#include "rays/placing.hpp"

#include "tessera/rays/caster_layout.h"

namespace tessera::rays {
namespace {

Matrix cofactorsOf(const Matrix& m) {
  return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
}

double largest(const Matrix& m) {
  return std::max({rays::largest(m[0]), rays::largest(m[1]), rays::largest(m[2])});
}

Double3 sizesOf(const Double3& v) {
  return {std::abs(v[0]), std::abs(v[1]), std::abs(v[2])};
}

}  // namespace

Placing::Placing(const hlsl::TesseraInstance& instance) {
  for (std::size_t i = 0; const hlsl::float4& row : {instance.rowX, instance.rowY, instance.rowZ}) {
    axes[i] = {row[0], row[1], row[2]};
    translation[i] = double{row[3]} + instance.remainder[i];
    ++i;
  }
}

std::array<Double3, 2> Placing::around(const Box& box) const {
  Double3 centre{};
  Double3 half{};
  for (std::size_t i = 0; i < 3; ++i) {
    centre[i] = (double{box.high[i]} + box.low[i]) / 2;
    half[i] = (double{box.high[i]} - box.low[i]) / 2;
  }
  return {axes * centre, Matrix{sizesOf(axes[0]), sizesOf(axes[1]), sizesOf(axes[2])} * half};
}

double Placing::sizeOf(const Box& bounds) const {
  const double stretch = rays::largest(Matrix{sizesOf(axes[0]), sizesOf(axes[1]), sizesOf(axes[2])} * Double3{1, 1, 1});
  return stretch * std::max(rays::largest(bounds.low), rays::largest(bounds.high));
}

Box Placing::worldBox(const Box& part, const Box& bounds, const Double3& anchor) const {
  const auto [centre, half] = around(part);
  const Double3 offset = translation - anchor;
  const double padding = hlsl::tesseraBoxRounding * (rays::largest(offset) + sizeOf(bounds));
  Box box;
  for (std::size_t i = 0; i < 3; ++i) {
    box.low[i] = toFloat(offset[i] + centre[i] - half[i] - padding);
    box.high[i] = toFloat(offset[i] + centre[i] + half[i] + padding);
  }
  return box;
}

double Placing::distortion() const {
  Double3 squares{};
  for (std::size_t i = 0; i < 9; ++i) squares[i % 3] += axes[i / 3][i % 3] * axes[i / 3][i % 3];
  const auto [least, greatest] = std::ranges::minmax(squares);
  return greatest < 4 * least ? std::sqrt(greatest / least) : 2.0;
}

bool Placing::isMirrored() const {
  return dot(axes[0], cross(axes[1], axes[2])) < 0.0;
}

bool Placing::leavesArea() const {
  return largest(cofactorsOf(axes)) > 0.0;
}

Matrix Placing::inverse() const {
  Matrix thick = axes;
  Matrix cofactors = cofactorsOf(thick);
  double determinant = dot(thick[0], cofactors[0]);
  // The cofactors of a flat matrix lead from the direction that it loses to the one that it misses.
  const double leastThickness = hlsl::tesseraTriangleRounding / 8 * largest(axes);
  if (std::abs(determinant) < leastThickness * largest(cofactors)) {
    const double share = std::copysign(leastThickness / largest(cofactors), determinant);
    for (std::size_t i = 0; i < 9; ++i) thick[i / 3][i % 3] += share * cofactors[i / 3][i % 3];
    cofactors = cofactorsOf(thick);
    determinant = dot(thick[0], cofactors[0]);
  }
  Matrix inverse{};
  for (std::size_t i = 0; i < 9; ++i) inverse[i % 3][i / 3] = cofactors[i / 3][i % 3] / determinant;
  return inverse;
}

}  // namespace tessera::rays
