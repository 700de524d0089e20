// The hierarchy's slots on the CPU. See tessera/rays/caster_layout.h.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "rays/geometry.hpp"
#include "tessera/rays/caster_layout.h"

namespace tessera::rays {

using Slot = std::array<std::uint32_t, 12>;

/// A slot and its tag.
struct Link {
  [[nodiscard]] std::uint32_t slot() const { return bits & hlsl::tesseraSlotMask; }
  [[nodiscard]] bool isNode() const { return bits >> hlsl::tesseraSlotBits == hlsl::tesseraNodeTag; }

  std::uint32_t bits = 0;
};

struct Child {
  Box box = emptyBox;  ///< An empty one leaves the child out.
  std::uint32_t tag = hlsl::tesseraNodeTag;
};

/// Its boxes hold the children's, but for the rounding of floats. `distance` leads to the first child, and may wrap.
Slot nodeSlot(std::span<const Child> children, std::uint32_t distance);

/// The corners a, b, c and d.
using Corners = std::array<Float3, 4>;
Slot pairSlot(const Corners& corners);
Corners cornersOf(const Slot& pair);

Box boxOfChild(const Slot& node, std::uint32_t child);

/// Calls `visit(link, box)` for each child of a node.
template <class Visit>
void forEachChild(std::span<const Slot> slots, Link node, const Visit& visit) {
  const Slot& slot = slots[node.slot()];
  for (std::uint32_t i = 0; i < 4; ++i) {
    const std::uint32_t tag = slot[11] >> 8 * i;
    if ((tag & hlsl::tesseraPresentTag) == 0) continue;
    visit(Link{(node.slot() + slot[7] + i) | tag << hlsl::tesseraSlotBits}, boxOfChild(slot, i));
  }
}

}  // namespace tessera::rays
