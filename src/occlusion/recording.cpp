#include "occlusion/recording.hpp"

#include <tessera/predication.hpp>

#include "gpu/check.hpp"

namespace tessera::occlusion {

void beginUnpredicated(gpu::Context& context, ID3D12GraphicsCommandList* list, const FrameClock& clock) {
  gpu::require(!Predication::isOpen(list), "a culling pass cannot be recorded inside a Predication scope");
  context.begin(list, clock);
}

std::uint64_t bufferBytes(ID3D12Resource* buffer) {
  if (buffer == nullptr) return 0;
  const D3D12_RESOURCE_DESC desc = buffer->GetDesc();
  return desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER ? desc.Width : 0;
}

bool allowsUnorderedAccess(ID3D12Resource* buffer) {
  return (buffer->GetDesc().Flags & D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS) != 0;
}

}  // namespace tessera::occlusion
