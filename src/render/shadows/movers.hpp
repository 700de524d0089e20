// The objects that keep changing. They are drawn over a copy of each cascade, so that the still objects around them
// need not be drawn again. Which objects count as moving changes the time that a frame takes, and no bit of a map.
#pragma once

#include <vector>

#include "render/visibility/object_tree.hpp"

namespace tessera::render {

class Movers {
 public:
  /// Follows the tree's last update. `stamp` counts frames.
  void update(const ObjectTree& tree, std::uint32_t stamp);
  /// Makes every object still.
  void forget();

  [[nodiscard]] bool has(std::uint32_t slot) const { return slot < records_.size() && records_[slot].moving; }
  /// The object of such a slot may be gone.
  [[nodiscard]] std::span<const std::uint32_t> slots() const { return slots_; }
  /// Where the still objects differ since the update before: by an edit, or as one started or stopped moving.
  [[nodiscard]] std::span<const Bounds<double>> stillChanges() const { return stillChanges_; }

 private:
  struct Record {
    std::uint32_t changedAt = 0;
    bool moving = false;
  };

  std::vector<Record> records_;
  std::vector<std::uint32_t> slots_;
  std::vector<Bounds<double>> stillChanges_;
};

}  // namespace tessera::render
