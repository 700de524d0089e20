// The little vector arithmetic that the hierarchy needs. The passes use no maths library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tessera/box.hpp>

namespace tessera::rays {

template <class Real>
using Vector = std::array<Real, 3>;
using Double3 = Vector<double>;

template <class Real>
Vector<Real> operator-(const Vector<Real>& a, const Vector<Real>& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

template <class Real>
Real dot(const Vector<Real>& a, const Vector<Real>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class Real>
Vector<Real> cross(const Vector<Real>& a, const Vector<Real>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class Real>
Real largest(const Vector<Real>& v) {
  return std::max(std::abs(v[0]), std::max(std::abs(v[1]), std::abs(v[2])));
}

inline Double3 inDoubles(const Float3& v) {
  return {v[0], v[1], v[2]};
}

/// Keeps within a range in which sums and differences stay finite.
inline float toFloat(double value) {
  return static_cast<float>(std::clamp(value, -1e37, 1e37));
}

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr Box emptyBox{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};

inline bool isEmpty(const Box& box) {
  return box.low[0] > box.high[0];
}

inline void include(Box& box, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(box.low[axis], other.low[axis]);
    box.high[axis] = std::max(box.high[axis], other.high[axis]);
  }
}

/// Half of its surface, which is in step with the share of rays that meet it.
inline double areaOf(const Box& box) {
  const Double3 size = inDoubles(box.high) - inDoubles(box.low);
  return isEmpty(box) ? 0.0 : size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

}  // namespace tessera::rays
