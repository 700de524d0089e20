// Skips commands on the GPU, by a value that the CPU never sees. See pass.hpp for what all passes share.
//
// Direct3D's op names the condition for SKIPPING: D3D12_PREDICATION_OP_EQUAL_ZERO is "draw if visible".
// The scopes here are named for when the commands run.
#pragma once

#include <cstdint>
#include <memory>
#include <tessera/pass.hpp>

namespace tessera {

/// 64 bits in a buffer: zero for hidden, anything else for visible. A query or a shader may have written them.
/// vkd3d reads the low 32 bits only, so a shader should write 0 or 1 to those and 0 to the rest.
struct Predicate {
  ID3D12Resource* buffer = nullptr;  ///< In a state that includes PREDICATION.
  std::uint64_t offset = 0;          ///< In bytes; a multiple of 8.
};

/// Predicates the draws, dispatches and ExecuteIndirect calls that a direct or compute list records while it lives.
/// Keep copies and clears out of it: Windows skips them, and vkd3d does not. BufferCopier works on both.
///
/// Throws Error if the list has a scope open already, as predicates do not nest, and for a device
/// that would ignore the predicate. Any thread may open a scope on its own list.
class Predication {
 public:
  [[nodiscard]] static Predication ifVisible(ID3D12GraphicsCommandList* list, const Predicate& predicate) {
    return {list, predicate, D3D12_PREDICATION_OP_EQUAL_ZERO};
  }
  [[nodiscard]] static Predication ifHidden(ID3D12GraphicsCommandList* list, const Predicate& predicate) {
    return {list, predicate, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO};
  }
  Predication(const Predication&) = delete;
  Predication& operator=(const Predication&) = delete;
  ~Predication();

  [[nodiscard]] static bool isOpen(const ID3D12GraphicsCommandList* list);

 private:
  Predication(ID3D12GraphicsCommandList* list, const Predicate& predicate, D3D12_PREDICATION_OP skipIf);

  ID3D12GraphicsCommandList* list_;
};

/// Copies with a dispatch, so that a Predication scope skips it on every platform.
class BufferCopier {
 public:
  /// The least that its range must hold. Each further 16 allow one more pair of buffers in the frames in flight.
  static constexpr std::uint32_t descriptorCount = 256;

  BufferCopier(ID3D12Device* device, const DescriptorRange& descriptors);
  BufferCopier(BufferCopier&&) noexcept;
  BufferCopier& operator=(BufferCopier&&) noexcept;
  ~BufferCopier();

  /// Like CopyBufferRegion between two buffers, with offsets and a size that are multiples of 4 and end within
  /// 512 MiB. `to` must be in UNORDERED_ACCESS and `from` in NON_PIXEL_SHADER_RESOURCE; no barrier is recorded.
  /// Overwrites the list's pipeline and its compute root signature and arguments.
  void copy(ID3D12GraphicsCommandList* list, const FrameClock& clock, ID3D12Resource* to, std::uint64_t toOffset,
            ID3D12Resource* from, std::uint64_t fromOffset, std::uint64_t bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
