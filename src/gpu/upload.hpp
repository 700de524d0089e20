// Memory that the CPU writes and the GPU reads within one frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tessera/pass.hpp>
#include <vector>

#include "gpu/resource.hpp"

namespace tessera::gpu {

/// The memory is write-combined: fill it in order, and never read it.
struct Upload {
  ID3D12Resource* buffer = nullptr;
  std::uint64_t offset = 0;
  D3D12_GPU_VIRTUAL_ADDRESS address = 0;
  std::span<std::byte> bytes;

  template <class Element>
  [[nodiscard]] std::span<Element> as() const {
    return {reinterpret_cast<Element*>(bytes.data()), bytes.size() / sizeof(Element)};
  }
};

/// Hands out pieces of blocks, which return when their frame completes and are freed after lying idle.
class UploadPool {
 public:
  explicit UploadPool(ID3D12Device* device) : device_(device) {}

  void advance(const FrameClock& clock);

  /// Aligned for constants, texture data and anything else. Valid until the current frame completes.
  Upload allocate(std::uint64_t bytes);

 private:
  struct Block {
    Resource buffer;
    std::span<std::byte> bytes;
    std::uint64_t used = 0;
    std::uint64_t lastFrame = 0;
  };

  ID3D12Device* device_;
  FrameClock clock_{0, 0};
  std::vector<Block> blocks_;
};

}  // namespace tessera::gpu
