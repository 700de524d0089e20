// Keeps a GPU buffer of records in step with a table on the CPU, at a cost that follows the change.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/context.hpp"

namespace tessera::gpu {

class Mirror {
 public:
  /// Calls `visit(first, end)` for runs of indices that together make up those below `count`.
  struct OneRun {
    void operator()(std::size_t count, const auto& visit) const { visit(std::size_t{0}, count); }
  };

  /// `name` is a literal.
  explicit Mirror(std::string_view name) : name_(name) {}

  /// Uploads `pack(slot)`, a whole number of float4s, for each of `changed`, or for all `count` slots.
  /// The other slots keep their records. `inRuns` may share the packing out among threads.
  template <class Pack, class InRuns = OneRun>
  void update(Context& context, std::size_t count, bool everything, std::span<const std::uint32_t> changed,
              const Pack& pack, const InRuns& inRuns = {}) {
    using Record = decltype(pack(0U));
    const bool all = everything || changed.size() > count / 2;
    context.reserve(buffer_, count * sizeof(Record), name_, all ? Context::Contents::discard : Context::Contents::keep);
    const std::span<Record> records =
        all ? context.write<Record>(buffer_, 0, count) : context.scatter<Record>(buffer_, changed);
    inRuns(records.size(), [&](std::size_t first, std::size_t end) {
      // Upload memory is slow to take many small stores, so they are gathered first.
      std::array<Record, 1 + 2048 / sizeof(Record)> gathered{};
      for (; first < end; first += gathered.size()) {
        const std::size_t length = std::min(end - first, gathered.size());
        for (std::size_t i = 0; i < length; ++i)
          gathered[i] = pack(all ? static_cast<std::uint32_t>(first + i) : changed[first + i]);
        std::copy_n(gathered.begin(), length, &records[first]);
      }
    });
  }

  Resource& buffer() { return buffer_; }

 private:
  std::string_view name_;
  Resource buffer_;
};

}  // namespace tessera::gpu
