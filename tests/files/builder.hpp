// Small glTF files, made by the tests themselves.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <tessera/gltf.hpp>

namespace tessera::test {

using Indices = std::vector<std::uint32_t>;
using Vec2s = std::vector<glm::vec2>;
using Vec3s = std::vector<glm::vec3>;
using Vec4s = std::vector<glm::vec4>;

/// An empty folder that goes with the object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  /// `name` is in UTF-8.
  std::filesystem::path operator/(std::string_view name) const;
  /// If TESSERA_KEEP_FILES names a folder, a copy goes there, to seed a fuzzer.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string contentsOf(const std::filesystem::path& file);
std::string dataUri(std::string_view bytes);

template <class Item>
std::string bytesOf(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

/// Puts the values in the places of the dollar signs. Braces are too common in JSON to mark places.
template <class... Values>
std::string fill(std::string text, const Values&... values) {
  (text.replace(text.find('$'), 1, fmt::format("{}", values)), ...);
  return text;
}

/// Whether `work` throws an Error of one line that holds `words`.
testing::AssertionResult failsWith(std::string_view words, const std::function<void()>& work);
testing::AssertionResult isNear(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-5);

/// The mesh of the nth object.
const Mesh& meshOf(const Model& model, std::uint32_t object = 0);
/// Where a vertex of the nth object is in the world.
glm::dvec3 worldPosition(const Model& model, std::uint32_t object, std::size_t vertex);

class Gltf {
 public:
  /// Appends to a top-level array, and returns the index. `members` has no braces around it.
  int add(const std::string& array, const std::string& members);
  /// Appends top-level members.
  void set(const std::string& members) { members_ += ',' + members; }

  int view(std::string_view bytes, const std::string& members = "");
  int accessor(std::string_view bytes, int componentType, std::string_view type, std::size_t count,
               const std::string& members = "");
  int floats(std::string_view type, const std::vector<float>& values);
  int indices(const std::vector<std::uint8_t>& values);
  /// The corners (0,0,0), (1,0,0) and (0,1,0).
  int trianglePositions() { return floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }
  /// A mesh of one primitive.
  int mesh(int positions, const std::string& attributes = "", const std::string& members = "");
  /// A texture of one pixel.
  int texture(std::uint8_t red, const std::string& members = "");

  [[nodiscard]] const std::string& binary() const { return binary_; }
  /// With no URI, it suits a GLB.
  [[nodiscard]] std::string json(const std::string& bufferUri) const;
  [[nodiscard]] std::string glb(bool aligned = true) const;

  /// Loads it as a GLB. If TESSERA_KEEP_SCENES names a folder, copies go there, to seed the fuzzer.
  Model load(GltfOptions options = {});
  testing::AssertionResult isRefused(std::string_view words, const GltfOptions& options = {});

  std::vector<std::string> warnings;

 private:
  std::map<std::string, std::vector<std::string>> arrays_;
  std::string members_;
  std::string binary_;
};

}  // namespace tessera::test
