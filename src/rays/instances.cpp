#include "rays/instances.hpp"

#include <numeric>
#include <utility>

#include "gpu/check.hpp"
#include "rays/braid.hpp"
#include "rays/chunks.hpp"

namespace tessera::rays {
namespace {

bool haveSameAxes(const hlsl::TesseraInstance& a, const hlsl::TesseraInstance& b) {
  const auto same = [](const hlsl::float4& x, const hlsl::float4& y) {
    return std::equal(x.begin(), x.begin() + 3, y.begin());
  };
  return same(a.rowX, b.rowX) && same(a.rowY, b.rowY) && same(a.rowZ, b.rowZ);
}

}  // namespace

void Instances::setMesh(std::uint32_t id, std::shared_ptr<const MeshTree> tree) {
  meshes_.resize(std::max<std::size_t>(meshes_.size(), std::size_t{id} + 1));
  gpu::require(tree || meshes_[id].firstInstance == none, "an instance still uses the caster's mesh");
  for (std::uint32_t user = meshes_[id].firstInstance; user != none; user = instances_[user].nextOfMesh) {
    noteEdit(user, true);
  }
  meshes_[id].tree = std::move(tree);
}

void Instances::set(std::uint32_t id, std::uint32_t mesh, std::uint32_t surface,
                    const hlsl::TesseraInstance& transform) {
  gpu::require(mesh < meshes_.size() && meshes_[mesh].tree, "the instance's mesh has not been set");
  const Placing placing(transform);
  const Double3 ones{1, 1, 1};
  gpu::require(std::isfinite(dot(placing.axes * ones, ones) + dot(placing.translation, ones)),
               "an instance's transform must be finite", ErrorKind::input);
  if (id >= instances_.size()) instances_.resize(std::size_t{id} + 1);
  Instance& instance = instances_[id];
  noteEdit(id, instance.mesh != mesh || !haveSameAxes(instance.transform, transform));
  instance.transform = transform;
  instance.surface = surface;
  if (instance.mesh == mesh) return;
  leaveMesh(id);
  instance.mesh = mesh;
  instance.nextOfMesh = std::exchange(meshes_[mesh].firstInstance, id);
  if (instance.nextOfMesh != none) instances_[instance.nextOfMesh].previousOfMesh = id;
}

void Instances::remove(std::uint32_t id) {
  if (id >= instances_.size() || instances_[id].mesh == none) return;
  noteEdit(id, true);
  leaveMesh(id);
}

void Instances::noteEdit(std::uint32_t id, bool reshaped) {
  Instance& instance = instances_[id];
  if (!instance.edited) edited_.push_back(id);
  instance.edited = true;
  instance.reshaped = instance.reshaped || reshaped;
}

void Instances::leaveMesh(std::uint32_t id) {
  Instance& instance = instances_[id];
  if (instance.mesh == none) return;
  const std::uint32_t previous = std::exchange(instance.previousOfMesh, none);
  const std::uint32_t next = std::exchange(instance.nextOfMesh, none);
  (previous != none ? instances_[previous].nextOfMesh : meshes_[instance.mesh].firstInstance) = next;
  if (next != none) instances_[next].previousOfMesh = previous;
  instance.mesh = none;
}

bool Instances::casts(const Instance& instance) const {
  return instance.mesh != none && !isEmpty(meshOf(instance).bounds) && Placing(instance.transform).leavesArea();
}

void Instances::settle() {
  if (edited_.empty()) return;
  for (const std::uint32_t id : edited_) {
    Instance& instance = instances_[id];
    const bool casting = casts(instance);
    instance.restless = casting && instance.firstSpot != none;
    if (instance.firstSpot != none && !(casting && staysInTree(instance))) leaveTree(instance);
    if (casting && instance.firstSpot == none) newcomers_.push_back(id);
    if (casting && !std::exchange(instance.unwritten, true)) unwritten_.push_back(id);
    instance.edited = instance.reshaped = false;
  }
  edited_.clear();

  std::uint32_t first = newcomers_.empty() ? treeCount : treeForNewcomers();
  for (std::uint32_t tree = 0; tree < first; ++tree) {
    trees_[tree].refit();
    if (trees_[tree].isLoose()) first = tree;
    if (members_[tree] == 0 && !trees_[tree].spots().empty()) trees_[tree] = {};
  }
  if (first < treeCount) rebuild(first);
}

// Moves its leaf, unless it is better off in another tree.
bool Instances::staysInTree(Instance& instance) {
  InstanceTree& tree = trees_[instance.tree];
  if (tree.spots()[instance.firstSpot].nextOfInstance != none) return false;
  const MeshTree& mesh = meshOf(instance);
  const Box box = Placing(instance.transform).worldBox(mesh.bounds, mesh.bounds, anchor_);
  const bool strays = instance.tree == 0 && largest(box.low - instance.home) > largest(box.high - box.low);
  // Where most things move, they are the town.
  if (strays && std::accumulate(members_.begin() + 1, members_.end(), newcomers_.size()) < members_[0] / 4)
    return false;
  tree.move(instance.firstSpot, box);
  if (instance.reshaped) tree.relink(instance.firstSpot, mesh.root);
  return true;
}

void Instances::leaveTree(Instance& instance) {
  InstanceTree& tree = trees_[instance.tree];
  for (std::uint32_t spot = instance.firstSpot; spot != none; spot = tree.spots()[spot].nextOfInstance) {
    tree.move(spot, emptyBox);
  }
  instance.firstSpot = none;
  --members_[instance.tree];
}

// The last that has room for them, and for the members of those after it.
std::uint32_t Instances::treeForNewcomers() const {
  const std::array<std::size_t, treeCount> room{0, members_[0], std::max<std::size_t>(members_[0] / 64, 4096), 256};
  std::size_t count = newcomers_.size();
  for (std::uint32_t tree = treeCount - 1; tree > 0; --tree) {
    count += members_[tree];
    if (count <= std::min(room[tree], members_[0] / 2)) return tree;
  }
  return 0;
}

// Of the newcomers, and of the members of this tree and those after it.
void Instances::rebuild(std::uint32_t first) {
  for (std::uint32_t tree = first; tree < treeCount; ++tree) {
    for (const InstanceTree::Spot& spot : trees_[tree].spots()) {
      if (spot.children != 0 || isEmpty(spot.box)) continue;
      if (std::exchange(instances_[spot.first].firstSpot, none) != none) newcomers_.push_back(spot.first);
    }
    trees_[tree] = {};
    members_[tree] = 0;
  }
  if (first == 0) chooseAnchor();

  std::vector<InstanceTree::Leaf> leaves(newcomers_.size());
  forEachIndex(threads_, leaves.size(), [&](std::size_t i) {
    Instance& instance = instances_[newcomers_[i]];
    const MeshTree& mesh = meshOf(instance);
    leaves[i] = {Placing(instance.transform).worldBox(mesh.bounds, mesh.bounds, anchor_), newcomers_[i], mesh.root};
    instance.home = leaves[i].box.low;
    instance.tree = static_cast<std::uint8_t>(first);
  });
  if (first == 0) braid(leaves, *this);
  trees_[first] = InstanceTree(leaves, threads_, [&](std::uint32_t id, std::uint32_t spot) {
    return std::exchange(instances_[id].firstSpot, spot);
  });
  members_[first] = newcomers_.size();
  newcomers_.clear();
}

// Amid most of the instances, wherever a few may lie.
void Instances::chooseAnchor() {
  std::array<std::vector<double>, 3> places;
  for (std::size_t i = 0; i < newcomers_.size(); i += newcomers_.size() / 128 + 1) {
    const Instance& instance = instances_[newcomers_[i]];
    const Placing placing(instance.transform);
    const Double3 centre = placing.around(meshOf(instance).bounds)[0];
    for (std::size_t axis = 0; axis < 3; ++axis) places[axis].push_back(placing.translation[axis] + centre[axis]);
  }
  for (std::size_t axis = 0; axis < 3 && !newcomers_.empty(); ++axis) {
    const auto middle = places[axis].begin() + std::ssize(places[axis]) / 2;
    std::ranges::nth_element(places[axis], middle);
    anchor_[axis] = *middle;
  }
}

void Instances::forgetChanges() {
  for (const std::uint32_t id : unwritten_) instances_[id].unwritten = false;
  unwritten_.clear();
  for (InstanceTree& tree : trees_) tree.forgetChanges();
}

}  // namespace tessera::rays
