// Between UTF-8 and Windows' UTF-16.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera::gpu {

inline std::string toUtf8(std::wstring_view text) {
  const std::u8string converted = std::filesystem::path(text).u8string();
  return {converted.begin(), converted.end()};
}

inline std::wstring toUtf16(std::string_view text) {
  return std::filesystem::path(std::u8string(text.begin(), text.end())).wstring();
}

}  // namespace tessera::gpu
