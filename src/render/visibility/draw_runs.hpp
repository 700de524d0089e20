// Draws that the CPU chose. Neighbouring objects of one bucket are instances of one draw.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "render/resident/draws.hpp"
#include "render/resident/gpu_scene.hpp"

namespace tessera::render {

/// Which neighbouring objects share a binding.
enum class Sharing {
  batch,
  depthState,  ///< All that the depth pass draws alike.
};

class DrawRuns {
 public:
  DrawRuns(ID3D12Device* device, const GpuScene& gpuScene);

  void clear();
  /// The result names these objects' draws, for appendTo().
  Range add(std::span<const std::uint32_t> slots, Sharing sharing);
  void upload(gpu::Context& context);

  /// After upload(). Adds no group for no objects.
  void appendTo(Draws& draws, Range range, const Predicate& visible = {}) const;

  /// Of all that was added since clear().
  [[nodiscard]] std::uint64_t objects() const { return slots_.size(); }
  [[nodiscard]] std::uint64_t triangles() const { return triangles_; }

 private:
  struct Run {
    Batch batch;
    Range commands;
  };

  [[nodiscard]] bool isIndirect() const;

  const GpuScene& gpuScene_;
  Ref<ID3D12CommandSignature> signature_;
  std::vector<std::uint32_t> slots_;
  std::vector<D3D12_DRAW_INDEXED_ARGUMENTS> commands_;
  std::vector<Run> runs_;
  std::uint64_t triangles_ = 0;
  D3D12_VERTEX_BUFFER_VIEW objectStream_{};
  gpu::Resource commandBuffer_;
};

}  // namespace tessera::render
