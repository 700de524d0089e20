#include "rays/inside_out.hpp"

#include <atomic>

#include "rays/chunks.hpp"
#include "rays/geometry.hpp"
#include "rays/pairs.hpp"

namespace tessera::rays {
namespace {

constexpr double cellsOnASide = 4096;
// Keeps round coordinates away from the cells' edges.
constexpr double cellOffset = 0.37;

double signedVolume(const CasterGeometry& geometry, const Box& bounds) {
  Double3 middle{};
  for (std::size_t axis = 0; axis < 3; ++axis) middle[axis] = (double{bounds.low[axis]} + bounds.high[axis]) / 2;
  const auto corner = [&](std::size_t place) {
    return inDoubles(vectorAt(geometry.positions, geometry.indices[place])) - middle;
  };
  double volume = 0.0;
  for (std::size_t i = 0; i < geometry.indices.size(); i += 3)
    volume += dot(corner(i), cross(corner(i + 1), corner(i + 2))) / 6;
  return volume;
}

// In a closed mesh each edge runs both ways, so a hash that changes its sign with the direction sums to 0.
bool isClosed(const CasterGeometry& geometry, const Box& bounds, const ParallelFor& threads) {
  const double cellsInUnit = cellsOnASide / largest(inDoubles(bounds.high) - inDoubles(bounds.low));
  const auto hashesAt = [&](std::size_t place) {
    std::uint64_t hash = 0;
    for (const double offset :
         inDoubles(vectorAt(geometry.positions, geometry.indices[place])) - inDoubles(bounds.low)) {
      hash = (hash + static_cast<std::uint64_t>(offset * cellsInUnit + cellOffset) + 1) * 0x9E3779B97F4A7C15;
      hash ^= hash >> 29U;
    }
    return std::array{hash, hash >> 32U};
  };
  std::atomic<std::uint64_t> total = 0;
  forEachRun(threads, geometry.indices.size() / 3, [&](std::size_t first, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t i = 3 * first; i < 3 * end; i += 3) {
      const std::array corners{hashesAt(i), hashesAt(i + 1), hashesAt(i + 2)};
      for (std::size_t k = 0; k < 3; ++k) sum += corners[k][0] * (corners[(k + 1) % 3][1] - corners[(k + 2) % 3][1]);
    }
    total += sum;
  });
  return total == 0;
}

}  // namespace

bool isInsideOut(const CasterGeometry& geometry, const Box& bounds, const ParallelFor& threads) {
  // A card whose two sides are triangles of their own is closed too, but holds nothing.
  const double size = largest(inDoubles(bounds.high) - inDoubles(bounds.low));
  return signedVolume(geometry, bounds) < -1e-6 * size * size * size && isClosed(geometry, bounds, threads);
}

}  // namespace tessera::rays
