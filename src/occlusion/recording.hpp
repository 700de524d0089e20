// What the occlusion passes check before they record.
#pragma once

#include <cstdint>

#include <tessera/indirect_culler.hpp>

#include "gpu/check.hpp"
#include "gpu/context.hpp"

namespace tessera::occlusion {

/// The most that a view of a buffer may hold.
inline constexpr std::uint64_t mostElements = std::uint64_t{1} << 27U;

/// Context::begin for a pass that must not be skipped. Throws Error inside a Predication scope.
void beginUnpredicated(gpu::Context& context, ID3D12GraphicsCommandList* list, const FrameClock& clock);

/// A host's buffer's length; 0 for a texture or a null pointer.
std::uint64_t bufferBytes(ID3D12Resource* buffer);
bool allowsUnorderedAccess(ID3D12Resource* buffer);

inline void requireFresh(const DrawList& draws) {
  gpu::require(!draws.isStale(), "the DrawList is stale: use it before the call that replaces it or follows an edit");
}

}  // namespace tessera::occlusion
