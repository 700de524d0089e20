#include "files/gltf/accessor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tessera::files {
namespace {

// Keeps every index, even of a strip laid out as triangles, within 32 bits.
constexpr std::uint64_t maxElements = 1U << 30U;
// No data backs the count of an accessor without a view, so a few bytes could ask for any amount of memory.
constexpr std::uint64_t maxElementsWithoutView = 1U << 24U;

/// Calls `visit` with a value of the component's type.
template <class Visit>
auto withType(Component component, Visit visit) {
  switch (component) {
    case Component::int8:
      return visit(std::int8_t{});
    case Component::uint8:
      return visit(std::uint8_t{});
    case Component::int16:
      return visit(std::int16_t{});
    case Component::uint16:
      return visit(std::uint16_t{});
    case Component::int32:
      return visit(std::int32_t{});
    case Component::uint32:
      return visit(std::uint32_t{});
    default:
      return visit(float{});
  }
}

/// Needs no alignment.
template <class Type>
Type load(const std::uint8_t* bytes) {
  Type value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

Component readComponent(const Json& json) {
  const std::uint64_t code = json.whole();
  if (code < 5120 || code > 5126) json.fail("{} is not a component type", code);
  return static_cast<Component>(code);
}

std::size_t readWidth(const Json& json) {
  const std::string_view type = json.string();
  if (type == "SCALAR") return 1;
  if (type == "VEC2") return 2;
  if (type == "VEC3") return 3;
  if (type == "VEC4") return 4;
  if (type == "MAT4") return 16;
  json.fail("{} is not a type that can be used here", quote(type));
}

std::size_t elementSize(const Accessor& accessor) {
  return accessor.width * withType(accessor.component, [](auto value) { return sizeof value; });
}

/// Points the accessor at the view and offset that its JSON gives.
void bindView(Accessor& accessor) {
  const Json reference = accessor.json["bufferView"];
  const ByteSpan view = accessor.document->view(reference);
  const Json strideJson = accessor.document->bufferViews[reference]["byteStride"];
  const std::size_t size = elementSize(accessor);
  const std::uint64_t stride = strideJson.whole(0) != 0 ? strideJson.whole() : size;
  if (stride < size || stride > 65536) strideJson.fail("{} does not suit elements of {} bytes", stride, size);
  const std::uint64_t offset = accessor.json["byteOffset"].whole(0);
  const std::uint64_t length = accessor.count == 0 ? 0 : stride * (accessor.count - 1) + size;
  if (offset + length > view.size()) {
    accessor.json.fail("ends at byte {} of a buffer view of {}", offset + length, view.size());
  }
  accessor.stride = stride;
  accessor.bytes = view.subspan(offset, length);
}

/// The elements of `base`, or zeros if it has no view, packed tightly, with the sparse values written over them.
Bytes layOutInFull(const Accessor& base, const Json& sparse) {
  const std::size_t size = elementSize(base);
  base.document->spend(base.count * size, base.json);
  Bytes dense(base.count * size);
  for (std::size_t i = 0; !base.bytes.empty() && i < base.count; ++i) {
    std::memcpy(&dense[i * size], &base.bytes[i * base.stride], size);
  }
  const std::uint64_t count = sparse["count"].whole(0);
  if (count == 0) return dense;
  if (count > base.count) sparse["count"].fail("{} is more than the accessor's {}", count, base.count);

  Accessor places{.document = base.document,
                  .json = sparse["indices"],
                  .count = count,
                  .component = readComponent(sparse["indices"]["componentType"])};
  bindView(places);
  Accessor values = base;
  values.json = sparse["values"];
  values.count = count;
  bindView(values);
  const std::vector<std::uint32_t> indices = places.indices(base.count);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&dense[indices[i] * size], &values.bytes[i * values.stride], size);
  }
  return dense;
}

}  // namespace

void Accessor::requireWidth(std::size_t least, std::size_t most) const {
  if (width < least || width > most) json.fail("has {} components where {} are needed", width, most);
}

std::vector<std::uint32_t> Accessor::indices(std::size_t limit) const {
  requireWidth(1, 1);
  if (component == Component::float32) json.fail("holds floats where indices are needed");
  document->spend(count * sizeof(std::uint32_t), json);
  std::vector<std::uint32_t> result(count);
  withType(component, [&]<class Type>(Type) {
    for (std::size_t i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a negative index must stay negative
      const auto index = static_cast<std::int64_t>(load<Type>(&bytes[i * stride]));
      if (index < 0 || std::cmp_greater_equal(index, limit)) {
        json.fail("the index {} is out of range: there are {} elements", index, limit);
      }
      result[i] = static_cast<std::uint32_t>(index);
    }
  });
  return result;
}

std::vector<float> Accessor::floats() const {
  document->spend(count * width * sizeof(float), json);
  std::vector<float> values(count * width);
  convert({}, values, width, NonFinite::refuse);
  return values;
}

void Accessor::convert(std::span<const std::uint32_t> chosen, std::span<float> out, std::size_t outWidth,
                       NonFinite nonFinite) const {
  const std::size_t outCount = out.size() / outWidth;
  withType(component, [&]<class Type>(Type) {
    for (std::size_t i = 0; i < outCount; ++i) {
      const std::size_t element = chosen.empty() ? i : chosen[i];
      for (std::size_t k = 0; k < width; ++k) {
        auto value = static_cast<float>(load<Type>(&bytes[element * stride + k * sizeof(Type)]));
        if constexpr (std::is_integral_v<Type>) {
          if (normalized) value = std::max(value / static_cast<float>(std::numeric_limits<Type>::max()), -1.0F);
        } else if (!std::isfinite(value)) {
          if (nonFinite == NonFinite::refuse) json.fail("element {} is not finite", element);
          value = 0.0F;
        }
        out[i * outWidth + k] = value;
      }
    }
  });
}

Accessor openAccessor(Document& document, const Json& reference) {
  const std::uint32_t index = document.accessors.index(reference);
  const Json& json = document.accessors[index];
  const bool hasView = static_cast<bool>(json["bufferView"]);
  const std::uint64_t count = json["count"].whole();
  const std::uint64_t limit = hasView ? maxElements : maxElementsWithoutView;
  if (count > limit)
    json["count"].raise(Error(fmt::format("{} is more than the limit of {}", count, limit), ErrorKind::limit));

  Accessor accessor{.document = &document,
                    .json = json,
                    .count = count,
                    .width = readWidth(json["type"]),
                    .component = readComponent(json["componentType"]),
                    .normalized = json["normalized"].flag()};
  if (hasView) bindView(accessor);
  if (const Json sparse = json["sparse"]; sparse || !hasView) {
    accessor.bytes = document.denseElements(index).get([&] { return layOutInFull(accessor, sparse); });
    accessor.stride = elementSize(accessor);
  }
  return accessor;
}

}  // namespace tessera::files
