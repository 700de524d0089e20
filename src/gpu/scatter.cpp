#include "gpu/scatter.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "shaders/scatterRecords.hpp"

namespace tessera::gpu {

std::byte* Scatter::stage(Context& context, Resource& buffer, std::span<const std::uint32_t> slots,
                          std::uint32_t recordBytes) {
  if (slots.empty()) return nullptr;
  if (!kernel_) kernel_.emplace(context.device(), shaders::scatterRecords, 2, 1, "scatter records");
  const auto count = static_cast<std::uint32_t>(slots.size());
  const std::uint64_t bytes = std::uint64_t{count} * recordBytes;
  context.reserve(slots_, slots.size_bytes(), "changed slots");
  context.reserve(records_, bytes, "changed records");
  std::ranges::copy(slots, context.write<std::uint32_t>(slots_, 0, count).begin());
  std::byte* records = context.write<std::byte>(records_, 0, bytes).data();
  context.dispatch(*kernel_, context.constants(std::array{count, recordBytes / 16}), {uints(slots_), uint4s(records_)},
                   {uint4s(buffer)}, {divideUp(count, 256)});
  return records;
}

}  // namespace tessera::gpu
