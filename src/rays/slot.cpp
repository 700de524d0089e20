#include "rays/slot.hpp"

#include <bit>

namespace tessera::rays {
namespace {

// A step keeps a float's exponent and two bits of its fraction.
constexpr std::uint32_t droppedBits = 21;

std::uint32_t bitsOf(float value) {
  return std::bit_cast<std::uint32_t>(value);
}

float floatOf(std::uint32_t bits) {
  return std::bit_cast<float>(bits);
}

// Rounded down.
std::uint32_t byteOf(float value) {
  return static_cast<std::uint32_t>(static_cast<int>(std::min(255.0F, std::max(0.0F, value))));
}

}  // namespace

Slot nodeSlot(std::span<const Child> children, std::uint32_t distance) {
  Slot slot{};
  slot[7] = distance;
  Box whole = emptyBox;
  for (std::uint32_t i = 0; i < children.size(); ++i) {
    include(whole, children[i].box);
    if (!isEmpty(children[i].box)) slot[11] |= (children[i].tag | hlsl::tesseraPresentTag) << 8 * i;
  }
  if (isEmpty(whole)) return slot;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const float corner = whole.low[axis];
    const std::uint32_t step = (bitsOf(std::max((whole.high[axis] - corner) / 255, 1e-37F)) >> droppedBits) + 1;
    const float stepsPerUnit = 1.0F / floatOf(step << droppedBits);
    slot[axis] = bitsOf(corner);
    slot[3] |= step << 10 * axis;
    for (std::uint32_t i = 0; i < children.size(); ++i) {
      slot[4 + axis] |= byteOf((children[i].box.low[axis] - corner) * stepsPerUnit) << 8 * i;
      slot[8 + axis] |= (255 - byteOf(255 - (children[i].box.high[axis] - corner) * stepsPerUnit)) << 8 * i;
    }
  }
  return slot;
}

Box boxOfChild(const Slot& node, std::uint32_t child) {
  Box box;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const float step = floatOf((node[3] >> 10 * axis & 1023U) << droppedBits);
    box.low[axis] = floatOf(node[axis]) + step * static_cast<float>(node[4 + axis] >> 8 * child & 255U);
    box.high[axis] = floatOf(node[axis]) + step * static_cast<float>(node[8 + axis] >> 8 * child & 255U);
  }
  return box;
}

Slot pairSlot(const Corners& corners) {
  Slot slot{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t axis = 0; axis < 3; ++axis) slot[4 * row + axis] = bitsOf(corners[row][axis]);
    slot[4 * row + 3] = bitsOf(corners[3][row]);
  }
  return slot;
}

Corners cornersOf(const Slot& pair) {
  Corners corners{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t axis = 0; axis < 3; ++axis) corners[row][axis] = floatOf(pair[4 * row + axis]);
    corners[3][row] = floatOf(pair[4 * row + 3]);
  }
  return corners;
}

}  // namespace tessera::rays
