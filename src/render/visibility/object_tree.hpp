// A bounding volume hierarchy over a scene's objects. Edits refit it; it is rebuilt once they have made it loose.
//
// Size counts as a fourth axis, so that a house and the things around it land in different branches.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/vec4.hpp>
#include <span>
#include <tessera/scene.hpp>
#include <vector>

namespace tessera::render {

inline void include(Bounds<double>& box, const Bounds<double>& other) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(box.low[axis], other.low[axis]);
    box.high[axis] = std::max(box.high[axis], other.high[axis]);
  }
}

class ObjectTree {
 public:
  void update(const Scene& scene);

  /// The union of the objects' boxes, whatever edits led to them.
  [[nodiscard]] const Bounds<double>& bounds() const { return nodes_[0].bounds; }
  [[nodiscard]] const Bounds<double>& boundsOf(std::uint32_t slot) const { return members_[slot].bounds; }

  /// Calls `visit(slot, fork, held)` for each object whose box, and whose branches' boxes, `enter` accepts.
  /// `fork` is the depth at which its branch leaves that of the object visited before it.
  /// It tests nothing within a branch whose box `holds` accepts, and `held` says so.
  template <class Enter, class Holds, class Visit>
  void walk(const Enter& enter, const Holds& holds, const Visit& visit) const {
    std::uint32_t fork = 0;
    const auto walkFrom = [&](const auto& self, std::uint32_t index, std::uint32_t depth, bool held) -> void {
      const Node& node = nodes_[index];
      if (node.bounds.empty() || !(held || enter(node.bounds))) return;
      held = held || holds(node.bounds);
      for (const std::uint32_t slot : std::span(node.slots).first(node.count)) {
        if (held || enter(members_[slot].bounds)) visit(slot, std::exchange(fork, depth), held);
      }
      if (node.firstChild == none) return;
      self(self, node.firstChild, depth + 1, held);
      fork = std::min(fork, depth);
      self(self, node.firstChild + 1, depth + 1, held);
    };
    walkFrom(walkFrom, 0, 0, false);
  }

 private:
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::uint32_t leafSize = 8;

  struct Node {
    Bounds<double> bounds;
    std::uint32_t parent = none;
    std::uint32_t firstChild = none;  // the second follows it
    std::uint32_t count = 0;
    std::array<std::uint32_t, leafSize> slots{};
  };

  struct Member {
    Bounds<double> bounds;
    std::uint32_t leaf = none;
    std::uint32_t generation = 0;
    std::uint32_t mesh = 0;
    std::uint32_t indexInMesh = 0;
  };

  struct Item {
    glm::dvec4 place;
    std::uint32_t slot;
  };

  void rebuild(const Scene& scene);
  void build(std::uint32_t index, std::span<Item> items, std::uint32_t depth);
  void follow(const Scene& scene, std::uint32_t slot);
  void enrol(const Scene& scene, std::uint32_t slot);
  void insert(std::uint32_t slot);
  void remove(std::uint32_t slot);
  bool fit(std::uint32_t index);
  void refitFrom(std::uint32_t index);
  [[nodiscard]] Item itemOf(std::uint32_t slot) const;

  ChangeCursor objectCursor_, meshCursor_;
  std::vector<Node> nodes_{1};
  std::vector<Member> members_;
  std::vector<std::vector<std::uint32_t>> objectsOfMesh_;
  bool tooDeep_ = false;
  double girth_ = 0;  // of all nodes: what a walk costs grows with it
  double girthWhenBuilt_ = 0;
  std::size_t editsSinceBuilt_ = 0;
};

}  // namespace tessera::render
