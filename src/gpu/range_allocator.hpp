// Hands out runs of a buffer's elements: the first gap that fits, or else the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace tessera::gpu {

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

class RangeAllocator {
 public:
  Range allocate(std::uint32_t count) {
    const auto gap = std::ranges::find_if(gaps_, [&](const auto& known) { return known.second >= count; });
    if (gap == gaps_.end()) return {static_cast<std::uint32_t>((end_ += count) - count), count};
    const auto [first, length] = *gap;
    gaps_.erase(gap);
    if (length > count) gaps_.emplace(first + count, length - count);
    return {first, count};
  }

  void release(Range range) {
    if (range.count == 0) return;
    if (const auto next = gaps_.find(range.first + range.count); next != gaps_.end()) {
      range.count += next->second;
      gaps_.erase(next);
    }
    if (auto before = gaps_.lower_bound(range.first); before != gaps_.begin()) {
      --before;
      if (before->first + before->second == range.first) {
        range = {before->first, before->second + range.count};
        gaps_.erase(before);
      }
    }
    if (range.first + range.count == end_) {
      end_ = range.first;
    } else {
      gaps_.emplace(range.first, range.count);
    }
  }

  /// One more than the last element in use. Ranges mean nothing once this passes 2^32.
  [[nodiscard]] std::uint64_t end() const { return end_; }

 private:
  std::map<std::uint32_t, std::uint32_t> gaps_;
  std::uint64_t end_ = 0;
};

}  // namespace tessera::gpu
