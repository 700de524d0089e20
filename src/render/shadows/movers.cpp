#include "render/shadows/movers.hpp"

namespace tessera::render {
namespace {

// An object is moving from its second change within so many frames, until it has rested for as long.
constexpr std::uint32_t restingFrames = 60;

}  // namespace

void Movers::update(const ObjectTree& tree, std::uint32_t stamp) {
  stillChanges_.clear();
  const std::span<const std::uint32_t> changed = tree.changedSlots();
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (!has(changed[i])) stillChanges_.push_back(tree.changedBounds()[i]);
  }
  for (const std::uint32_t slot : changed) {
    if (slot >= records_.size()) records_.resize(std::size_t{slot} + 1);
    Record& record = records_[slot];
    const std::uint32_t before = std::exchange(record.changedAt, stamp);
    if (record.moving || before == 0 || before == stamp || stamp - before > restingFrames) continue;
    record.moving = true;
    slots_.push_back(slot);
  }
  std::erase_if(slots_, [&](std::uint32_t slot) {
    if (stamp - records_[slot].changedAt <= restingFrames) return false;
    records_[slot].moving = false;
    stillChanges_.push_back(tree.boundsOf(slot));
    return true;
  });
}

void Movers::forget() {
  records_.clear();
  slots_.clear();
  stillChanges_.clear();
}

}  // namespace tessera::render
