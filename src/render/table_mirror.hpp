// Keeps a GPU buffer of records in step with one of the scene's tables, at a cost that follows the change.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <tessera/table.hpp>

#include "gpu/scatter.hpp"

namespace tessera::render {

class TableMirror {
 public:
  /// `name` is a literal.
  explicit TableMirror(std::string_view name) : name_(name) {}

  /// Uploads `pack(slot)`, a whole number of float4s, for each slot that changed. Dead slots are packed too.
  template <class Pack>
  void update(gpu::Context& context, std::uint32_t slotCount, const Changes& changes, Pack pack) {
    using Record = decltype(pack(0U));
    const bool all = changes.everything || changes.slots.size() > slotCount / 2;
    context.reserve(records_, std::uint64_t{slotCount} * sizeof(Record), name_,
                    all ? gpu::Context::Contents::discard : gpu::Context::Contents::keep);
    if (all) {
      const std::span<Record> records = context.write<Record>(records_, 0, slotCount);
      // Upload memory is slow to take many small stores, so they are gathered first.
      std::array<Record, 32> gathered{};
      for (std::uint32_t first = 0; first < slotCount; first += gathered.size()) {
        const std::uint32_t count = std::min<std::uint32_t>(slotCount - first, gathered.size());
        for (std::uint32_t i = 0; i < count; ++i) gathered[i] = pack(first + i);
        std::copy_n(gathered.begin(), count, &records[first]);
      }
    } else {
      std::ranges::transform(changes.slots, scatter_.write<Record>(context, records_, changes.slots).begin(), pack);
    }
  }

  gpu::Resource& records() { return records_; }

 private:
  std::string_view name_;
  gpu::Scatter scatter_;
  gpu::Resource records_;
};

}  // namespace tessera::render
