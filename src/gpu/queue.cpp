#include "gpu/queue.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"

namespace tessera::gpu {

void waitFor(ID3D12Fence* fence, std::uint64_t value) {
  if (fence->GetCompletedValue() < value) check(fence->SetEventOnCompletion(value, nullptr), "wait for the GPU");
  Ref<ID3D12Device> device;
  check(fence->GetDevice(IID_PPV_ARGS(device.put())), "wait for the GPU");
  // Whatever else the reason, the device is gone.
  constexpr auto deviceRemoved = static_cast<HRESULT>(0x887A0005U);
  const HRESULT reason = removedReason(device.get());
  check(SUCCEEDED(reason) || reason == E_OUTOFMEMORY ? reason : deviceRemoved, "finish a frame");
}

FrameQueue::FrameQueue(ID3D12Device* device, ID3D12CommandQueue* queue, std::uint32_t framesInFlight)
    : queue_(queue), allocators_(framesInFlight) {
  const D3D12_COMMAND_LIST_TYPE type = queue->GetDesc().Type;
  for (auto& allocator : allocators_) {
    check(device->CreateCommandAllocator(type, IID_PPV_ARGS(allocator.put())), "create a command allocator");
  }
  check(device->CreateCommandList(0, type, allocators_[0].get(), nullptr, IID_PPV_ARGS(list_.put())),
        "create a command list");
  check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence_.put())), "create a fence");
}

FrameQueue::~FrameQueue() {
  abandon();
}

void FrameQueue::abandon() noexcept {
  if (std::exchange(open_, false)) list_->Close();
  if (fence_->GetCompletedValue() < submitted_) fence_->SetEventOnCompletion(submitted_, nullptr);
}

ID3D12GraphicsCommandList* FrameQueue::begin() {
  if (std::exchange(open_, false)) list_->Close();
  if (submitted_ >= allocators_.size()) waitFor(fence_.get(), submitted_ + 1 - allocators_.size());
  ID3D12CommandAllocator* allocator = allocators_[submitted_ % allocators_.size()].get();
  check(allocator->Reset(), "reset a command allocator");
  const HRESULT reset = list_->Reset(allocator, nullptr);
  open_ = SUCCEEDED(reset);
  check(reset, "reset a command list");
  return list_.get();
}

void FrameQueue::submit() {
  open_ = false;
  check(list_->Close(), "record a frame");
  ID3D12CommandList* list = list_.get();
  queue_->ExecuteCommandLists(1, &list);
  // Counted even if this fails: the list is running, and only a lost device, which completes every value, refuses.
  check(queue_->Signal(fence_.get(), ++submitted_), "submit a frame");
}

FrameClock FrameQueue::clock() const {
  // A lost device completes every value.
  return {submitted_ + 1, std::min<std::uint64_t>(fence_->GetCompletedValue(), submitted_)};
}

}  // namespace tessera::gpu
