// All meshes' vertices and indices, in one set of buffers, so that any number can share an ExecuteIndirect.
#pragma once

#include <optional>
#include <span>
#include <tessera/scene.hpp>
#include <tessera/triangle_culler.hpp>
#include <vector>

#include "gpu/context.hpp"
#include "gpu/range_allocator.hpp"

namespace tessera::render {

using gpu::Range;

/// How much of a vertex a pipeline reads. Each includes the one before.
enum class VertexInputs { position, normal, textured, everything };

std::span<const D3D12_INPUT_ELEMENT_DESC> inputLayout(VertexInputs inputs);

/// The vertex buffer slot that gives each instance its object's slot in the scene, as a 32-bit integer.
inline constexpr UINT objectStream = 3;

class GpuMeshes {
 public:
  struct Placement {
    Range vertices;
    Range indices;  ///< 32 bits each, counted from the mesh's first vertex.
    std::uint32_t generation = 0;
  };

  void update(gpu::Context& context, const Scene& scene);

  [[nodiscard]] const Placement& operator[](std::uint32_t slot) const { return placements_[slot]; }

  /// Rises when all meshes are placed afresh, even those that did not change.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

  /// Sets the index buffer, and all vertex buffers but the object stream.
  void bind(gpu::Context& context);

  /// Readies the buffers for a TriangleCuller, with a pool behind the meshes' indices. None if they are too long for
  /// it.
  std::optional<TriangleBuffers> triangleBuffers(gpu::Context& context, std::uint64_t poolIndices);

 private:
  void upload(gpu::Context& context, const Mesh& mesh, const Placement& placement, bool withIndices);

  ChangeCursor cursor_;
  std::uint64_t epoch_ = 0;
  std::vector<Placement> placements_;
  std::vector<std::pair<std::uint32_t, bool>> changed_;
  gpu::RangeAllocator vertexRanges_, indexRanges_;
  gpu::Resource positions_, normals_, attributes_, indices_;
};

}  // namespace tessera::render
