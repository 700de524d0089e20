// The Renderer's two shader-visible descriptor heaps, and who has which part of them.
#pragma once

#include <cstdint>
#include <deque>
#include <tessera/material.hpp>
#include <tessera/pass.hpp>

#include "gpu/check.hpp"
#include "gpu/descriptors.hpp"

namespace tessera::render {

/// Tables of one size. One that is given back is used again once the frames that may read it have completed.
class TablePool {
 public:
  TablePool(std::uint32_t first, std::uint32_t tables, const char* whenFull)
      : next_(first), end_(first + tables * tableSize), whenFull_(whenFull) {}

  /// Room for a material's textures, or for the mips of one texture.
  static constexpr std::uint32_t tableSize = textureSlotCount;

  std::uint32_t take(const FrameClock& clock) {
    if (!returned_.empty() && returned_.front().frame <= clock.completed) {
      const std::uint32_t first = returned_.front().first;
      returned_.pop_front();
      return first;
    }
    gpu::require(next_ < end_, whenFull_, ErrorKind::limit);
    return std::exchange(next_, next_ + tableSize);
  }

  void giveBack(std::uint32_t first, const FrameClock& clock) { returned_.push_back({first, clock.current}); }

 private:
  struct Returned {
    std::uint32_t first;
    std::uint64_t frame;
  };

  std::uint32_t next_;
  std::uint32_t end_;
  const char* whenFull_;
  std::deque<Returned> returned_;
};

class Heaps {
  static constexpr std::uint32_t passDescriptors = 32768;
  static constexpr std::uint32_t textureTables = 32768;
  static constexpr std::uint32_t samplerDescriptors = 2048;  // The most that a shader-visible heap may have.

 public:
  explicit Heaps(ID3D12Device* device)
      : views(device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, passDescriptors + textureTables * TablePool::tableSize),
        samplers(device, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, samplerDescriptors) {}

  /// For a pass to keep.
  DescriptorRange takeRange(std::uint32_t count) {
    gpu::require(taken_ + count <= passDescriptors, "the passes need more descriptors than are set aside for them");
    return {views.get(), std::exchange(taken_, taken_ + count), count};
  }

  void bind(ID3D12GraphicsCommandList* list) const {
    std::array heaps{views.get(), samplers.get()};
    list->SetDescriptorHeaps(heaps.size(), heaps.data());
  }

  gpu::DescriptorHeap views;
  gpu::DescriptorHeap samplers;
  TablePool viewTables{passDescriptors, textureTables, "the scene has more than 32,768 textures and sets of textures"};
  TablePool samplerTables{0, samplerDescriptors / TablePool::tableSize,
                          "the materials combine samplers in more than 120 ways"};

 private:
  std::uint32_t taken_ = 0;
};

}  // namespace tessera::render
