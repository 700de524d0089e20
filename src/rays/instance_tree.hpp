// One tree of the top level. Its leaves can move or go, at the cost of their paths; new ones need a new tree.
#pragma once

#include <span>
#include <vector>

#include "rays/slot.hpp"
#include "rays/tree.hpp"

namespace tessera::rays {

inline constexpr std::uint32_t none = ~0U;

class InstanceTree {
 public:
  /// An instance, or one branch of its mesh.
  struct Leaf {
    Box box;
    std::uint32_t instance = 0;
    Link link;  ///< Within the mesh.
  };

  struct Spot {
    Box box = emptyBox;  ///< A leaf that has gone has an empty one.
    std::uint32_t parent = none;
    std::uint32_t first = 0;  ///< A node's first child, or a leaf's instance.
    Link link;
    std::uint32_t nextOfInstance = none;
    std::uint8_t children = 0;
    bool stale = false;    ///< Its box waits for refit().
    bool changed = false;  ///< It is among changedSpots().
  };

  InstanceTree() = default;
  /// Calls `enlist(instance, spot)` for each leaf, which returns that instance's leaf before it, or `none`.
  InstanceTree(std::span<const Leaf> leaves, const ParallelFor& threads,
               const std::function<std::uint32_t(std::uint32_t, std::uint32_t)>& enlist);

  [[nodiscard]] std::span<const Spot> spots() const { return spots_; }

  /// An empty box removes the leaf. Call refit() after the last.
  void move(std::uint32_t spot, const Box& box);
  /// For a leaf whose entry has to be written again.
  void relink(std::uint32_t spot, Link link);
  void refit();

  /// Whether moves have made rays much dearer than they were.
  [[nodiscard]] bool isLoose() const;

  /// For a node whose first child lies `distance` slots on.
  [[nodiscard]] Slot nodeAt(std::uint32_t spot, std::uint32_t distance) const;

  /// Those whose slots differ from what they were at the last forgetChanges(). At first that is all, unlisted.
  [[nodiscard]] bool isNew() const { return new_; }
  [[nodiscard]] std::span<const std::uint32_t> changedSpots() const { return changed_; }
  void forgetChanges();

 private:
  void noteChange(std::uint32_t spot);
  bool fit(std::uint32_t spot);

  std::vector<Spot> spots_;
  std::vector<std::uint32_t> stale_, refitting_, changed_;
  double area_ = 0.0;  // of all nodes
  double areaWhenNew_ = 0.0;
  bool new_ = true;
};

}  // namespace tessera::rays
