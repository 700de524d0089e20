// The textures that a frame is drawn into.
#pragma once

#include "gpu/context.hpp"

namespace tessera::render {

struct TargetDesc {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t samples = 0;
  DXGI_FORMAT colourFormat = DXGI_FORMAT_UNKNOWN;
  DXGI_FORMAT imageFormat = DXGI_FORMAT_UNKNOWN;

  [[nodiscard]] Viewport whole() const { return {0, 0, width, height}; }
  /// That shading may give. Half floats end at 65,504, and blending and resolving must not round past the end.
  [[nodiscard]] float brightest() const { return colourFormat == DXGI_FORMAT_R32G32B32A32_FLOAT ? 1e37F : 60000.0F; }

  friend bool operator==(const TargetDesc&, const TargetDesc&) = default;
};

class Targets {
 public:
  explicit Targets(ID3D12Device* device);

  /// Replaces the textures unless they are so already.
  void resize(gpu::Context& context, const TargetDesc& desc);
  [[nodiscard]] const TargetDesc& desc() const { return desc_; }

  void clearDepth(gpu::Context& context);
  void clearColour(gpu::Context& context);
  /// Each sets the targets and the viewport: depth alone to write it or to test against it, or colour with
  /// depth to test against.
  void bindDepthToWrite(gpu::Context& context);
  void bindDepthToTest(gpu::Context& context);
  void bindColour(gpu::Context& context);
  /// The same with depth to write, for the views that show the nearest transparent surface.
  void bindColourAndDepth(gpu::Context& context);
  /// Readies the depth for compute shaders that read it.
  ID3D12Resource* readableDepth(gpu::Context& context);
  [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE readOnlyDepthView() const;

  gpu::Resource depth;
  gpu::Resource colour;  ///< Exposed radiance times alpha, or see early_tone_map.h.
  gpu::Resource image;   ///< The finished picture.

 private:
  void bind(gpu::Context& context, UINT colourTargets, UINT depthView);

  TargetDesc desc_;
  gpu::DescriptorHeap colourView_;
  gpu::DescriptorHeap depthViews_;
};

}  // namespace tessera::render
