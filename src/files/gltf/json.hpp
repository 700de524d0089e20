// JSON values that know their place in the file, so that each complaint names its element.
// This hides simdjson, whose header is slow to compile.
#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "files/text.hpp"

namespace tessera::files {

class Json;

class JsonDocument {
 public:
  /// The parser reads this far past the end of the text.
  static constexpr std::size_t padding = 64;

  /// Throws Error if the text is malformed. The text is not needed afterwards.
  explicit JsonDocument(std::string_view paddedText);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument();

  [[nodiscard]] Json root() const;

 private:
  struct Tape;
  std::unique_ptr<Tape> tape_;
};

/// A value, or the absence of one; null counts as absent. Any thread may read it while its document lives.
/// A getter throws Error for a value of another type, and for an absent one unless it has a fallback.
class Json {
 public:
  explicit operator bool() const { return missingKey_ == nullptr; }

  /// A member of an absent object is absent. `key` must outlive the result.
  Json operator[](const char* key) const;
  [[nodiscard]] Json extension(const char* name) const { return (*this)["extensions"][name]; }
  /// An absent array or object is empty.
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;

  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double fallback) const { return *this ? number() : fallback; }
  /// Finite as a float.
  [[nodiscard]] float real() const;
  [[nodiscard]] float real(float fallback) const { return *this ? real() : fallback; }
  /// From 0 to 2^53, so that a sum of a few cannot overflow. It may be written as 1.0.
  [[nodiscard]] std::uint64_t whole() const;
  [[nodiscard]] std::uint64_t whole(std::uint64_t fallback) const { return *this ? whole() : fallback; }
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::string_view string(std::string_view fallback) const { return *this ? string() : fallback; }
  /// False if absent.
  [[nodiscard]] bool flag() const;
  /// Fills `out` from an array of numbers that floats can hold. If that is absent or empty, returns false.
  bool numbers(std::span<double> out) const;

  template <glm::length_t size, class Real>
  [[nodiscard]] glm::vec<size, Real> vector(const glm::vec<size, Real>& fallback) const {
    glm::vec<size, double> value{};
    return numbers({glm::value_ptr(value), size}) ? glm::vec<size, Real>(value) : fallback;
  }

  /// The value as compact JSON; empty if absent.
  [[nodiscard]] std::string text() const;
  /// Such as `meshes[2].primitives[0]`. Searches the whole document, so it is for errors only.
  [[nodiscard]] std::string path() const;

  /// Throws Error with the path and the message.
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    raise(Error(fmt::format(format, std::forward<Arguments>(arguments)...)));
  }
  /// Throws `error`, with the path before its message.
  [[noreturn]] void raise(const Error& error) const;

  /// Runs `work`, whose errors name no element, and blames them on this one.
  template <class Work>
  auto blame(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      raise(error);
    }
  }

 private:
  friend class JsonDocument;
  using Element = std::array<std::uintptr_t, 2>;

  Json(const JsonDocument* document, Element element, const char* missingKey = nullptr)
      : document_(document), element_(element), missingKey_(missingKey) {}
  template <class Type>
  Type get(const char* description) const;

  const JsonDocument* document_;
  Element element_;  // of an absent value: the object that lacks it
  const char* missingKey_;
};

/// An array whose items are named by their index elsewhere in the file.
class JsonList {
 public:
  JsonList(const Json& array, const char* name) : items_(array.items()), name_(name) {}

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  /// The value of `reference`. Throws Error if there is no such item.
  [[nodiscard]] std::uint32_t index(const Json& reference) const;
  const Json& operator[](std::size_t index) const { return items_[index]; }
  const Json& operator[](const Json& reference) const { return items_[index(reference)]; }

 private:
  std::vector<Json> items_;
  const char* name_;
};

}  // namespace tessera::files
