#include "files/gltf/json.hpp"

#include <simdjson.h>

#include <bit>
#include <cmath>

namespace tessera::files {
namespace {

namespace dom = simdjson::dom;
namespace ondemand = simdjson::ondemand;

static_assert(JsonDocument::padding >= simdjson::SIMDJSON_PADDING);

// glTF needs about ten levels; the rest is for `extras`. It bounds the recursion in this file.
constexpr std::size_t maxDepth = 256;

using Bits = std::array<std::uintptr_t, 2>;

Bits pack(dom::element element) {
  return std::bit_cast<Bits>(element);
}

dom::element unpack(Bits bits) {
  return std::bit_cast<dom::element>(bits);
}

std::string memberStep(std::string_view key) {
  return '.' + (key.size() > 64 ? quote(key) : printable(key));
}

/// If `target` lies within `value`, gives the way there.
bool findPath(dom::element value, Bits target, std::string& path) {
  if (pack(value) == target) return true;
  if (dom::array array; value.get(array) == simdjson::SUCCESS) {
    std::size_t index = 0;
    for (const dom::element item : array) {
      if (findPath(item, target, path)) {
        path.insert(0, fmt::format("[{}]", index));
        return true;
      }
      ++index;
    }
  } else if (dom::object object; value.get(object) == simdjson::SUCCESS) {
    for (const dom::key_value_pair member : object) {
      if (findPath(member.value, target, path)) {
        path.insert(0, memberStep(member.key));
        return true;
      }
    }
  }
  return false;
}

/// Reads `value` to its end. If it is malformed, `path` is left at the fault.
bool readsCleanly(simdjson::simdjson_result<ondemand::value> value, std::string& path, std::size_t depth) {
  ondemand::json_type type{};
  if (depth > 16 || value.type().get(type) != simdjson::SUCCESS) return false;
  const std::size_t length = path.size();
  switch (type) {
    case ondemand::json_type::array: {
      std::size_t index = 0;
      for (auto item : value.get_array()) {
        path += fmt::format("[{}]", index++);
        if (!readsCleanly(item, path, depth + 1)) return false;
        path.resize(length);
      }
      return true;
    }
    case ondemand::json_type::object:
      for (auto member : value.get_object()) {
        std::string_view key;
        if (member.unescaped_key().get(key) != simdjson::SUCCESS) return false;
        path += memberStep(key);
        if (!readsCleanly(member.value(), path, depth + 1)) return false;
        path.resize(length);
      }
      return true;
    case ondemand::json_type::number:
      return value.get_double().error() == simdjson::SUCCESS;
    case ondemand::json_type::string:
      return value.get_string().error() == simdjson::SUCCESS;
    default:
      return true;
  }
}

/// The fast parser does not say where it failed, so go through the text again, value by value.
[[noreturn]] void failMalformed(std::string_view text, simdjson::error_code error) {
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::CAPACITY) throw Error("the JSON is larger than the limit of 4 GiB", ErrorKind::limit);
  if (error == simdjson::UTF8_ERROR) fail("the JSON is not valid UTF-8");
  if (error == simdjson::DEPTH_ERROR) fail("the JSON is nested more than {} levels deep", maxDepth);
  if (!text.ends_with('}')) fail("the JSON is cut short, or has text after its end");

  ondemand::parser parser;
  ondemand::document document;
  std::string path;
  if (parser.iterate(text, text.size() + JsonDocument::padding).get(document) == simdjson::SUCCESS &&
      !readsCleanly(document.get_value(), path, 0) && !path.empty()) {
    fail("{}: malformed JSON, or a number that is not finite", path.substr(1));
  }
  fail("malformed JSON: {}", simdjson::error_message(error));
}

}  // namespace

struct JsonDocument::Tape {
  dom::document document;
};

JsonDocument::JsonDocument(std::string_view paddedText) : tape_(std::make_unique<Tape>()) {
  dom::parser parser;
  simdjson::error_code error = parser.allocate(paddedText.size(), maxDepth);
  if (error == simdjson::SUCCESS) {
    error = parser.parse_into_document(tape_->document, paddedText.data(), paddedText.size(), false).error();
  }
  if (error != simdjson::SUCCESS) failMalformed(paddedText, error);
}

JsonDocument::~JsonDocument() = default;

Json JsonDocument::root() const {
  return {this, pack(tape_->document.root())};
}

template <class Type>
Type Json::get(const char* description) const {
  if (!*this) fail("is missing");
  Type value{};
  if (unpack(element_).get(value) != simdjson::SUCCESS) fail("is not {}", description);
  return value;
}

Json Json::operator[](const char* key) const {
  if (!*this) return *this;
  dom::element member;
  if (get<dom::object>("an object").at_key(key).get(member) != simdjson::SUCCESS || member.is_null()) {
    return {document_, element_, key};
  }
  return {document_, pack(member)};
}

std::vector<Json> Json::items() const {
  std::vector<Json> result;
  if (!*this) return result;
  const auto array = get<dom::array>("an array");
  result.reserve(array.size());
  for (const dom::element item : array) result.push_back({document_, pack(item)});
  return result;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> result;
  if (!*this) return result;
  for (const dom::key_value_pair member : get<dom::object>("an object")) {
    if (!member.value.is_null()) result.emplace_back(member.key, Json(document_, pack(member.value)));
  }
  return result;
}

double Json::number() const {
  return get<double>("a number");
}

float Json::real() const {
  const auto value = static_cast<float>(number());
  if (!std::isfinite(value)) fail("{} is not finite as a 32-bit float", number());
  return value;
}

std::uint64_t Json::whole() const {
  const double value = number();
  if (value < 0.0 || value != std::floor(value)) fail("{} is negative or not a whole number", value);
  if (value > 0x1p53) fail("{} is too large", value);
  return static_cast<std::uint64_t>(value);
}

std::string_view Json::string() const {
  return get<std::string_view>("a string");
}

bool Json::flag() const {
  return *this && get<bool>("true or false");
}

bool Json::numbers(std::span<double> out) const {
  if (!*this) return false;
  const auto array = get<dom::array>("an array");
  if (array.size() == 0) return false;
  if (array.size() != out.size()) fail("has {} numbers, not {}", array.size(), out.size());
  auto next = out.begin();
  for (const dom::element element : array) {
    const Json item(document_, pack(element));
    static_cast<void>(item.real());
    *next++ = item.number();
  }
  return true;
}

std::string Json::text() const {
  return *this ? simdjson::minify(unpack(element_)) : std::string();
}

std::string Json::path() const {
  std::string result;
  findPath(unpack(document_->root().element_), element_, result);
  if (!*this) result += memberStep(missingKey_);
  return result.empty() ? "the JSON" : result.substr(1);
}

void Json::raise(const Error& error) const {
  throw error.reworded(path() + ": " + error.what());
}

std::uint32_t JsonList::index(const Json& reference) const {
  const std::uint64_t value = reference.whole();
  if (value >= items_.size()) reference.fail("{} is out of range: there are {} {}", value, items_.size(), name_);
  return static_cast<std::uint32_t>(value);
}

}  // namespace tessera::files
