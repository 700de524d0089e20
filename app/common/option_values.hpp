// The values that options take. Each parser throws BadValue, which says what was expected.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tessera::app {

class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A decimal number from `low` to `high`, and nothing else.
template <class Number>
Number parseNumber(std::string_view text, Number low, Number high, const std::string& expected) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool inRange = value >= low && value <= high;  // false for NaN
  if (result.ec != std::errc{} || result.ptr != text.data() + text.size() || !inRange) throw BadValue(expected);
  return value;
}

/// Exactly `count` numbers with `separator` between them, and perhaps a space after it.
template <class Number>
std::vector<Number> parseNumbers(std::string_view text, char separator, std::size_t count, Number low, Number high,
                                 const std::string& expected) {
  std::vector<Number> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    start = std::min(text.find_first_not_of(' ', start), end);
    numbers.push_back(parseNumber(text.substr(start, end - start), low, high, expected));
    start = end + 1;
  }
  if (numbers.size() != count) throw BadValue(expected);
  return numbers;
}

/// The words that an option takes, the default first, and what each means.
template <class Value>
using Choices = std::vector<std::pair<std::string_view, Value>>;

template <class Value>
std::string listChoices(const Choices<Value>& choices, std::string_view separator) {
  std::string list;
  for (const auto& choice : choices) list.append(list.empty() ? "" : separator).append(choice.first);
  return list;
}

template <class Value>
Value parseChoice(std::string_view text, const Choices<Value>& choices) {
  for (const auto& [word, value] : choices) {
    if (word == text) return value;
  }
  throw BadValue("one of " + listChoices(choices, ", "));
}

}  // namespace tessera::app
