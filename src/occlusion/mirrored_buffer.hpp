// An array with a copy on the GPU, which gets only the pages that changed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/check.hpp"
#include "gpu/context.hpp"

namespace tessera::occlusion {

template <class Element>
class MirroredBuffer {
 public:
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(elements_.size()); }
  [[nodiscard]] bool changed() const { return !dirtyPages_.empty(); }
  gpu::Resource& buffer() { return buffer_; }

  void clear() { elements_.clear(); }

  /// Grows the array to `count` elements, if it is shorter.
  void extend(std::uint32_t count, const Element& value = {}) {
    const std::uint32_t before = size();
    if (count <= before) return;
    elements_.resize(count, value);
    dirty_.resize(std::max<std::size_t>(dirty_.size(), gpu::divideUp(count, pageSize)));
    edit(before, count - before);
  }

  std::span<Element> edit(std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t page = first / pageSize; page * pageSize < first + count; ++page) {
      if (!dirty_[page]) dirtyPages_.push_back(page);
      dirty_[page] = true;
    }
    return std::span(elements_).subspan(first, count);
  }

  void upload(gpu::Context& context, std::string_view name) {
    if (context.reserve(buffer_, elements_.size() * sizeof(Element), name)) edit(0, size());
    std::ranges::sort(dirtyPages_);
    for (auto page = dirtyPages_.begin(); page != dirtyPages_.end();) {
      const std::uint32_t first = std::min(*page * pageSize, size());
      std::uint32_t endPage = *page;
      for (; page != dirtyPages_.end() && *page == endPage; ++page) dirty_[endPage++] = false;
      const auto run = std::span(elements_).subspan(first, std::min(endPage * pageSize, size()) - first);
      std::ranges::copy(run, context.write<Element>(buffer_, first, run.size()).begin());
    }
    dirtyPages_.clear();
  }

 private:
  static constexpr std::uint32_t pageSize = 64;

  std::vector<Element> elements_;
  std::vector<bool> dirty_;
  std::vector<std::uint32_t> dirtyPages_;
  gpu::Resource buffer_;
};

}  // namespace tessera::occlusion
