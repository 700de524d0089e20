// Names in a scene are as their file had them. Pass one through this before a terminal or a log sees it.
// Part of tessera::files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera {

/// The text on one line, with control characters, marks that reorder text, and invalid UTF-8 escaped.
std::string printable(std::string_view text);
/// The same for a path, as UTF-8.
std::string printablePath(const std::filesystem::path& path);

}  // namespace tessera
