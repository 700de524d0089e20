// An array that knows which of its pages were edited, and sends those to the GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/check.hpp"
#include "gpu/mirror.hpp"

namespace tessera::occlusion {

template <class Element>
class PagedArray {
 public:
  /// `name` is a literal.
  explicit PagedArray(std::string_view name) : mirror_(name) {}

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(elements_.size()); }
  [[nodiscard]] bool changed() const { return !editedPages_.empty(); }
  gpu::Resource& buffer() { return mirror_.buffer(); }

  void clear() { elements_.clear(); }

  /// Grows the array to `count` elements, if it is shorter.
  void extend(std::uint32_t count, const Element& value = {}) {
    const std::uint32_t before = size();
    if (count <= before) return;
    elements_.resize(count, value);
    edited_.resize(std::max<std::size_t>(edited_.size(), gpu::divideUp(count, pageSize)));
    edit(before, count - before);
  }

  std::span<Element> edit(std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t page = first / pageSize; page * pageSize < first + count; ++page) {
      if (!edited_[page]) editedPages_.push_back(page);
      edited_[page] = true;
    }
    return std::span(elements_).subspan(first, count);
  }

  void upload(gpu::Context& context) {
    const std::uint32_t pages = gpu::divideUp(size(), pageSize);
    for (const std::uint32_t page : editedPages_) edited_[page] = false;
    std::erase_if(editedPages_, [&](std::uint32_t page) { return page >= pages; });
    mirror_.update(context, pages, false, editedPages_, [&](std::uint32_t page) {
      std::array<Element, pageSize> copy{};
      std::copy_n(&elements_[page * pageSize], std::min(size() - page * pageSize, pageSize), copy.begin());
      return copy;
    });
    editedPages_.clear();
  }

 private:
  static constexpr std::uint32_t pageSize = 16;

  std::vector<Element> elements_;
  std::vector<bool> edited_;
  std::vector<std::uint32_t> editedPages_;
  gpu::Mirror mirror_;
};

}  // namespace tessera::occlusion
