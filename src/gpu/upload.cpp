#include "gpu/upload.hpp"

#include <algorithm>
#include <bit>

#include "gpu/check.hpp"

namespace tessera::gpu {
namespace {
constexpr std::uint64_t smallBlock = 256 << 10;
constexpr std::uint64_t largeBlock = 8 << 20;
constexpr std::uint64_t idleFramesKept = 8;
}  // namespace

void UploadPool::advance(const FrameClock& clock) {
  clock_ = clock;
  std::erase_if(blocks_, [&](const Block& block) { return block.lastFrame + idleFramesKept <= clock.completed; });
  for (Block& block : blocks_) {
    if (block.lastFrame <= clock.completed) block.used = 0;
  }
}

Upload UploadPool::allocate(std::uint64_t bytes) {
  const std::uint64_t taken = alignUp(bytes, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  // The smallest block that fits, so that a large one left from loading falls idle.
  Block* best = nullptr;
  std::uint64_t usedThisFrame = 0;
  for (Block& block : blocks_) {
    const bool ours = block.lastFrame == clock_.current;
    if (ours) usedThisFrame += block.used;
    const bool fits = (ours || block.used == 0) && block.used + taken <= block.bytes.size() &&
                      block.bytes.size() <= std::max(largeBlock, 4 * taken);
    if (fits && (best == nullptr || block.bytes.size() < best->bytes.size())) best = &block;
  }
  if (best == nullptr) {
    // Room to spare, so that a size that creeps up from frame to frame does not allocate in each.
    const std::uint64_t size = taken > largeBlock
                                   ? alignUp(taken, largeBlock)
                                   : std::clamp(std::bit_ceil(std::max(taken, usedThisFrame)), smallBlock, largeBlock);
    Resource buffer = createBuffer(device_, size, "upload memory", D3D12_HEAP_TYPE_UPLOAD);
    const std::span<std::byte> mapped = buffer.map();
    best = &blocks_.emplace_back(Block{std::move(buffer), mapped});
  }
  const std::uint64_t offset = std::exchange(best->used, best->used + taken);
  best->lastFrame = clock_.current;
  return {best->buffer.get(), offset, best->buffer.address() + offset, best->bytes.subspan(offset, bytes)};
}

}  // namespace tessera::gpu
