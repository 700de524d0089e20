// Draws as data. Visibility chooses them, and whoever records them sets a pipeline for each.
#pragma once

#include <span>
#include <tessera/indirect_culler.hpp>
#include <tessera/predication.hpp>
#include <variant>
#include <vector>

#include "gpu/context.hpp"
#include "render/resident/batch.hpp"

namespace tessera::render {

/// Objects that share a pipeline and root arguments.
struct Draw {
  using OnCpu = std::span<const D3D12_DRAW_INDEXED_ARGUMENTS>;
  struct InBuffer {
    ID3D12CommandSignature* signature;
    ID3D12Resource* buffer;
    std::uint32_t first;
    std::uint32_t count;
  };
  struct ChosenByGpu {
    const DrawList* list;
    std::uint32_t batch;
  };

  Batch batch;
  std::variant<OnCpu, InBuffer, ChosenByGpu> commands;

  void record(gpu::Context& context) const;
};

struct DrawGroup {
  D3D12_VERTEX_BUFFER_VIEW objects{};  ///< For the objectStream.
  Predicate visible;                   ///< If it has a buffer, the group is skipped where this is zero.
  std::vector<Draw> draws;
};

/// They hold for the frame that made them.
using Draws = std::vector<DrawGroup>;

}  // namespace tessera::render
