#include "rays/instance_tree.hpp"

#include <utility>

#include "rays/chunks.hpp"

namespace tessera::rays {

InstanceTree::InstanceTree(std::span<const Leaf> leaves, const ParallelFor& threads,
                           const std::function<std::uint32_t(std::uint32_t, std::uint32_t)>& enlist) {
  if (leaves.empty()) return;
  const auto items = std::make_unique_for_overwrite<TreeItem[]>(leaves.size());
  forEachIndex(threads, leaves.size(),
               [&](std::size_t i) { items[i] = {leaves[i].box, static_cast<std::uint32_t>(i)}; });
  const std::vector<TreeSpot> shape = shapeTree({items.get(), leaves.size()}, threads);
  spots_.resize(shape.size());
  for (auto spot = static_cast<std::uint32_t>(shape.size()); spot-- > 0;) {
    const auto [first, children] = shape[spot];
    if (children == 0) {
      const Leaf& leaf = leaves[first];
      spots_[spot] = {leaf.box, none, leaf.instance, leaf.link, enlist(leaf.instance, spot)};
      continue;
    }
    spots_[spot] = {.first = first, .children = static_cast<std::uint8_t>(children)};
    for (Spot& child : std::span(spots_).subspan(first, children)) child.parent = spot;
    fit(spot);
  }
  areaWhenNew_ = area_;
}

void InstanceTree::move(std::uint32_t spot, const Box& box) {
  spots_[spot].box = box;
  stale_.push_back(spots_[spot].parent);
}

void InstanceTree::relink(std::uint32_t spot, Link link) {
  spots_[spot].link = link;
  noteChange(spot);
}

// A level at a time, so that the waits for memory overlap.
void InstanceTree::refit() {
  while (!stale_.empty()) {
    refitting_.clear();
    for (const std::uint32_t spot : stale_) {
      if (!std::exchange(spots_[spot].stale, true)) refitting_.push_back(spot);
    }
    stale_.clear();
    for (const std::uint32_t spot : refitting_) {
      spots_[spot].stale = false;
      noteChange(spot);
      if (fit(spot) && spots_[spot].parent != none) stale_.push_back(spots_[spot].parent);
    }
  }
}

// True if the node's box changed.
bool InstanceTree::fit(std::uint32_t spot) {
  Spot& node = spots_[spot];
  Box box = emptyBox;
  for (const Spot& child : std::span(spots_).subspan(node.first, node.children)) include(box, child.box);
  const Box before = std::exchange(node.box, box);
  area_ += areaOf(box) - areaOf(before);
  return before.low != box.low || before.high != box.high;
}

bool InstanceTree::isLoose() const {
  return area_ > 1.5 * areaWhenNew_;
}

Slot InstanceTree::nodeAt(std::uint32_t spot, std::uint32_t distance) const {
  const Spot& node = spots_[spot];
  std::array<Child, 4> children;
  for (std::uint32_t i = 0; i < node.children; ++i) {
    const Spot& child = spots_[node.first + i];
    children[i] = {child.box, child.children != 0 ? hlsl::tesseraNodeTag : hlsl::tesseraEntryTag};
  }
  return nodeSlot(std::span(children).first(node.children), distance);
}

void InstanceTree::noteChange(std::uint32_t spot) {
  if (!new_ && !std::exchange(spots_[spot].changed, true)) changed_.push_back(spot);
}

void InstanceTree::forgetChanges() {
  for (const std::uint32_t spot : changed_) spots_[spot].changed = false;
  changed_.clear();
  new_ = false;
}

}  // namespace tessera::rays
