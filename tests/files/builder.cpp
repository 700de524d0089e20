#include "files/builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <glm/geometric.hpp>
#include <random>
#include <sstream>
#include <tessera/image_file.hpp>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

std::string after(const std::string& members) {
  return members.empty() ? members : ',' + members;
}

std::string word(std::size_t value) {
  return bytesOf(Indices{static_cast<std::uint32_t>(value)});
}

void keepAsSeed(const char* folder, std::string_view bytes, std::string_view extension) {
  if (bytes.size() > 20000) return;
  writeFile(fmt::format("{}/{:x}{}", folder, std::hash<std::string_view>()(bytes), extension), bytes);
}

}  // namespace

Folder::Folder() : path_(fs::temp_directory_path() / fmt::format("tessera-test-{:08x}", std::random_device()())) {
  fs::create_directory(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::operator/(std::string_view name) const {
  return path_ / std::u8string(name.begin(), name.end());
}

fs::path Folder::write(std::string_view name, std::string_view bytes) const {
  fs::path file = *this / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  if (const char* keep = std::getenv("TESSERA_KEEP_FILES")) keepAsSeed(keep, bytes, "");
  return file;
}

std::string contentsOf(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::string dataUri(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = "data:application/octet-stream;base64,";
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::string_view group = bytes.substr(i, 3);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < group.size(); ++k) bits |= static_cast<std::uint8_t>(group[k]) << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k) uri += k <= group.size() ? digits[bits >> (18 - 6 * k) & 63U] : '=';
  }
  return uri;
}

testing::AssertionResult failsWith(std::string_view words, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    const std::string message = error.what();
    const bool plain = std::ranges::none_of(message, [](unsigned char c) { return c < ' '; });
    if (plain && message.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "expected [" << words << "] in [" << message << "]";
  }
  return testing::AssertionFailure() << "no error, where one with [" << words << "] was expected";
}

testing::AssertionResult isNear(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("it is ({}, {}, {})", actual.x, actual.y, actual.z);
}

const Mesh& meshOf(const Model& model, std::uint32_t object) {
  return model.scene().meshes()[model.scene().objects()[object].mesh];
}

glm::dvec3 worldPosition(const Model& model, std::uint32_t object, std::size_t vertex) {
  const Transform& transform = model.scene().objects()[object].worldFromObject;
  return glm::dvec3(transform.linear * meshOf(model, object).positions.at(vertex)) + transform.translation;
}

int Gltf::add(const std::string& array, const std::string& members) {
  arrays_[array].push_back('{' + members + '}');
  return static_cast<int>(arrays_[array].size()) - 1;
}

int Gltf::view(std::string_view bytes, const std::string& members) {
  const std::string place = fill(R"("buffer":0,"byteOffset":$,"byteLength":$)", binary_.size(), bytes.size());
  binary_ += bytes;
  binary_.resize((binary_.size() + 3) / 4 * 4);
  return add("bufferViews", place + after(members));
}

int Gltf::accessor(std::string_view bytes, int componentType, std::string_view type, std::size_t count,
                   const std::string& members) {
  return add("accessors",
             fill(R"("bufferView":$,"componentType":$,"type":"$","count":$)", view(bytes), componentType, type, count) +
                 after(members));
}

int Gltf::floats(std::string_view type, const std::vector<float>& values) {
  const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return accessor(bytesOf(values), 5126, type, values.size() / width);
}

int Gltf::indices(const std::vector<std::uint8_t>& values) {
  return accessor(bytesOf(values), 5121, "SCALAR", values.size());
}

int Gltf::mesh(int positions, const std::string& attributes, const std::string& members) {
  return add("meshes",
             fill(R"("primitives":[{"attributes":{"POSITION":$$}$}])", positions, after(attributes), after(members)));
}

int Gltf::texture(std::uint8_t red, const std::string& members) {
  const Folder folder;
  writePng(folder / "pixel.png", {1, 1, {red, 0, 0, 255}});
  const int image = add("images", fill(R"("bufferView":$)", view(contentsOf(folder / "pixel.png"))));
  return add("textures", fill(R"("source":$)", image) + after(members));
}

std::string Gltf::json(const std::string& bufferUri) const {
  std::string text = fill(R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":$$}])", binary_.size(),
                          bufferUri.empty() ? "" : R"(,"uri":")" + bufferUri + '"');
  for (const auto& [name, items] : arrays_) {
    text += ",\"" + name + "\":[";
    for (const std::string& item : items) text += item + ',';
    text.back() = ']';
  }
  return text + members_ + '}';
}

std::string Gltf::glb(bool aligned) const {
  std::string text = json("");
  while (text.size() % 4 != (aligned ? 0 : 1)) text += ' ';
  const std::string chunks =
      word(text.size()) + "JSON" + text + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

Model Gltf::load(GltfOptions options) {
  const std::string bytes = glb();
  if (const char* keep = std::getenv("TESSERA_KEEP_SCENES")) {
    keepAsSeed(keep, bytes, ".glb");
    keepAsSeed(keep, json(dataUri(binary_)), ".gltf");
  }
  options.onMessage = [&](Severity, std::string_view text) { warnings.emplace_back(text); };
  return Model(Folder().write("scene.glb", bytes), options);
}

testing::AssertionResult Gltf::isRefused(std::string_view words, const GltfOptions& options) {
  return failsWith(words, [&] { load(options); });
}

}  // namespace tessera::test
