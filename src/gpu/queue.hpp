// A command list for each frame, and the fence that tells when it is done.
#pragma once

#include <cstdint>
#include <tessera/pass.hpp>
#include <vector>

namespace tessera::gpu {

/// Blocks until the fence reaches `value`. Throws Error if the device was lost.
void waitFor(ID3D12Fence* fence, std::uint64_t value);

class FrameQueue {
 public:
  FrameQueue(ID3D12Device* device, ID3D12CommandQueue* queue, std::uint32_t framesInFlight);
  FrameQueue(const FrameQueue&) = delete;
  FrameQueue& operator=(const FrameQueue&) = delete;
  /// Waits for the GPU, so declare it after all that its lists use.
  ~FrameQueue();

  /// Waits until there is room for another frame, and opens its list.
  ID3D12GraphicsCommandList* begin();
  void submit();
  /// Drops the open list, and waits for all that was submitted, even on a lost device.
  void abandon() noexcept;
  /// Waits for all that was submitted.
  void finish() const { waitFor(fence_.get(), submitted_); }

  /// The frame that is open, or will be next, and the last that the GPU has finished.
  [[nodiscard]] FrameClock clock() const;
  /// Reaches a frame's number when that frame is done.
  [[nodiscard]] ID3D12Fence* fence() const { return fence_.get(); }

 private:
  Ref<ID3D12CommandQueue> queue_;
  std::vector<Ref<ID3D12CommandAllocator>> allocators_;
  Ref<ID3D12GraphicsCommandList> list_;
  Ref<ID3D12Fence> fence_;
  std::uint64_t submitted_ = 0;
  bool open_ = true;
};

}  // namespace tessera::gpu
