// Drops, in compute, the triangles of a DrawList that cannot touch the picture: those outside the frustum, facing
// away, between samples, or behind a DepthPyramid. See pass.hpp for what all passes share.
//
// The rest keep their order and their vertex indices, so the host's shaders and pipelines stay as they are. Its
// vertex shader must place vertices by their TesseraInstance alone, and nothing may depend on SV_PrimitiveID.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tessera/indirect_culler.hpp>
#include <vector>

namespace tessera {

/// The most that a part may have for its triangles to be culled.
inline constexpr std::uint32_t mostTrianglesInPart = 2048;

/// Cuts a triangle list into parts of about equal length, with their boxes. `positions` has x, y and z for each
/// vertex, and the indices will lie at `firstIndex` in the index buffer. Throws Error for an index with no vertex.
std::vector<MeshPart> splitIntoParts(std::span<const std::uint32_t> indices, std::span<const float> positions,
                                     std::uint32_t firstIndex = 0);

struct TriangleBuffers {
  /// Vertices that start with three floats, in a state that includes NON_PIXEL_SHADER_RESOURCE.
  ID3D12Resource* positions = nullptr;
  std::uint32_t vertexStrideBytes = 12;
  /// The 32-bit index buffer that the draws use. It must allow unordered access.
  ID3D12Resource* indices = nullptr;
  D3D12_RESOURCE_STATES indexState = D3D12_RESOURCE_STATE_INDEX_BUFFER;  ///< The state that it is in, and is left in.
  /// A run of `indices` that holds no mesh, for the triangles that are kept. The calls of one frame share it.
  /// A draw that finds it full keeps all its triangles.
  std::uint32_t firstPoolIndex = 0;
  std::uint32_t poolIndexCount = 0;
};

/// Of one frame, up to its last visible set.
struct TriangleStatistics {
  std::uint64_t frame = 0;              ///< 0 until one has arrived.
  std::uint64_t trianglesDropped = 0;   ///< From visible sets; early and late lists are not counted.
  std::uint64_t poolIndicesWanted = 0;  ///< A pool of this size would have served every list.
};

class TriangleCuller {
 public:
  /// The least that its range must hold.
  static constexpr std::uint32_t descriptorCount = 512;

  TriangleCuller(ID3D12Device* device, const DescriptorRange& descriptors);
  TriangleCuller(TriangleCuller&&) noexcept;
  TriangleCuller& operator=(TriangleCuller&&) noexcept;
  ~TriangleCuller();

  /// Rewrites the draws of meshes that ask for it. Call it once for a list, with the view that made the list, and
  /// draw in the same frame. `pyramid` may be null.
  ///
  /// Takes a direct or compute list, outside any Predication scope. Overwrites its pipeline and its compute
  /// root signature and arguments.
  void cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view, const DrawList& draws,
            const TriangleBuffers& buffers, const DepthPyramid* pyramid = nullptr);

  /// The newest that have arrived by `completedFrame`. Never waits.
  [[nodiscard]] TriangleStatistics statistics(std::uint64_t completedFrame) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
