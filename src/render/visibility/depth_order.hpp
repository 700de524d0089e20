// Orders a depth pass roughly from front to back, so that the GPU rejects hidden surfaces by the tile.
// The order of depth draws cannot change the picture.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "render/common/frame_view.hpp"
#include "render/resident/draw_order.hpp"
#include "render/visibility/object_tree.hpp"

namespace tessera::render {

/// Along the view axis. By this measure, floors and walls follow the things that they enclose.
double farthestExtent(const Bounds<double>& box, const FrameView& view);

class DepthOrder {
 public:
  /// Into bands of distance, with masked objects last in each. Otherwise they keep their order, so that those
  /// of one mesh still share a draw. Valid until the next call.
  std::span<const std::uint32_t> sort(std::span<const std::uint32_t> slots, const DrawOrder& order,
                                      const ObjectTree& tree, const FrameView& view);

 private:
  std::vector<double> distances_;
  std::vector<std::uint32_t> keys_, sorted_;
};

}  // namespace tessera::render
