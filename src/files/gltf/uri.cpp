#include "files/gltf/uri.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace tessera::files {
namespace {

namespace fs = std::filesystem;

/// A percent sign that opens no escape stands for itself.
std::string percentDecoded(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    std::uint8_t byte = 0;
    const bool escape =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return result;
}

Bytes base64Decoded(std::string_view text) {
  static constexpr std::uint8_t skipped = 64;
  static constexpr std::uint8_t invalid = 65;
  static constexpr auto values = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(invalid);
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (std::size_t i = 0; i < alphabet.size(); ++i) table[alphabet[i]] = static_cast<std::uint8_t>(i);
    for (const char filler : std::string_view("= \t\r\n")) table[filler] = skipped;
    return table;
  }();

  Bytes bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  unsigned bitCount = 0;
  for (const char digit : text) {
    const std::uint8_t value = values[static_cast<std::uint8_t>(digit)];
    if (value == invalid) fail("the embedded data is not valid base64");
    if (value == skipped) continue;
    bits = bits << 6U | value;
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    bytes.push_back(static_cast<std::uint8_t>(bits >> bitCount));
  }
  return bytes;
}

Bytes embeddedData(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("the data URI has no comma");
  std::string_view payload = uri.substr(comma + 1);
  std::string unescaped;
  if (payload.find('%') != std::string_view::npos) payload = unescaped = percentDecoded(payload);
  return uri.substr(0, comma).ends_with(";base64") ? base64Decoded(payload) : Bytes(payload.begin(), payload.end());
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

}  // namespace

UriReader::UriReader(const fs::path& sceneFile, const GltfOptions& options)
    : folder_(fs::canonical(fs::absolute(sceneFile).parent_path())), assetRoot_(folder_), onFile_(options.onFile) {
  const fs::path& assetRoot = options.assetRoot;
  if (assetRoot.empty()) return;
  std::error_code error;
  if (!fs::is_directory(assetRoot, error)) fail("the asset root {} is not a folder", printablePath(assetRoot));
  assetRoot_ = fs::canonical(assetRoot);
}

/// The real path of `name`, which is known to lie within the permitted folders.
fs::path UriReader::resolve(std::string name) const {
  std::ranges::replace(name, '\\', '/');
  if (name.find('\0') != std::string::npos) fail("a file's name cannot hold a null character");
  // On Windows, merely looking at such a path would reach the network.
  if (name.starts_with("//") || name.starts_with("/??") || name.find("://") != std::string::npos) {
    fail("is a URL or a network path; only embedded data and relative paths are read");
  }
  const fs::path path(std::u8string(name.begin(), name.end()));
  if (name.find(":/") == 1 && !path.is_absolute()) fail("is a path on a Windows drive; make it relative to the scene");

  std::error_code error;
  fs::path real = fs::weakly_canonical((folder_ / path).lexically_normal(), error);
  if (error) fail("{}", error.message());
  if (!isWithin(real, folder_) && !isWithin(real, assetRoot_)) {
    throw Error(fmt::format("leads outside {}; to allow it, give an asset root that holds it",
                            assetRoot_ == folder_ ? "the scene's folder" : "the scene's folder and the asset root"),
                ErrorKind::input, "GltfOptions::assetRoot");
  }
  return real;
}

fs::path UriReader::locate(std::string_view uri) const {
  fs::path decoded = resolve(percentDecoded(uri));
  if (fs::exists(decoded)) return decoded;
  // Some exporters write a file's name as it is, percent signs and all.
  fs::path verbatim = resolve(std::string(uri));
  return fs::exists(verbatim) ? verbatim : decoded;
}

Bytes UriReader::read(std::string_view uri, Budget& budget) const {
  if (uri.starts_with("data:")) {
    budget.spend(uri.size());
    return embeddedData(uri);
  }
  try {
    if (uri.size() > 4096) fail("is too long for a path");
    const fs::path file = locate(uri);
    if (onFile_) onFile_(file);
    budget.spend(regularFileSize(file));
    return readFile(file);
  } catch (const Error& error) {
    throw error.reworded(quote(uri) + ": " + error.what());
  } catch (const std::runtime_error& error) {
    fail("{}: {}", quote(uri), error.what());
  }
}

}  // namespace tessera::files
