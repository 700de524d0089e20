// Between UTF-8 and paths. On Windows a path is UTF-16, so these convert any wide text too.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera::gpu {

inline std::string toUtf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// With forward slashes on every system.
inline std::string toGenericUtf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path fromUtf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace tessera::gpu
