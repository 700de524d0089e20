// Joins triangles that share an edge. A pair takes half the memory and loads of two triangles, and as a quad it
// hides far more than either half.
#pragma once

#include <array>
#include <cstdint>
#include <tessera/casters.hpp>
#include <vector>

namespace tessera::rays {

inline Float3 vectorAt(std::span<const float> values, std::uint32_t vertex) {
  return {values[3 * std::size_t{vertex}], values[3 * std::size_t{vertex} + 1], values[3 * std::size_t{vertex} + 2]};
}

/// The triangles (a, b, c) and (a, c, d), each by the place of its `a` among the indices. A lone one is named twice.
struct Pair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  [[nodiscard]] bool lone() const { return first == second; }
  friend bool operator==(const Pair&, const Pair&) = default;
};

/// The vertices of the triangle that has the index at `place`, starting with that.
inline std::array<std::uint32_t, 3> triangleFrom(std::span<const std::uint32_t> indices, std::uint32_t place) {
  const std::uint32_t turn = place % 3;
  return {indices[place], indices[turn == 2 ? place - 2 : place + 1], indices[turn == 0 ? place + 2 : place - 1]};
}

/// Leaves out those with no area. The last bits of a ray's result depend on the pairs, so they depend on nothing but
/// the geometry.
std::vector<Pair> pairTriangles(const CasterGeometry& geometry, const ParallelFor& threads);

}  // namespace tessera::rays
