// A small host for tests of the passes: a device, a descriptor heap, and frames that are waited for.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <tessera/device.hpp>
#include <vector>

#include "gpu/context.hpp"
#include "gpu/queue.hpp"

namespace tessera::test {

/// One for the process. TESSERA_TEST_ADAPTER names the adapter, and TESSERA_TEST_DEBUG turns on validation.
const Device& device();

class GpuHost {
 public:
  explicit GpuHost(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT);

  /// A range that no one else has.
  DescriptorRange descriptors(std::uint32_t count);

  /// Records one frame, with the heap bound and `context` begun, submits it and waits.
  void frame(const std::function<void(ID3D12GraphicsCommandList*, const FrameClock&)>& record);

  template <class Element>
  gpu::Resource upload(const std::vector<Element>& elements, D3D12_RESOURCE_STATES state = gpu::computeRead) {
    return uploadBytes(std::as_bytes(std::span(elements)), state);
  }

  /// Reads a buffer that is in `state`, and leaves it so.
  template <class Element>
  std::vector<Element> read(ID3D12Resource* buffer, D3D12_RESOURCE_STATES state, std::size_t count,
                            std::uint64_t offset = 0) {
    std::vector<Element> elements(count);
    readBytes(buffer, state, offset, std::as_writable_bytes(std::span(elements)));
    return elements;
  }
  template <class Element>
  std::vector<Element> read(gpu::Resource& buffer, std::size_t count) {
    return read<Element>(buffer.get(), buffer.state, count);
  }

  [[nodiscard]] FrameClock clock() const { return queue_.clock(); }

 private:
  gpu::Resource uploadBytes(std::span<const std::byte> bytes, D3D12_RESOURCE_STATES state);
  void readBytes(ID3D12Resource* buffer, D3D12_RESOURCE_STATES state, std::uint64_t offset, std::span<std::byte> out);

  gpu::DescriptorHeap heap_;
  std::uint32_t descriptorsUsed_ = 0;
  gpu::FrameQueue queue_;

 public:
  gpu::Context context;  ///< For the test's own dispatches and barriers.
};

}  // namespace tessera::test
