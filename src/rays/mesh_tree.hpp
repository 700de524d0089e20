// What a CasterMesh holds: the slots of one mesh, ready for any place in the GPU's buffer.
#pragma once

#include <memory>
#include <vector>

#include "rays/pairs.hpp"
#include "rays/slot.hpp"
#include "rays/tree.hpp"

namespace tessera::rays {

struct MeshTree {
  /// What its poses share.
  struct Shape {
    std::vector<Pair> pairs;
    std::vector<TreeSpot> spots;
  };

  /// The slots of the hierarchy. Each attribute has as many after them.
  [[nodiscard]] std::uint32_t treeSlots() const { return static_cast<std::uint32_t>(shape->spots.size()); }
  [[nodiscard]] std::span<const Slot> slots() const { return {storage.get(), slotCount}; }

  std::shared_ptr<const Shape> shape;
  std::unique_ptr<Slot[]> storage;  // not a vector, which one thread would have to zero
  std::uint32_t slotCount = 0;
  Link root;
  Box bounds = emptyBox;
  std::uint32_t attributes = 0;  ///< tesseraHasUv0 and so on.
  double cost = 0.0;             ///< The nodes that a ray meets.
  double costWhenShaped = 0.0;
};

}  // namespace tessera::rays
