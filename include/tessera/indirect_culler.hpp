// Culls any number of objects in compute, against the frustum and a DepthPyramid, and writes ExecuteIndirect draws.
// See pass.hpp for what all passes share.
//
// The culler remembers the host's meshes and objects, so a frame's CPU time follows what changed. Transforms stay
// in the host's buffer: moving an object needs no call. Draws keep one order, whatever is visible and whatever
// was: within a batch by the mesh's order, then by the object's, then by part. The early list, which is for depth
// alone, is the exception: there, meshes with triangle culling go roughly from front to back.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <tessera/box.hpp>
#include <tessera/depth_pyramid.hpp>
#include <tessera/occlusion_queries.hpp>

namespace tessera {

/// A run of a mesh's indices that is culled as one.
struct MeshPart {
  std::uint32_t firstIndex = 0;
  std::uint32_t indexCount = 0;
  Box bounds;  ///< In the object's space.
};

enum class Primitives {
  triangles,
  points,
  lines,  ///< Culled by the frustum alone: a rasterizer may give a line depths beyond those of its ends.
};

/// Whether a TriangleCuller works on a mesh, and which triangles the mesh's pipeline culls, as seen on screen.
enum class TriangleCulling { off, keepBothSides, dropClockwise, dropCounterClockwise };

struct IndirectMesh {
  std::uint32_t batch = 0;  ///< Meshes that the host draws with one state share one. Number them from 0.
  std::uint64_t order = 0;  ///< Within the batch. Ties go by id.
  std::int32_t baseVertex = 0;
  /// At least one. A mesh with one part and no triangle culling is one instanced draw; any other is one
  /// draw for each part of each object.
  std::span<const MeshPart> parts;
  Primitives primitives = Primitives::triangles;
  TriangleCulling triangleCulling = TriangleCulling::off;
};

struct CullView {
  /// Its world is measured from `origin`.
  View view;
  /// Of the target: 1, 2, 4, 8 or 16, in Direct3D's standard pattern. What covers no sample is not drawn.
  std::uint32_t samples = 0;
  /// A TesseraInstance (tessera/instance.h) for each object id, in a state that includes NON_PIXEL_SHADER_RESOURCE.
  ID3D12Resource* instances = nullptr;
  std::array<double, 3> origin{};
  /// Each view has its own history, draws and statistics. Number them from 0.
  std::uint32_t id = 0;
};

/// Draws that the GPU chose. Its buffers are in the states in which they are used.
struct DrawList {
  struct Batch {
    std::uint32_t firstCommand = 0;
    std::uint32_t mostCommands = 0;
  };

  /// One R32_UINT object id for each instance. Bind it as a per-instance vertex stream.
  D3D12_VERTEX_BUFFER_VIEW objectIds{};

  /// Records one ExecuteIndirect, with the pipeline, buffers and targets that the host has set.
  /// Does nothing for a batch with no objects. Throws Error if the list is stale.
  void draw(ID3D12GraphicsCommandList* list, std::uint32_t batch) const;

  /// True once a later call has replaced it or uploaded an edit, or its culler is gone.
  [[nodiscard]] bool isStale() const { return signature != nullptr && lease.expired(); }

  // What draw() and TriangleCuller work with.
  std::weak_ptr<const void> lease;
  std::span<const Batch> batches;
  ID3D12Resource* objectIdBuffer = nullptr;  ///< In VERTEX_AND_CONSTANT_BUFFER.
  ID3D12CommandSignature* signature = nullptr;
  ID3D12Resource* commands = nullptr;  ///< D3D12_DRAW_INDEXED_ARGUMENTS, in INDIRECT_ARGUMENT.
  std::uint32_t firstCommand = 0;      ///< Batches count from here.
  ID3D12Resource* counts = nullptr;    ///< Words, in INDIRECT_ARGUMENT.
  std::uint32_t firstCount = 0;        ///< The word that holds batch 0's number of commands.
  bool hasTriangleWork = false;
  bool isVisibleSet = false;
};

/// Of the last visible set that one frame made for one view.
struct CullStatistics {
  std::uint64_t frame = 0;  ///< 0 until one has arrived.
  std::uint64_t objectsInFrustum = 0;
  std::uint64_t objectsVisible = 0;
  std::uint64_t trianglesInFrustum = 0;
  std::uint64_t trianglesVisible = 0;  ///< Before any TriangleCuller.
  double viewportsHidden = 0;          ///< The summed area of the hidden parts' rectangles on screen.
};

/// The calls that record take a direct or compute list, outside any Predication scope, and overwrite its pipeline
/// and its compute root signature and arguments. Draws made on a compute list may be used once it has finished.
///
/// A view has room for two DrawLists: the visible set, and one of the early, late and hidden ones. Record a
/// list's draws before the call that replaces it, and before any call that follows an edit.
class IndirectCuller {
 public:
  /// The least that its range must hold; enough for four views.
  static constexpr std::uint32_t descriptorCount = 1024;
  /// Each part of each object counts, and each part of a mesh as two more.
  static constexpr std::uint32_t maxObjects = 7'400'000;

  struct LateDraws {
    DrawList late;     ///< Visible, and not drawn early: completes the depth buffer.
    DrawList visible;  ///< All that may be seen: for shading.
  };

  IndirectCuller(ID3D12Device* device, const DescriptorRange& descriptors);
  IndirectCuller(IndirectCuller&&) noexcept;
  IndirectCuller& operator=(IndirectCuller&&) noexcept;
  ~IndirectCuller();

  // Ids index arrays, so keep them dense. Edits reach the GPU with the next call that records, cullLate() excepted.

  /// Adds or changes a mesh. A frame in which more than bounds and index ranges change takes time for every mesh.
  void setMesh(std::uint32_t id, const IndirectMesh& mesh);
  /// Throws Error while an object uses it.
  void removeMesh(std::uint32_t id);
  /// Adds or changes an object. `order` is its place among the objects of its mesh; ties go by id.
  void setObject(std::uint32_t id, std::uint32_t mesh, std::uint64_t order);
  void removeObject(std::uint32_t id);
  /// Removes all objects and meshes, and keeps their memory.
  void clear();

  /// Makes the view's next cullEarly() start afresh, which is faster after a camera cut.
  void forgetHistory(std::uint32_t viewId = 0);

  /// The first phase: what was in the view's last visible set, or with no history the largest on screen.
  /// Draw its depth, and build a pyramid of that.
  DrawList cullEarly(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view);
  /// The second: tests everything in the frustum. Needs this frame's cullEarly() and a pyramid, both of this view.
  LateDraws cullLate(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                     const DepthPyramid& pyramid);

  /// The visible set in one phase, against depth that is complete; with no pyramid, against the frustum alone.
  DrawList cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                const DepthPyramid* pyramid);
  /// The visible set as queries decide it. `boxOfObject`, in NON_PIXEL_SHADER_RESOURCE, holds a 32-bit index into
  /// `results` for each object id. An object with an index beyond them is culled by the frustum alone.
  DrawList cullByQueries(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                         const QueryResults& results, ID3D12Resource* boxOfObject);

  /// What is in the frustum and was left out of the visible set that this frame made for the view.
  DrawList listHidden(ID3D12GraphicsCommandList* list, const FrameClock& clock, std::uint32_t viewId = 0);

  /// The newest that have arrived by `completedFrame`. Never waits.
  [[nodiscard]] CullStatistics statistics(std::uint64_t completedFrame, std::uint32_t viewId = 0) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
