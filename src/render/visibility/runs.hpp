// Cuts a list of objects into the runs that can each be one instanced draw.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/range_allocator.hpp"
#include "render/resident/draw_order.hpp"

namespace tessera::render {

/// Which neighbouring objects share a binding.
enum class Sharing {
  batch,
  depthState,  ///< All that the depth pass draws alike.
  none,
};

struct ObjectRun {
  const DrawOrder::Bucket& bucket;
  gpu::Range objects;  ///< Within the list.
  bool rebinds;        ///< It cannot share the binding of the run before it.
};

template <class Visit>
void forEachRun(std::span<const std::uint32_t> slots, const DrawOrder& order, Sharing sharing, Visit visit) {
  const auto shares = [&](const DrawOrder::Bucket& a, const DrawOrder::Bucket& b) {
    if (sharing != Sharing::depthState || a.masked || b.masked) return sharing != Sharing::none && a.batch == b.batch;
    return a.batch.topology == b.batch.topology && a.batch.mirrored == b.batch.mirrored &&
           a.doubleSided == b.doubleSided;
  };
  for (std::uint32_t first = 0, end = 0; first < slots.size(); first = end) {
    const DrawOrder::Bucket& bucket = order.bucketOf(slots[end++]);
    while (sharing != Sharing::none && end < slots.size() && &order.bucketOf(slots[end]) == &bucket) ++end;
    visit(ObjectRun{bucket, {first, end - first}, first == 0 || !shares(order.bucketOf(slots[first - 1]), bucket)});
  }
}

/// Objects in the order in which they are to be drawn.
struct OrderedObjects {
  std::span<const std::uint32_t> slots;
  Sharing sharing = Sharing::batch;
};

}  // namespace tessera::render
