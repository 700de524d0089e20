// Radiance .hdr and OpenEXR.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb_image.h>
#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <memory>
#include <tessera/image_file.hpp>

#include "files/image_codecs.hpp"

namespace tessera {
namespace files {
namespace {

/// Both libraries hand over memory from malloc.
struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
template <class Item>
using Malloced = std::unique_ptr<Item, Free>;

HdrImage copyOf(const float* rgba, int width, int height) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
          std::vector<float>(rgba, rgba + std::size_t{4} * width * height)};
}

HdrImage decodeRadiance(ByteSpan bytes) {
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(bytes.data(), static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
    fail("broken Radiance image: its header cannot be read");
  }
  checkImageSize(width, height);

  // stb takes the end of its input for zeros, on which it never stops. So note the end, and feed it line ends.
  struct Input {
    std::string_view rest;
    bool cutShort = false;
  } input{asText(bytes)};
  const auto read = [](void* user, char* out, int size) {
    Input& self = *static_cast<Input*>(user);
    if (self.rest.empty()) {
      self.cutShort = true;
      std::fill_n(out, size, '\n');
      return size;
    }
    const std::size_t copied = self.rest.copy(out, size);
    self.rest.remove_prefix(copied);
    return static_cast<int>(copied);
  };
  const stbi_io_callbacks callbacks{read, [](void*, int) {}, [](void*) { return 0; }};
  const Malloced<float> rgba(stbi_loadf_from_callbacks(&callbacks, &input, &width, &height, nullptr, 4));
  if (input.cutShort) fail("broken Radiance image: the data is cut short");
  if (!rgba) fail("broken Radiance image: {}", stbi_failure_reason());
  return copyOf(rgba.get(), width, height);
}

[[noreturn]] void failExr(const char* message) {
  const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> owner(message, FreeEXRErrorMessage);
  const std::string_view text = message != nullptr ? message : "it cannot be decoded";
  fail("broken OpenEXR image: {}", text.substr(0, text.find('\n')));
}

HdrImage decodeExr(ByteSpan bytes) {
  const char* message = nullptr;
  EXRVersion version{};
  EXRHeader header{};
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owner(&header, FreeEXRHeader);
  if (ParseEXRVersionFromMemory(&version, bytes.data(), bytes.size()) != TINYEXR_SUCCESS ||
      ParseEXRHeaderFromMemory(&header, &version, bytes.data(), bytes.size(), &message) != TINYEXR_SUCCESS) {
    failExr(message);
  }
  const EXRBox2i& window = header.data_window;
  checkImageSize(std::int64_t{window.max_x} - window.min_x + 1, std::int64_t{window.max_y} - window.min_y + 1);

  float* rgba = nullptr;
  int width = 0;
  int height = 0;
  if (LoadEXRFromMemory(&rgba, &width, &height, bytes.data(), bytes.size(), &message) != TINYEXR_SUCCESS) {
    failExr(message);
  }
  return copyOf(Malloced<float>(rgba).get(), width, height);
}

std::string encodeExr(const HdrImage& image, Channels channels) {
  checkWritable(image);
  const std::string_view names = channels == Channels::rgb ? "BGR" : "ABGR";  // the format sorts them
  const std::size_t pixels = image.rgba.size() / 4;
  std::vector<float> planes(names.size() * pixels);
  std::array<unsigned char*, 4> planeStarts{};
  std::array<EXRChannelInfo, 4> infos{};
  std::array<int, 4> types{};
  types.fill(TINYEXR_PIXELTYPE_FLOAT);
  for (std::size_t plane = 0; plane < names.size(); ++plane) {
    const std::size_t channel = names.size() - 1 - plane;
    for (std::size_t i = 0; i < pixels; ++i) planes[plane * pixels + i] = image.rgba[4 * i + channel];
    planeStarts[plane] = reinterpret_cast<unsigned char*>(&planes[plane * pixels]);
    infos[plane].name[0] = names[plane];
  }

  EXRHeader header{};
  header.num_channels = static_cast<int>(names.size());
  header.channels = infos.data();
  header.pixel_types = types.data();
  header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
  EXRImage exr{};
  exr.num_channels = header.num_channels;
  exr.images = planeStarts.data();
  exr.width = static_cast<int>(image.width);
  exr.height = static_cast<int>(image.height);

  unsigned char* memory = nullptr;
  const char* message = nullptr;
  const std::size_t size = SaveEXRImageToMemory(&exr, &header, &memory, &message);
  if (size == 0) failExr(message);
  return std::string(asText({Malloced<unsigned char>(memory).get(), size}));
}

}  // namespace
}  // namespace files

HdrImage readHdrImage(const std::filesystem::path& file) {
  using namespace files;
  return aboutFile(file, [&] {
    if (regularFileSize(file) > std::numeric_limits<int>::max()) fail("an HDR image must be smaller than 2 GiB");
    const Bytes bytes = readFile(file);
    if (asText(bytes).starts_with("#?")) return decodeRadiance(bytes);
    if (asText(bytes).starts_with("v/1\x01")) return decodeExr(bytes);
    fail("not a Radiance .hdr or OpenEXR image");
  });
}

void writeExr(const std::filesystem::path& file, const HdrImage& image, Channels channels) {
  writeFile(file, files::aboutFile(file, [&] { return files::encodeExr(image, channels); }));
}

}  // namespace tessera
