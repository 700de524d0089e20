// Small results that reach the CPU frames later, without a stall.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/context.hpp"

namespace tessera::gpu {

class Readback {
 public:
  explicit Readback(std::uint64_t bytes) : bytes_(bytes) {}

  /// A readback buffer for the GPU to fill in this frame. A second call in one frame gives the same.
  Resource& target(Context& context);
  /// Records a copy of the start of `source`.
  void record(Context& context, Resource& source) { context.copy(target(context), 0, source, 0, bytes_); }

  /// Copies out the newest result that has arrived, and returns its frame; 0 if there is none.
  template <class Layout>
  std::uint64_t newest(std::uint64_t completedFrame, Layout& result) const {
    return read(completedFrame, std::as_writable_bytes(std::span(&result, 1)));
  }

 private:
  struct Slot {
    Resource buffer;
    std::uint64_t frame = 0;
  };

  [[nodiscard]] const Slot* newestSlot(std::uint64_t completedFrame) const;
  [[nodiscard]] std::uint64_t read(std::uint64_t completedFrame, std::span<std::byte> result) const;

  std::uint64_t bytes_;
  std::vector<Slot> slots_;
};

}  // namespace tessera::gpu
