// Asks the GPU which boxes a depth buffer hides, and keeps the answers there as predicates.
// See pass.hpp for what all passes share. No call may be made inside a Predication scope.
//
// A query with its predicate takes microseconds: ask about heavy objects or groups, a few hundred at most.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tessera/box.hpp>
#include <tessera/predication.hpp>

namespace tessera {

struct QueryBox {
  Box bounds;
  Float4x4 worldFromBox = identityMatrix;  ///< Any affine transform.
};

enum class QueryKind {
  binary,    ///< Zero or not; the GPU may stop at the first sample.
  counting,  ///< The samples of the box's front faces that pass the depth test.
};

struct DepthTarget {
  D3D12_CPU_DESCRIPTOR_HANDLE view{};
  DXGI_FORMAT format = DXGI_FORMAT_D32_FLOAT;  ///< The view's.
  std::uint32_t samples = 1;
  std::uint32_t sampleQuality = 0;  ///< As in the texture's DXGI_SAMPLE_DESC.
};

/// One 64-bit value for each box, from the start of a buffer in PREDICATION | NON_PIXEL_SHADER_RESOURCE.
/// Valid in the frame that made it, and in the next frame in which its OcclusionQueries records anything.
struct QueryResults {
  ID3D12Resource* buffer = nullptr;
  std::uint32_t count = 0;
  std::uint64_t frame = 0;

  /// Throws Error for a box that is not among them.
  Predicate operator[](std::uint32_t box) const;
};

class OcclusionQueries {
 public:
  /// The least that its range must hold.
  static constexpr std::uint32_t descriptorCount = 512;
  /// For gather().
  static constexpr std::uint32_t assumeVisible = ~0U;
  static constexpr std::uint32_t assumeHidden = ~1U;

  /// Throws Error for a device that would ignore predicates.
  OcclusionQueries(ID3D12Device* device, const DescriptorRange& descriptors);
  OcclusionQueries(OcclusionQueries&&) noexcept;
  OcclusionQueries& operator=(OcclusionQueries&&) noexcept;
  ~OcclusionQueries();

  /// Creates the pipeline for a kind of target now, which query() would do when it first met one.
  void prepare(const DepthTarget& target, bool reversedDepth);

  /// Draws each box inside a query, writing nothing, and resolves them all at once. Boxes are enlarged by a
  /// sixteenth of a pixel, so that no object hides its own. One that the near plane cuts, or that holds the
  /// camera, is visible, and counts every sample of the viewport.
  ///
  /// Needs a direct list, and the depth buffer in DEPTH_READ under a read-only view. Overwrites the pipeline, graphics
  /// root signature, render targets, viewport, scissor, topology, index buffer and vertex buffer 0.
  QueryResults query(ID3D12GraphicsCommandList* list, const FrameClock& clock, const View& view,
                     const DepthTarget& target, std::span<const QueryBox> boxes, QueryKind kind = QueryKind::binary);

  // Each of these makes new results, of 0 or 1, with a dispatch on a direct or compute list. They overwrite
  // the pipeline and the compute root signature and arguments, and throw Error for results that have expired.

  /// Visible where a counting query passed at least `samples`.
  QueryResults atLeast(ID3D12GraphicsCommandList* list, const FrameClock& clock, const QueryResults& counts,
                       std::uint32_t samples);
  /// Visible where `results` is and `excluded` is not: "visible, and not drawn early".
  QueryResults without(ID3D12GraphicsCommandList* list, const FrameClock& clock, const QueryResults& results,
                       const QueryResults& excluded);
  /// Result i is `results[boxes[i]]`, or what assumeVisible or assumeHidden says. Puts last frame's results
  /// in this frame's order. `results` may be empty if no index refers to it.
  QueryResults gather(ID3D12GraphicsCommandList* list, const FrameClock& clock, const QueryResults& results,
                      std::span<const std::uint32_t> boxes);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
