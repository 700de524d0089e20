// Typed elements in a file's binary data.
#pragma once

#include "files/gltf/document.hpp"

namespace tessera::files {

enum class Component : std::uint16_t {
  int8 = 5120,
  uint8 = 5121,
  int16 = 5122,
  uint16 = 5123,
  int32 = 5124,
  uint32 = 5125,
  float32 = 5126,
};

/// What to do with a NaN or an infinity.
enum class NonFinite { refuse, zero };

/// Elements whose bytes are known to be there. Reading them spends from the document's budget.
struct Accessor {
  Document* document;
  Json json;
  ByteSpan bytes;
  std::size_t count = 0;
  std::size_t stride = 0;
  std::size_t width = 1;  ///< Components in an element.
  Component component = Component::float32;
  bool normalized = false;

  /// Throws Error unless an element has this many components.
  void requireWidth(std::size_t least, std::size_t most) const;

  /// The elements of a scalar integer accessor, each of which must be below `limit`.
  [[nodiscard]] std::vector<std::uint32_t> indices(std::size_t limit) const;
  /// All components of all elements, which must be finite.
  [[nodiscard]] std::vector<float> floats() const;

  /// The chosen elements, which must exist, as vectors of floats. Components that they lack are 1.
  template <class Vector>
  [[nodiscard]] std::vector<Vector> gather(std::span<const std::uint32_t> chosen, NonFinite nonFinite) const {
    constexpr std::size_t size = Vector::length();
    requireWidth(size == 4 ? 3 : size, size);
    document->spend(chosen.size() * sizeof(Vector), json);
    std::vector<Vector> values(chosen.size(), Vector(1.0F));
    convert(chosen, {reinterpret_cast<float*>(values.data()), size * values.size()}, size, nonFinite);
    return values;
  }

  /// Writes an element to each `outWidth` floats of `out`: those chosen, or with none chosen, the first ones.
  void convert(std::span<const std::uint32_t> chosen, std::span<float> out, std::size_t outWidth,
               NonFinite nonFinite) const;
};

/// The accessor that `reference` names, with its sparse values in place. `min` and `max` are never read.
Accessor openAccessor(Document& document, const Json& reference);

}  // namespace tessera::files
