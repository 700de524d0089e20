#include "render/shading/custom_source.hpp"

#include <algorithm>
#include <cctype>

namespace tessera::render {
namespace {

bool inWord(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Cuts off a word, a comment, a string, an escaped line end or else one character.
std::string_view takeToken(std::string_view& text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size();
  };
  std::size_t length = 1;
  if (inWord(text[0])) length = static_cast<std::size_t>(std::ranges::find_if_not(text, inWord) - text.begin());
  if (text.starts_with("//")) length = through("\n", 2) - 1;
  if (text.starts_with("/*")) length = through("*/", 2);
  if (text.starts_with('"')) length = std::min(through("\"", 1), through("\n", 1) - 1);
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) length = through("\n", 1);
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(token.size());
  return token;
}

bool isBlank(std::string_view token) {
  return std::isspace(static_cast<unsigned char>(token[0])) != 0 || token[0] == '\\' || token.starts_with("//") ||
         token.starts_with("/*");
}

// Given what follows a `while`.
bool endsDoLoop(std::string_view rest) {
  int depth = 0;
  while (!rest.empty()) {
    const std::string_view token = takeToken(rest);
    if (token == "(") {
      ++depth;
    } else if (token == ")") {
      --depth;
    } else if (depth == 0 && !isBlank(token)) {
      return token == ";";
    }
  }
  return false;
}

}  // namespace

CustomSource::CustomSource(std::string_view original) {
  std::string_view previous;
  bool inDirective = false;
  while (!original.empty()) {
    const std::string_view token = takeToken(original);
    inDirective = token == "#" || (inDirective && token != "\n");
    const bool opensLoop = token == "for" || token == "do" || (token == "while" && !endsDoLoop(original));
    // Engines hide the attributes behind macros with such names.
    const bool hasAttribute = previous == "]" || previous.ends_with("UNROLL") || previous.ends_with("LOOP");
    if (opensLoop && !hasAttribute) text_ += "[loop] ";
    if (token == "customSurface" && !inDirective) define("CUSTOM_SURFACE");
    if (token == "customResponse" && !inDirective) define("CUSTOM_RESPONSE");
    text_ += token;
    if (!isBlank(token)) previous = token;
  }
  text_ += '\n';
}

// In place, so that the user's #if acts on it.
void CustomSource::define(std::string_view macro) {
  const auto line = static_cast<std::size_t>(std::ranges::count(text_, '\n')) + 1;
  text_.append("\n#define ").append(macro).append(" 1\n");
  addedLines_.insert(addedLines_.end(), {line + 1, line + 2});
}

std::size_t CustomSource::originalLine(std::size_t line) const {
  return line - static_cast<std::size_t>(std::ranges::upper_bound(addedLines_, line) - addedLines_.begin());
}

}  // namespace tessera::render
