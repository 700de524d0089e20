#include "render/table_mirror.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "shaders/scatterRecords.hpp"

namespace tessera::render {

std::byte* TableMirror::scatter(gpu::Context& context, std::span<const std::uint32_t> slots,
                                std::uint32_t recordBytes) {
  if (!scatter_) scatter_.emplace(context.device(), shaders::scatterRecords, 2, 1, "scatter records");
  const auto count = static_cast<std::uint32_t>(slots.size());
  const std::uint64_t bytes = std::uint64_t{count} * recordBytes;
  context.reserve(changedSlots_, slots.size_bytes(), "changed slots");
  context.reserve(changedRecords_, bytes, "changed records");
  std::ranges::copy(slots, context.write<std::uint32_t>(changedSlots_, 0, count).begin());
  std::byte* records = context.write<std::byte>(changedRecords_, 0, bytes).data();
  context.dispatch(*scatter_, context.constants(std::array{count, recordBytes / 16}),
                   {gpu::uints(changedSlots_), gpu::uint4s(changedRecords_)}, {gpu::uint4s(records_)},
                   {gpu::divideUp(count, 256)});
  return records;
}

}  // namespace tessera::render
