// Shapes a tree of up to four children a node over any boxes, by the surface area heuristic.
#pragma once

#include <cstdint>
#include <span>
#include <tessera/box.hpp>
#include <tessera/casters.hpp>
#include <vector>

namespace tessera::rays {

/// Size counts as a fourth axis, so that a wall and the things along it can land in different branches.
struct TreeItem {
  TreeItem() = default;
  TreeItem(const Box& box, std::uint32_t index);

  std::array<float, 4> low;
  std::array<float, 4> high;
  std::uint32_t id;
};

/// A node, whose children lie side by side after it; or, with no children, the item whose id is `first`.
struct TreeSpot {
  std::uint32_t first = 0;
  std::uint32_t children = 0;
};

/// The first spot is the root, and always a node. No path has more than tesseraDeepestTree nodes. `items`, which
/// must not be empty, are left in any order.
std::vector<TreeSpot> shapeTree(std::span<TreeItem> items, const ParallelFor& threads);

}  // namespace tessera::rays
