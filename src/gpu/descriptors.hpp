// Descriptor heaps, and tables that are written once and found again by their contents.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tessera/pass.hpp>
#include <vector>

#include "gpu/binding.hpp"

namespace tessera::gpu {

class DescriptorHeap {
 public:
  /// Shader-visible, unless it holds render target or depth views.
  DescriptorHeap(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type, std::uint32_t count);
  DescriptorHeap(ID3D12Device* device, ID3D12DescriptorHeap* heap);

  [[nodiscard]] ID3D12DescriptorHeap* get() const { return heap_.get(); }
  [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE cpu(std::uint32_t index) const {
    return {cpuStart_.ptr + static_cast<SIZE_T>(index) * increment_};
  }
  [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE gpu(std::uint32_t index) const {
    return {gpuStart_.ptr + static_cast<UINT64>(index) * increment_};
  }

 private:
  Ref<ID3D12DescriptorHeap> heap_;
  D3D12_CPU_DESCRIPTOR_HANDLE cpuStart_{};
  D3D12_GPU_DESCRIPTOR_HANDLE gpuStart_{};
  std::uint32_t increment_ = 0;
};

/// A steady frame writes no descriptor, and a table is never overwritten while the GPU may read it.
/// It keeps no resource alive.
class DescriptorCache {
 public:
  /// The most bindings that a table can have.
  static constexpr std::uint32_t tableSize = 16;

  /// Throws Error unless the range lies in a shader-visible CBV/SRV/UAV heap and holds `leastCount` descriptors.
  /// Each table takes `stride` of them, and may have no more bindings.
  DescriptorCache(ID3D12Device* device, const DescriptorRange& range, std::uint32_t leastCount, std::uint32_t stride);

  void advance(const FrameClock& clock) { clock_ = clock; }

  /// The reads' views followed by the writes'. Throws Error if the frames in flight fill the range.
  D3D12_GPU_DESCRIPTOR_HANDLE table(std::span<const Binding> reads, std::span<const Binding> writes);

 private:
  struct Table {
    std::size_t readCount = 0;
    std::size_t count = 0;
    std::uint64_t lastFrame = 0;
    std::array<ViewDesc, tableSize> views{};
    std::array<std::uint64_t, tableSize> resources{};  // by serial number, as addresses are used again
  };

  ID3D12Device* device_;
  DescriptorHeap heap_;
  std::uint32_t first_;
  std::uint32_t stride_;
  std::uint32_t capacity_;
  FrameClock clock_{0, 0};
  std::vector<Table> tables_;
};

}  // namespace tessera::gpu
