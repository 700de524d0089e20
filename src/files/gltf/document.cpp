#include "files/gltf/document.hpp"

#include <meshoptimizer.h>

#include <algorithm>

namespace tessera::files {
namespace {

bool isSupported(std::string_view extension) {
  static constexpr auto supported = std::to_array<std::string_view>(
      {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_animation_pointer",
       "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
       "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_sheen", "KHR_materials_specular",
       "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_volume", "KHR_mesh_quantization",
       "KHR_texture_transform"});
  return std::ranges::find(supported, extension) != supported.end();
}

Bytes readScene(const std::filesystem::path& file, Budget& budget) {
  budget.spend(regularFileSize(file));
  return readFile(file, JsonDocument::padding);
}

Json checkedRoot(const JsonDocument& json) {
  const Json asset = json.root()["asset"];
  if (!asset) fail("not a glTF file: the JSON has no \"asset\"");
  const std::string_view version = asset["version"].string();
  if (version != "2" && !version.starts_with("2.")) {
    asset["version"].fail("glTF {} is not supported, only 2.0", quote(version));
  }
  const std::string_view needed = asset["minVersion"].string("2.0");
  if (needed != "2.0") asset["minVersion"].fail("glTF {} is not supported, only 2.0", quote(needed));
  return json.root();
}

}  // namespace

Document::Document(const std::filesystem::path& file, const GltfOptions& options)
    : budget_(options.maxDecodedBytes),
      file_(readScene(file, budget_)),
      container_(openContainer(file_)),
      json_(container_.json),
      root(checkedRoot(json_)),
      uris_(file, options) {
  checkExtensions();
}

void Document::checkExtensions() {
  for (const Json& name : root["extensionsRequired"].items()) {
    if (!isSupported(name.string())) fail("requires the extension {}, which is not supported", quote(name.string()));
  }
  for (const Json& name : root["extensionsUsed"].items()) {
    if (isSupported(name.string())) continue;
    warn(fmt::format("the optional extension {} is not supported, and is ignored", quote(name.string())));
  }
}

void Document::spend(std::uint64_t bytes, const Json& spender) {
  spender.blame([&] { budget_.spend(bytes); });
}

void Document::warn(std::string message) {
  const std::scoped_lock lock(warningsMutex_);
  warnings_.insert(std::move(message));
}

Bytes Document::readUri(const Json& uri) {
  const std::string_view text = uri.string();
  return uri.blame([&] { return uris_.read(text, budget_); });
}

ByteSpan Document::buffer(const Json& reference) {
  const std::uint32_t index = buffers.index(reference);
  const Json& json = buffers[index];
  const Json uri = json["uri"];
  const bool inGlb = !uri && index == 0 && container_.binary;
  if (!uri && !inGlb) json.fail("has neither a URI nor a GLB chunk");
  const ByteSpan bytes = inGlb ? *container_.binary : bufferBytes_[index].get([&] { return readUri(uri); });
  const std::uint64_t length = json["byteLength"].whole(bytes.size());
  if (length > bytes.size()) {
    const std::string source = inGlb || uri.string().starts_with("data:") ? "its data" : quote(uri.string());
    json.fail("{} is cut short: it has {} of {} bytes", source, bytes.size(), length);
  }
  return bytes;
}

ByteSpan Document::slice(const Json& view) {
  const ByteSpan bytes = buffer(view["buffer"]);
  const std::uint64_t offset = view["byteOffset"].whole(0);
  const std::uint64_t length = view["byteLength"].whole();
  if (offset + length > bytes.size()) view.fail("ends at byte {} of a buffer of {}", offset + length, bytes.size());
  return bytes.subspan(offset, length);
}

ByteSpan Document::view(const Json& reference) {
  const std::uint32_t index = bufferViews.index(reference);
  const Json compressed = bufferViews[index].extension("EXT_meshopt_compression");
  return compressed ? decodedViews_[index].get([&] { return decodeMeshopt(compressed); }) : slice(bufferViews[index]);
}

// The library asserts, rather than checks, that counts and strides suit the mode and the filter.
Bytes Document::decodeMeshopt(const Json& compressed) {
  const ByteSpan source = slice(compressed);
  const std::uint64_t count = compressed["count"].whole();
  const std::uint64_t stride = compressed["byteStride"].whole();
  const std::string_view mode = compressed["mode"].string();
  const std::string_view filter = compressed["filter"].string("NONE");

  decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
  const bool indexStride = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && indexStride && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && indexStride) decode = meshopt_decodeIndexSequence;
  if (decode == nullptr) compressed.fail("no mode {} has {} elements of {} bytes", quote(mode), count, stride);

  decltype(&meshopt_decodeFilterOct) unfilter = nullptr;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) unfilter = meshopt_decodeFilterOct;
  if (filter == "QUATERNION" && stride == 8) unfilter = meshopt_decodeFilterQuat;
  if (filter == "EXPONENTIAL" && stride % 4 == 0) unfilter = meshopt_decodeFilterExp;
  if (unfilter == nullptr && filter != "NONE") {
    compressed.fail("no filter {} has elements of {} bytes", quote(filter), stride);
  }

  // At its best the codec spends two bits on 16 bytes.
  if (count * stride > 64 * source.size()) compressed.fail("{} bytes cannot hold {} elements", source.size(), count);
  spend(count * stride, compressed);
  Bytes bytes(count * stride);
  if (count == 0) return bytes;
  if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0) {
    compressed.fail("the compressed data is broken");
  }
  if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
  return bytes;
}

}  // namespace tessera::files
