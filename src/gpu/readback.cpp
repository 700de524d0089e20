#include "gpu/readback.hpp"

#include <algorithm>
#include <cstring>

namespace tessera::gpu {

Resource& Readback::target(Context& context) {
  const FrameClock& clock = context.clock();
  const Slot* kept = newestSlot(clock.completed);
  auto slot = std::ranges::find(slots_, clock.current, &Slot::frame);
  if (slot == slots_.end()) {
    slot = std::ranges::find_if(slots_, [&](const Slot& old) { return old.frame <= clock.completed && &old != kept; });
  }
  if (slot == slots_.end()) {
    slot = slots_.insert(slot, {createBuffer(context.device(), bytes_, "statistics", D3D12_HEAP_TYPE_READBACK)});
  }
  slot->frame = clock.current;
  return slot->buffer;
}

const Readback::Slot* Readback::newestSlot(std::uint64_t completedFrame) const {
  const Slot* newest = nullptr;
  for (const Slot& slot : slots_) {
    if (slot.frame <= completedFrame && (newest == nullptr || slot.frame > newest->frame)) newest = &slot;
  }
  return newest;
}

std::uint64_t Readback::read(std::uint64_t completedFrame, std::span<std::byte> result) const {
  const Slot* slot = newestSlot(completedFrame);
  if (slot == nullptr) return 0;
  std::memcpy(result.data(), slot->buffer.map().data(), std::min<std::size_t>(result.size(), bytes_));
  const D3D12_RANGE nothingWritten{};
  slot->buffer.get()->Unmap(0, &nothingWritten);
  return slot->frame;
}

}  // namespace tessera::gpu
