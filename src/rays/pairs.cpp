#include "rays/pairs.hpp"

#include <optional>

#include "rays/chunks.hpp"
#include "rays/geometry.hpp"
#include "tessera/rays/caster_layout.h"

namespace tessera::rays {
namespace {

// Exporters write a quad's halves in a row, and optimizers keep neighbours close.
constexpr std::uint32_t trianglesSearched = 12;
constexpr std::uint32_t trianglesInRun = 32768;

template <class Corner>
std::optional<Pair> joined(std::uint32_t first, const std::array<Corner, 3>& one, std::uint32_t second,
                           const std::array<Corner, 3>& other) {
  for (std::uint32_t i = 0; i < 3; ++i) {
    for (std::uint32_t k = 0; k < 3; ++k) {
      if (one[i] == other[k] && one[(i + 2) % 3] == other[(k + 1) % 3]) return Pair{3 * first + i, 3 * second + k};
    }
  }
  return std::nullopt;
}

std::array<Float3, 3> positionsOf(const CasterGeometry& geometry, std::uint32_t place) {
  const auto [a, b, c] = triangleFrom(geometry.indices, place);
  return {vectorAt(geometry.positions, a), vectorAt(geometry.positions, b), vectorAt(geometry.positions, c)};
}

// Narrower than rounding, as at a sphere's pole, so it faces either way. Its neighbours' rims cover it.
bool isSliver(const CasterGeometry& geometry, std::uint32_t triangle) {
  const auto [a, b, c] = positionsOf(geometry, 3 * triangle);
  const Double3 toB = inDoubles(b) - inDoubles(a);
  const Double3 toC = inDoubles(c) - inDoubles(a);
  const double span = std::max(largest(toB), largest(toC));
  return largest(cross(toB, toC)) <= hlsl::tesseraTriangleRounding / 2 * span * span;
}

// For meshes in which each triangle has vertices of its own.
std::optional<Pair> joinedByPosition(const CasterGeometry& geometry, std::uint32_t first) {
  return joined(first, positionsOf(geometry, 3 * first), first + 1, positionsOf(geometry, 3 * first + 3));
}

void pairRun(const CasterGeometry& geometry, std::uint32_t begin, std::uint32_t end, std::vector<Pair>& pairs) {
  const auto verticesOf = [&](std::uint32_t triangle) { return triangleFrom(geometry.indices, 3 * triangle); };
  std::uint32_t taken = 0;  // a bit for each triangle from the present one on
  for (std::uint32_t first = begin; first < end; ++first, taken >>= 1U) {
    if ((taken & 1U) != 0 || isSliver(geometry, first)) continue;
    const std::array<std::uint32_t, 3> vertices = verticesOf(first);
    std::optional<Pair> pair;
    for (std::uint32_t ahead = 1; !pair && ahead <= trianglesSearched && first + ahead < end; ++ahead) {
      if ((taken >> ahead & 1U) == 0) pair = joined(first, vertices, first + ahead, verticesOf(first + ahead));
    }
    if (!pair && first + 1 < end && (taken & 2U) == 0) pair = joinedByPosition(geometry, first);
    if (pair && isSliver(geometry, pair->second / 3)) pair.reset();
    pairs.push_back(pair.value_or(Pair{3 * first, 3 * first}));
    taken |= 1U << (pairs.back().second / 3 - first);
  }
}

}  // namespace

std::vector<Pair> pairTriangles(const CasterGeometry& geometry, const ParallelFor& threads) {
  const auto triangles = static_cast<std::uint32_t>(geometry.indices.size() / 3);
  std::vector<std::vector<Pair>> runs((triangles + trianglesInRun - 1) / trianglesInRun);
  forEachJob(threads, runs.size(), [&](std::size_t run) {
    const auto begin = static_cast<std::uint32_t>(run * trianglesInRun);
    pairRun(geometry, begin, std::min(begin + trianglesInRun, triangles), runs[run]);
  });
  std::size_t count = 0;
  for (const std::vector<Pair>& run : runs) count += run.size();
  std::vector<Pair> pairs;
  pairs.reserve(count);
  for (const std::vector<Pair>& run : runs) pairs.insert(pairs.end(), run.begin(), run.end());
  return pairs;
}

}  // namespace tessera::rays
