// Whole files in memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace tessera::files {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline std::string_view asText(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Throws Error, with the cause alone, for anything but a regular file.
std::uint64_t regularFileSize(const std::filesystem::path& file);
/// Reads a regular file, never a device or a pipe. The vector has `spareCapacity` beyond its size.
/// Throws Error with the cause alone.
Bytes readFile(const std::filesystem::path& file, std::size_t spareCapacity = 0);

}  // namespace tessera::files
