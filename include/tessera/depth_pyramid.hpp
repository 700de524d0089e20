// The farthest depth in each pixel of a viewport, in each 2x2 pixels, each 4x4, and so on.
// See pass.hpp for what all passes share.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <tessera/pass.hpp>

namespace tessera {

class DepthPyramid {
 public:
  /// The least that its range must hold.
  static constexpr std::uint32_t descriptorCount = 256;

  /// What the last build() made.
  struct Contents {
    /// In NON_PIXEL_SHADER_RESOURCE. A host's shader reads it as a Buffer<float> of R32_FLOAT, through
    /// tessera/depth_pyramid.hlsli. It is replaced when a larger viewport needs more room.
    ID3D12Resource* buffer = nullptr;
    std::array<std::uint32_t, 4> shape{};  ///< The uint4 that that include's functions take.
    std::uint32_t samples = 0;             ///< Of the depth buffer.
    float depthStep = 0.0F;                ///< Between neighbouring values of its format; 0 for floats.
    View view;
  };

  DepthPyramid(ID3D12Device* device, const DescriptorRange& descriptors);
  DepthPyramid(DepthPyramid&&) noexcept;
  DepthPyramid& operator=(DepthPyramid&&) noexcept;
  ~DepthPyramid();

  /// Replaces the contents with those of `depth` within the view's viewport. Its format is R32, R32G8X24, R24G8
  /// or R16 TYPELESS, with any number of samples, in NON_PIXEL_SHADER_RESOURCE (for vkd3d, without DEPTH_READ).
  ///
  /// Takes a direct or compute list, outside any Predication scope. Overwrites its pipeline and its compute
  /// root signature and arguments.
  void build(ID3D12GraphicsCommandList* list, const FrameClock& clock, const View& view, ID3D12Resource* depth);

  [[nodiscard]] const Contents& contents() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
