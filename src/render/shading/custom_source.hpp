// A file of a custom material, readied for the compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tessera::render {

class CustomSource {
 public:
  /// Defines CUSTOM_SURFACE and CUSTOM_RESPONSE where the file declares those functions, and marks each loop that
  /// has no attribute as [loop]: vkd3d would try to unroll it, which for nested ones takes minutes.
  explicit CustomSource(std::string_view original);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The user's number for a line of text().
  [[nodiscard]] std::size_t originalLine(std::size_t line) const;

 private:
  void define(std::string_view macro);

  std::string text_;
  std::vector<std::size_t> addedLines_;
};

}  // namespace tessera::render
