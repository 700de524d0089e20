// Indirect draws whose number the CPU knows.
#pragma once

#include "gpu/context.hpp"

namespace tessera::gpu {

/// The count goes into a count buffer all the same. Without one, Mesa's CPU driver (25.0) goes on using that
/// of the last draw that had one.
inline void drawIndirect(Context& context, ID3D12CommandSignature* signature, std::uint32_t count,
                         ID3D12Resource* arguments, std::uint64_t offset) {
  const Upload countBuffer = context.allocate(sizeof count);
  countBuffer.as<std::uint32_t>()[0] = count;
  context.list()->ExecuteIndirect(signature, count, arguments, offset, countBuffer.buffer, countBuffer.offset);
}

}  // namespace tessera::gpu
