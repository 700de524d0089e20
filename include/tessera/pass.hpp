// What every pass asks of its host.
//
// A pass borrows the host's device and records into the host's command list. It never submits, waits
// or starts a thread. One thread at a time may call one pass. The host runs the lists in the order
// in which the pass recorded them, and destroys a pass only when the GPU has finished with them.
// Misuse throws Error before anything is recorded.
//
// Multisampled targets must have the standard sample pattern: give them the quality
// DXGI_STANDARD_MULTISAMPLE_QUALITY_PATTERN, as quality 0 may be a vendor's own.
#pragma once

#include <array>
#include <cstdint>
#include <tessera/d3d12.hpp>
#include <tessera/error.hpp>

namespace tessera {

using Float3 = std::array<float, 3>;

/// Transforms column vectors and is stored column by column, as in glm. These are the same bytes as
/// DirectXMath's row-major matrix for row vectors.
using Float4x4 = std::array<float, 16>;
inline constexpr Float4x4 identityMatrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/// A part of the host's shader-visible CBV/SRV/UAV heap that one pass may write for as long as it lives.
/// The heap must be bound on each list that the pass records into.
struct DescriptorRange {
  ID3D12DescriptorHeap* heap = nullptr;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Tells a pass when memory that it used may be used again, and when its statistics have arrived.
/// The values of a fence that the host signals after each frame will do.
struct FrameClock {
  std::uint64_t current = 1;    ///< The frame being recorded. Never falls.
  std::uint64_t completed = 0;  ///< The GPU has finished this one and all before it. Below `current`.
};

/// A rectangle of pixels.
struct Viewport {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// The pixels of the viewport that drew a depth buffer. Throws Error for one that the passes would misread: with a
/// depth range other than 0 to 1, or with parts of pixels.
Viewport viewportOf(const D3D12_VIEWPORT& viewport);

/// The camera that drew a depth buffer.
struct View {
  /// Rotation and translation only.
  Float4x4 viewFromWorld = identityMatrix;
  /// Perspective or orthographic, for depths from 0 to 1. Handedness, reversed depth, an infinite far plane,
  /// jitter and an off-centre frustum are read from it. An oblique near plane is refused.
  Float4x4 clipFromView = identityMatrix;
  Viewport viewport;  ///< Its depth range was 0 to 1. viewportOf() checks that.
  /// Which way depth runs. The matrix must agree, which cannot be checked if an orthographic camera stands
  /// between its planes.
  bool reversedDepth = true;
};

}  // namespace tessera
