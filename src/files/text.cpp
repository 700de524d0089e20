#include "files/text.hpp"

namespace tessera::files {
namespace {

/// The length in bytes of the character that opens `text`, if it could steer a terminal, else 0.
std::size_t controlLength(std::string_view text) {
  const auto opensWithin = [&](std::string_view first, std::string_view last) {
    const std::string_view head = text.substr(0, first.size());
    return head.size() == first.size() && head >= first && head <= last;
  };
  if (static_cast<unsigned char>(text[0]) < 0x20 || text[0] == 0x7F) return 1;
  if (opensWithin("\xC2\x80", "\xC2\x9F")) return 2;
  // NOLINTNEXTLINE(misc-misleading-bidirectional): U+2028 to U+202E, and U+2066 to U+2069.
  return opensWithin("\xE2\x80\xA8", "\xE2\x80\xAE") || opensWithin("\xE2\x81\xA6", "\xE2\x81\xA9") ? 3 : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t control = controlLength(text);
    for (const char byte : text.substr(0, control))
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    if (control == 0) result += text[0];
    text.remove_prefix(control == 0 ? 1 : control);
  }
  return result;
}

std::string quote(std::string_view name) {
  std::size_t length = 200;
  if (name.size() <= length) return '"' + printable(name) + '"';
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;  // not within a character
  return '"' + printable(name.substr(0, length)) + "...\"";
}

std::string pathText(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return printable({reinterpret_cast<const char*>(text.data()), text.size()});
}

void throwError(fmt::string_view format, fmt::format_args arguments) {
  throw Error(fmt::vformat(format, arguments));
}

}  // namespace tessera::files
