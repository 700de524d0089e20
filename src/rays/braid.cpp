#include "rays/braid.hpp"

namespace tessera::rays {
namespace {

using Leaf = InstanceTree::Leaf;

// Only so many of the largest leaves are looked at, and they may open into so many.
constexpr std::size_t largestCount = 256;
constexpr std::size_t mostOpened = 4096;
// Entering a mesh costs as much as two nodes, so a small mesh or branch stays whole.
constexpr std::uint32_t leastSlots = 32;
constexpr double leastShareOfLargest = 1.0 / 512;

double areaOfLeaf(const Leaf& leaf) {
  return areaOf(leaf.box);
}

// Whether most rays that meet it also meet another instance there.
bool isShared(const Leaf& leaf, std::span<const Leaf> others) {
  double shared = 0.0;
  for (const Leaf& other : others) {
    Box both;
    bool meet = other.instance != leaf.instance;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      both.low[axis] = std::max(leaf.box.low[axis], other.box.low[axis]);
      both.high[axis] = std::min(leaf.box.high[axis], other.box.high[axis]);
      meet = meet && both.low[axis] < both.high[axis];
    }
    if (meet) shared += areaOf(both);
    if (2 * shared > areaOf(leaf.box)) return true;
  }
  return false;
}

}  // namespace

void braid(std::vector<Leaf>& leaves, const Instances& instances) {
  if (leaves.size() < 2) return;
  const auto firstLarge = leaves.end() - static_cast<std::ptrdiff_t>(std::min(leaves.size(), largestCount));
  std::ranges::nth_element(leaves, firstLarge, {}, areaOfLeaf);
  const std::vector<Leaf> largest(firstLarge, leaves.end());
  leaves.erase(firstLarge, leaves.end());

  std::vector<Leaf> waiting = largest;
  std::ranges::make_heap(waiting, {}, areaOfLeaf);
  // Not of the very largest, which is often a ground far wider than the rest.
  const double leastArea = leastShareOfLargest * areaOfLeaf(waiting[1]);
  for (std::size_t opened = 0; !waiting.empty();) {
    std::ranges::pop_heap(waiting, {}, areaOfLeaf);
    const Leaf leaf = waiting.back();
    waiting.pop_back();
    const Instances::Instance& instance = instances.all()[leaf.instance];
    const MeshTree& mesh = instances.meshOf(instance);
    if (opened >= mostOpened || !leaf.link.isNode() || instance.restless || mesh.treeSlots() < leastSlots ||
        areaOfLeaf(leaf) <= leastArea || !isShared(leaf, largest)) {
      leaves.push_back(leaf);
      continue;
    }
    const Placing placing(instance.transform);
    forEachChild(mesh.slots(), leaf.link, [&](Link link, const Box& box) {
      waiting.push_back({placing.worldBox(box, mesh.bounds, instances.anchor()), leaf.instance, link});
      std::ranges::push_heap(waiting, {}, areaOfLeaf);
      ++opened;
    });
  }
}

}  // namespace tessera::rays
