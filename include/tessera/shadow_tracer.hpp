// A shadow from every light: finds, by rays in compute, which lights of a LightGrid each sample of the depth buffer
// sees. It needs no ray tracing hardware. Shaders read the result through <tessera/shadows.hlsli>.
//
// The result is that of one ray for each sample and light, whatever shortcuts are taken. If a pool runs out, the
// shader that asks traces the missing rays itself: that frame is slower, and the pool grows.
// The terms of pass.hpp apply. See docs/shadow-tracing.md.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <tessera/casters.hpp>
#include <tessera/light_culler.hpp>
#include <tessera/predication.hpp>

namespace tessera {

/// Where a light shines from. The default one casts no shadows.
struct ShadowLight {
  /// For a point or a spot.
  static ShadowLight at(const Float3& position, float range = std::numeric_limits<float>::infinity()) {
    return {position, range};
  }
  /// For a directional light. Its LightBounds have an infinite range, which puts it in every list.
  static ShadowLight from(const Float3& unitDirection) { return {unitDirection, -1.0F}; }

  Float3 place{};
  float range = 0.0F;  ///< Negative if `place` is the direction towards the light.
};

struct ShadowInput {
  /// Its world, and the lights' positions, are measured from `origin`. Put that near the camera.
  View view;
  std::array<double, 3> origin{};
  /// As for LightCuller, with up to 8 samples in the standard pattern. With more than one, cull the lights with
  /// ShadingPoint::listDepth.
  ID3D12Resource* depth = nullptr;
  /// One for each light that is culled, in one of these two ways. A span is copied during the call.
  std::span<const ShadowLight> lights;
  LightBuffer lightBuffer;  ///< Of ShadowLights, in a state that includes both SHADER_RESOURCE states.
  /// Above 0, all transparent surfaces will be drawn with ShadowReceivers. It is a guess at how many times they cover
  /// the view, which sizes the pools until the statistics arrive.
  float transparentLayers = 0.0F;
  /// A guess of the same kind, at how many lights a pixel sees. Give it where that may be more than 20.
  float lightsPerPixel = 0.0F;
  /// Leaves every ray to the shader that asks: the reference to test against, and far slower.
  bool everyRay = false;
};

/// The root arguments for shadow_receivers.hlsli.
struct ShadowReceivers {
  D3D12_GPU_VIRTUAL_ADDRESS constants = 0;  ///< A root constant buffer view.
  D3D12_GPU_DESCRIPTOR_HANDLE table{};      ///< One shader resource view, and then three for unordered access.
};

/// The root arguments for shadows.hlsli. They hold until the next begin() runs on the GPU, within this frame.
struct ShadowGrid {
  static constexpr std::uint32_t viewCount = 12;

  D3D12_GPU_VIRTUAL_ADDRESS constants = 0;  ///< A root constant buffer view.
  D3D12_GPU_DESCRIPTOR_HANDLE table{};      ///< `viewCount` shader resource views.
  /// Set if shaders have rays left to trace, as a pool ran out. It has no buffer where that cannot happen.
  /// Draws that it does not call for may use the far faster shaders of TESSERA_SHADOWS_ARE_TRACED.
  Predicate raysLeft;
};

struct ShadowStatistics {
  std::uint64_t frame = 0;      ///< Of the last trace() that has been seen to complete; 0 before that.
  double lightsPerPixel = 0.0;  ///< The mean length of an opaque sample's list.
  std::uint64_t beams = 0;      ///< Each from a cell of 4x4 pixels to a light.
  std::uint64_t rays = 0;       ///< From single samples, where a beam left the answer open.
  bool poolRanOut = false;      ///< Shaders then traced rays of their own, which are not counted.
};

/// A view takes begin(), then its transparent surfaces if it has any, findHidden() if it likes, LightCuller::cull(),
/// and trace(). Each call takes a direct or compute list on which no predicate is set, and overwrites its pipeline,
/// compute root signature and compute root arguments. The inputs' states stay as they were.
class ShadowTracer {
 public:
  /// Enough for a few different depth or light buffers among the frames in flight; give more for more.
  static constexpr std::uint32_t descriptorCount = 2048;

  /// `poolEntries` is the first size of each pool; 0 suits them to the view.
  ShadowTracer(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t poolEntries = 0);
  ShadowTracer(ShadowTracer&&) noexcept;
  ShadowTracer& operator=(ShadowTracer&&) noexcept;
  ShadowTracer(const ShadowTracer&) = delete;
  ShadowTracer& operator=(const ShadowTracer&) = delete;
  ~ShadowTracer();

  /// Uploads what changed among the casters, and takes a copy of the depth. Any number of tracers may share the
  /// casters. Record a view's shading before the begin() that follows an edit.
  ShadowReceivers begin(ID3D12GraphicsCommandList* list, const FrameClock& clock, Casters& casters,
                        const ShadowInput& input);

  /// Finds the lights that walls hide from whole tiles, for LightCullInput::hidden. It changes no result, and pays
  /// where many lights have a long range or none.
  HiddenLights findHidden(ID3D12GraphicsCommandList* list);

  /// `grid` is of the same view, depth and lights.
  ShadowGrid trace(ID3D12GraphicsCommandList* list, const LightGrid& grid);

  /// The newest that the GPU has finished, by `completedFrame`. Never waits.
  [[nodiscard]] ShadowStatistics statistics(std::uint64_t completedFrame) const;

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace tessera
