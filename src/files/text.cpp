#include "files/text.hpp"

namespace tessera {

std::string printable(std::string_view text) {
  // fmt writes a string literal. Its quotes are dropped, and quotes and backslashes inside it are given back.
  const std::string literal = fmt::format("{:?}", text);
  std::string result;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\' && (literal[i + 1] == '"' || literal[i + 1] == '\\')) ++i;
    result += literal[i];
  }
  return result;
}

std::string printablePath(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return printable({reinterpret_cast<const char*>(text.data()), text.size()});
}

}  // namespace tessera

namespace tessera::files {

std::string quote(std::string_view name) {
  std::size_t length = 200;
  if (name.size() <= length) return '"' + printable(name) + '"';
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;  // not within a character
  return '"' + printable(name.substr(0, length)) + "...\"";
}

}  // namespace tessera::files
