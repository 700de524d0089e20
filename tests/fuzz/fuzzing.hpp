// What the fuzzers share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace tessera::test {

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline void requirePlainLine(std::string_view message) {
  require(std::ranges::none_of(message, [](unsigned char c) { return c < ' '; }));
}

/// Writes the input to the working folder, and returns `file`.
inline std::filesystem::path saved(std::filesystem::path file, const std::uint8_t* data, std::size_t size) {
  std::filesystem::remove(file);  // some file systems flush a file that is truncated and written again
  std::ofstream(file, std::ios::binary).write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  return file;
}

}  // namespace tessera::test
