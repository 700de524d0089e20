// Forward+ light culling: from a depth buffer and any number of lights, a short list for every pixel.
//
// A list holds the host's own light indices in rising order, and never lacks a light that reaches the
// point it is asked for. A list has no cap: if the index pool runs out, that frame's lists are longer,
// and the pool grows. Shaders walk the lists through <tessera/light_grid.hlsli>.
// The terms of pass.hpp apply. See docs/light-culling.md.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tessera/box.hpp>
#include <tessera/pass.hpp>

namespace tessera {

/// Where a light reaches, in world space: a sphere, or the part of one that lies in a cone.
struct LightBounds {
  Float3 position{};
  float range = 0.0F;  ///< 0 reaches nothing. Infinity is allowed, but such a light is cheaper in a loop of its own.
  Float3 direction{};  ///< Of unit length; a cone only.
  float cosOuterAngle = -1.0F;  ///< A cone wider than a hemisphere is treated as a sphere.
};

/// LightBounds that lie packed in a buffer, in a state that includes NON_PIXEL_SHADER_RESOURCE.
struct LightBuffer {
  ID3D12Resource* buffer = nullptr;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Under MSAA, a pixel's centre can lie off its triangle, at a depth that no sample has.
enum class ShadingPoint {
  /// The shader lights any point that it likes. Under MSAA this builds transparent lists for the whole view,
  /// which such pixels then walk.
  anywhere,
  /// The shader lights the pixel's centre at TesseraLightList::depth, which is moved onto the visible
  /// samples where it strays. Less work for the culler, and for pixels on edges.
  listDepth,
};

/// The lights that walls hide from whole tiles, as ShadowTracer::findHidden() gives them. By default, none.
struct HiddenLights {
  ID3D12Resource* words = nullptr;
  std::uint32_t lightCount = 0;
  std::array<std::uint32_t, 2> viewportSize{};
  std::array<std::uint32_t, 4> layout{};
};

struct LightCullInput {
  View view;
  /// The opaque surfaces' depth, in a state that includes NON_PIXEL_SHADER_RESOURCE: R32, R32G8X24, R24G8
  /// or R16 TYPELESS, with any number of samples. It was cleared to the far plane.
  ID3D12Resource* depth = nullptr;
  /// Give the lights in one of these two ways. A span is copied during the call.
  std::span<const LightBounds> lights;
  LightBuffer lightBuffer;
  /// In world space. Transparent lists are built only inside these: one may hold the whole scene, but tighter
  /// ones are faster.
  std::span<const Box> transparent;
  ShadingPoint shadingPoint = ShadingPoint::anywhere;
  /// Puts every light in every list: the reference to test against.
  bool everyLight = false;
  /// If you know that all surfaces, transparent ones too, lie within some pixels of the depth buffer: the others
  /// then cost nothing, and have no lists.
  std::optional<Viewport> drawn;
  /// Left out of the lists, which then suit only a shader that applies the same view's shadows.
  HiddenLights hidden;
};

/// The root arguments for light_grid.hlsli. They hold for this frame.
struct LightGrid {
  D3D12_GPU_VIRTUAL_ADDRESS constants = 0;  ///< A root constant buffer view.
  D3D12_GPU_DESCRIPTOR_HANDLE table{};      ///< A table of two shader resource views.
};

struct LightCullStatistics {
  std::uint64_t frame = 0;  ///< Of the last cull() that has been seen to complete; 0 before that.
  std::uint64_t coveredPixels = 0;
  double lightsPerPixel = 0.0;  ///< The mean length of a covered pixel's opaque list.
  std::uint64_t poolEntries = 0;
  std::uint64_t poolEntriesMissing = 0;  ///< Above 0, the pool ran out and lists were longer than they need be.
};

class LightCuller {
 public:
  /// Enough for six views in a frame, even if each of three frames in flight has other buffers. Give 160 more for each
  /// further view.
  static constexpr std::uint32_t descriptorCount = 1024;
  static constexpr std::uint32_t maxLights = 1U << 23U;

  /// `poolEntries` is the first size of the index pool; 0 suits it to the view. Creates the pipelines.
  LightCuller(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t poolEntries = 0);
  LightCuller(LightCuller&&) noexcept;
  LightCuller& operator=(LightCuller&&) noexcept;
  LightCuller(const LightCuller&) = delete;
  LightCuller& operator=(const LightCuller&) = delete;
  ~LightCuller();

  /// Records four dispatches into a direct or compute list, on which no predicate is set. Overwrites its
  /// pipeline, compute root signature and compute root arguments. The inputs' states stay as they were.
  /// Any shader may then read the grid: on this list, on a later one, or on another queue after a fence.
  /// Each call in a frame has lists of its own, so several views may be culled first and shaded later.
  LightGrid cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const LightCullInput& input);

  /// The newest that the GPU has finished, by `completedFrame`. Never waits.
  [[nodiscard]] LightCullStatistics statistics(std::uint64_t completedFrame) const;

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace tessera
