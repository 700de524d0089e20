#include "render/visibility/object_tree.hpp"

#include <glm/common.hpp>

#include "render/common/frustum.hpp"

namespace tessera::render {
namespace {

// Objects are parted by size once their branch is about this many times as wide as the largest.
constexpr double sizeWeight = 4;
// From this depth on, halves are equal in number, which bounds the recursion.
constexpr std::uint32_t balancedDepth = 40;
constexpr std::uint32_t deepest = 96;

double girthOf(const Bounds<double>& box) {
  const glm::dvec3 size = box.high - box.low;
  return box.empty() ? 0.0 : size.x + size.y + size.z;
}

}  // namespace

void ObjectTree::update(const Scene& scene) {
  const Changes objects = scene.objects().changesSince(objectCursor_);
  const Changes meshes = scene.meshes().changesSince(meshCursor_);
  members_.resize(scene.objects().slotCount());
  objectsOfMesh_.resize(scene.meshes().slotCount());
  bool afresh = objects.everything || meshes.everything;
  for (std::size_t i = 0; i < objects.slots.size() && !afresh; ++i) {
    follow(scene, objects.slots[i]);
    // Objects that arrive in a row make a chain, down which each further one would have to go.
    afresh = tooDeep_;
  }
  if (afresh) {
    rebuild(scene);
    return;
  }
  for (const std::uint32_t mesh : meshes.slots) {
    for (const std::uint32_t slot : objectsOfMesh_[mesh]) follow(scene, slot);
  }
  const std::size_t count = scene.objects().size();
  const bool loose = girth_ > 2 * girthWhenBuilt_ || nodes_.size() > 2 * count + 1;
  if (loose && editsSinceBuilt_ > count / 4) rebuild(scene);
}

void ObjectTree::rebuild(const Scene& scene) {
  members_.assign(scene.objects().slotCount(), {});
  objectsOfMesh_.assign(scene.meshes().slotCount(), {});
  std::vector<Item> items;
  items.reserve(scene.objects().size());
  for (std::uint32_t slot = 0; slot < members_.size(); ++slot) {
    enrol(scene, slot);
    if (!members_[slot].bounds.empty()) items.push_back(itemOf(slot));
  }
  nodes_.assign(1, {});
  girth_ = 0;
  build(0, items, 0);
  girthWhenBuilt_ = girth_;
  editsSinceBuilt_ = 0;
  tooDeep_ = false;
}

ObjectTree::Item ObjectTree::itemOf(std::uint32_t slot) const {
  const auto& [low, high] = members_[slot].bounds;
  const glm::dvec3 size = high - low;
  return {{low + size / 2.0, sizeWeight * std::max({size.x, size.y, size.z})}, slot};
}

void ObjectTree::build(std::uint32_t index, std::span<Item> items, std::uint32_t depth) {
  nodes_[index].count = 0;
  if (items.size() <= leafSize) {
    for (const Item& item : items) {
      nodes_[index].slots[nodes_[index].count++] = item.slot;
      members_[item.slot].leaf = index;
    }
    fit(index);
    return;
  }
  glm::dvec4 low = items[0].place;
  glm::dvec4 high = low;
  for (const Item& item : items) {
    low = glm::min(low, item.place);
    high = glm::max(high, item.place);
  }
  int axis = 0;
  for (int other = 1; other < 4; ++other) axis = high[other] - low[other] > high[axis] - low[axis] ? other : axis;
  const double middle = low[axis] / 2 + high[axis] / 2;
  std::size_t above = std::ranges::partition(items, [&](const Item& item) { return item.place[axis] < middle; }).size();
  if (above == 0 || above == items.size() || depth >= balancedDepth) {
    above = items.size() / 2;
    std::ranges::nth_element(items, items.last(above).begin(), {}, [&](const Item& item) { return item.place[axis]; });
  }
  const auto firstChild = static_cast<std::uint32_t>(nodes_.size());
  nodes_[index].firstChild = firstChild;
  nodes_.resize(firstChild + 2, {.parent = index});
  build(firstChild, items.first(items.size() - above), depth + 1);
  build(firstChild + 1, items.last(above), depth + 1);
  fit(index);
}

void ObjectTree::follow(const Scene& scene, std::uint32_t slot) {
  Member& member = members_[slot];
  if (member.generation != scene.objects().handle(slot).generation) {
    if (member.leaf != none) remove(slot);
    enrol(scene, slot);
    if (!member.bounds.empty()) insert(slot);
  } else if (member.leaf != none) {
    member.bounds = paddedBounds(scene, scene.objects()[slot]);
    refitFrom(member.leaf);
  }
  ++editsSinceBuilt_;
}

void ObjectTree::enrol(const Scene& scene, std::uint32_t slot) {
  Member& member = members_[slot];
  member = {.generation = scene.objects().handle(slot).generation};
  const Object& object = scene.objects()[slot];
  if (!scene.objects().alive(slot) || scene.meshes()[object.mesh.slot].indices.empty()) return;
  member.bounds = paddedBounds(scene, object);
  member.mesh = object.mesh.slot;
  member.indexInMesh = static_cast<std::uint32_t>(objectsOfMesh_[member.mesh].size());
  objectsOfMesh_[member.mesh].push_back(slot);
}

void ObjectTree::insert(std::uint32_t slot) {
  const auto growthOf = [&](std::uint32_t index) {
    Bounds<double> grown = nodes_[index].bounds;
    include(grown, members_[slot].bounds);
    return std::pair(girthOf(grown) - girthOf(nodes_[index].bounds), girthOf(grown));
  };
  std::uint32_t index = 0;
  std::uint32_t depth = 0;
  for (; nodes_[index].firstChild != none; ++depth) {
    const std::uint32_t first = nodes_[index].firstChild;
    index = growthOf(first) <= growthOf(first + 1) ? first : first + 1;
  }
  tooDeep_ = depth > deepest;
  std::array<Item, leafSize + 1> items{itemOf(slot)};
  const std::uint32_t count = nodes_[index].count;
  for (std::uint32_t i = 0; i < count; ++i) items[i + 1] = itemOf(nodes_[index].slots[i]);
  build(index, std::span(items).first(count + 1), depth);
  refitFrom(nodes_[index].parent);
}

void ObjectTree::remove(std::uint32_t slot) {
  const Member& member = members_[slot];
  std::vector<std::uint32_t>& siblings = objectsOfMesh_[member.mesh];
  members_[siblings.back()].indexInMesh = member.indexInMesh;
  siblings[member.indexInMesh] = siblings.back();
  siblings.pop_back();

  Node& leaf = nodes_[member.leaf];
  *std::ranges::find(leaf.slots, slot) = leaf.slots[leaf.count - 1];
  --leaf.count;
  refitFrom(member.leaf);
}

// True if the node's box changed.
bool ObjectTree::fit(std::uint32_t index) {
  Node& node = nodes_[index];
  Bounds<double> box;
  for (const std::uint32_t slot : std::span(node.slots).first(node.count)) include(box, members_[slot].bounds);
  if (node.firstChild != none) {
    box = nodes_[node.firstChild].bounds;
    include(box, nodes_[node.firstChild + 1].bounds);
  }
  girth_ += girthOf(box) - girthOf(node.bounds);
  const Bounds<double> before = std::exchange(node.bounds, box);
  return before.low != box.low || before.high != box.high;
}

void ObjectTree::refitFrom(std::uint32_t index) {
  while (index != none && fit(index)) index = nodes_[index].parent;
}

}  // namespace tessera::render
