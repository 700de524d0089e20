// Draws that the CPU chose. Neighbouring objects of one bucket are instances of one draw.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/context.hpp"
#include "render/gpu_meshes.hpp"
#include "render/visibility/draw_order.hpp"

namespace tessera::render {

/// Which neighbouring objects share a binding.
enum class Sharing {
  batch,
  depthState,  ///< All that the depth pass draws alike.
  none,
};

class DrawRuns {
 public:
  explicit DrawRuns(ID3D12Device* device);

  void clear();
  /// The result names these objects' draws, for draw().
  Range add(std::span<const std::uint32_t> slots, const DrawOrder& order, const GpuMeshes& meshes, Sharing sharing);
  void upload(gpu::Context& context);

  /// Sets the object stream.
  void bind(gpu::Context& context) const;
  void draw(gpu::Context& context, Range range, const BindBatch& bindBatch) const;

  /// Of all that was added since clear().
  [[nodiscard]] std::uint64_t objects() const { return slots_.size(); }
  [[nodiscard]] std::uint64_t triangles() const { return triangles_; }

 private:
  struct Run {
    Batch batch;
    Range commands;
  };

  [[nodiscard]] bool isIndirect() const;

  Ref<ID3D12CommandSignature> signature_;
  std::vector<std::uint32_t> slots_;
  std::vector<D3D12_DRAW_INDEXED_ARGUMENTS> commands_;
  std::vector<Run> runs_;
  std::uint64_t triangles_ = 0;
  D3D12_VERTEX_BUFFER_VIEW objectStream_{};
  gpu::Resource commandBuffer_;
};

}  // namespace tessera::render
