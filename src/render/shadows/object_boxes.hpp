// The objects' boxes in the world, and which of them changed.
#pragma once

#include <glm/common.hpp>
#include <span>
#include <tessera/scene.hpp>
#include <vector>

namespace tessera::render {

class ObjectBoxes {
 public:
  const ObjectBoxes& update(const Scene& scene) {
    const Table<Object>& objects = scene.objects();
    const Changes changes = objects.changesSince(objectCursor_);
    const Changes meshChanges = scene.meshes().changesSince(meshCursor_);
    everything_ = changes.everything || meshChanges.any();
    changed_.clear();
    boxes_.resize(objects.slotCount());
    objects.forEach(everything_ ? Changes{.everything = true} : changes, [&](std::uint32_t slot) {
      const Bounds<double> box = objects.alive(slot) ? scene.bounds(objects[slot]) : Bounds<double>{};
      if (!everything_) changed_.insert(changed_.end(), {boxes_[slot], box});
      boxes_[slot] = box;
    });
    if (everything_ || changes.any()) all_ = scene.bounds();
    return *this;
  }

  template <class Enter, class Visit>
  void forEachObject(Enter enter, Visit visit) const {
    for (std::uint32_t slot = 0; slot < boxes_.size(); ++slot) {
      if (!boxes_[slot].empty() && enter(boxes_[slot])) visit(slot);
    }
  }
  /// The old and the new box of each object that changed.
  [[nodiscard]] std::span<const Bounds<double>> changedBounds() const { return changed_; }
  [[nodiscard]] bool everythingChanged() const { return everything_; }
  [[nodiscard]] Bounds<double> sceneBounds() const { return all_; }

 private:
  ChangeCursor objectCursor_, meshCursor_;
  std::vector<Bounds<double>> boxes_, changed_;
  Bounds<double> all_;
  bool everything_ = false;
};

}  // namespace tessera::render
