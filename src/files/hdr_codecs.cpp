// Radiance .hdr and OpenEXR.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <tessera/image_file.hpp>
#include <utility>

#include "files/image_codecs.hpp"

namespace tessera {
namespace files {
namespace {

constexpr std::string_view exrMagic = "v/1\x01";
constexpr std::array rgbaNames{"R", "G", "B", "A"};

HdrImage decodeRadiance(ByteSpan bytes) {
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(bytes.data(), static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
    fail("broken Radiance image: its header cannot be read");
  }
  checkImageSize(width, height);
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  // At best, eight bytes hold a run of 127 pixels.
  if (bytes.size() < pixels / 16) fail("broken Radiance image: the data is cut short");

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
  // Without alpha, as stb stops at 2 GiB, which four floats for each of 16384x8192 pixels would reach.
  const std::unique_ptr<float, decltype(&stbi_image_free)> rgb(
      stbi_loadf_from_callbacks(&callbacks, &input, &width, &height, nullptr, 3), stbi_image_free);
  if (input.cutShort) fail("broken Radiance image: the data is cut short");
  if (!rgb) fail("cannot decode the Radiance image: {}", stbi_failure_reason());
  HdrImage image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), std::vector(4 * pixels, 1.0F)};
  for (std::size_t i = 0; i < pixels; ++i) std::copy_n(rgb.get() + 3 * i, 3, &image.rgba[4 * i]);
  return image;
}

class ExrStream : public Imf::IStream {
 public:
  explicit ExrStream(ByteSpan bytes) : IStream(""), bytes_(asText(bytes)) {}

  bool read(char* out, int size) override {
    if (size < 0 || at_ > bytes_.size() || std::cmp_greater(size, bytes_.size() - at_)) {
      throw Iex::InputExc("the data is cut short");
    }
    at_ += bytes_.copy(out, size, at_);
    return at_ < bytes_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t at) override { at_ = at; }

 private:
  std::string_view bytes_;
  std::uint64_t at_ = 0;
};

/// Imf::InputFile sizes its buffers from the header, so the header is judged first.
void checkExrHeader(ByteSpan bytes) {
  ExrStream stream(bytes);
  int version = 0;
  stream.seekg(exrMagic.size());
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  if (Imf::isNonImage(version)) fail("deep OpenEXR images are not supported");
  Imf::Header header;
  header.readFrom(stream, version);
  const Imath::Box2i& window = header.dataWindow();
  checkImageSize(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1);
  if (header.hasTileDescription()) checkImageSize(header.tileDescription().xSize, header.tileDescription().ySize);
}

/// Points the channels `names` at red, green, blue and alpha in turn. One that a file lacks is read as 1.
Imf::FrameBuffer exrSlices(std::span<const char* const> names, const float* rgba, const Imath::Box2i& window) {
  Imf::FrameBuffer slices;
  for (const char* name : names) {
    Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, rgba++, window, 4 * sizeof(float));
    slice.fillValue = 1;
    if (name != nullptr) slices.insert(name, slice);
  }
  return slices;
}

HdrImage decodeExr(ByteSpan bytes) try {
  checkExrHeader(bytes);
  ExrStream stream(bytes);
  Imf::InputFile file(stream);
  const Imf::ChannelList& channels = file.header().channels();
  std::vector<const char*> names;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    if (std::string_view(channel.name()) != "A") names.push_back(channel.name());
  }
  const bool grey = names.size() == 1;
  if (!grey && !(channels.findChannel("R") && channels.findChannel("G") && channels.findChannel("B"))) {
    fail("an OpenEXR image must have the channels R, G and B, or a single grey one");
  }

  const Imath::Box2i& window = file.header().dataWindow();
  HdrImage image{static_cast<std::uint32_t>(window.size().x + 1), static_cast<std::uint32_t>(window.size().y + 1), {}};
  const std::size_t rowFloats = std::size_t{4} * image.width;
  image.rgba.reserve(rowFloats * image.height);
  image.rgba.resize(rowFloats);
  const auto wanted = grey ? std::array<const char*, 4>{names[0], nullptr, nullptr, "A"} : rgbaNames;
  file.setFrameBuffer(exrSlices(wanted, image.rgba.data(), window));
  // Row by row, so that memory is touched only as far as the file really holds pixels.
  for (std::uint32_t row = 0; row < image.height; ++row) {
    image.rgba.resize(rowFloats * (row + 1));
    file.readPixels(window.min.y + static_cast<int>(row));
  }
  for (std::size_t i = 0; grey && i < image.rgba.size(); i += 4) image.rgba[i + 1] = image.rgba[i + 2] = image.rgba[i];
  return image;
} catch (const Iex::BaseExc& error) {
  // The cause follows a sentence that names the stream, whose name is empty.
  const std::string_view text = error.what();
  const std::size_t name = text.rfind(R"("". )");
  fail("broken OpenEXR image: {}", text.substr(name == std::string_view::npos ? 0 : name + 4));
}

std::string encodeExr(const HdrImage& image, Channels channels) {
  checkWritable(image);
  const std::span names(rgbaNames.data(), channels == Channels::rgb ? 3 : 4);
  Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
  for (const char* name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);  // which is whole once it is destroyed
    file.setFrameBuffer(exrSlices(names, image.rgba.data(), header.dataWindow()));
    file.writePixels(static_cast<int>(image.height));
  }
  return stream.str();
}

}  // namespace
}  // namespace files

HdrImage readHdrImage(const std::filesystem::path& file) {
  using namespace files;
  return aboutFile(file, [&] {
    if (regularFileSize(file) > std::numeric_limits<int>::max()) fail("an HDR image must be smaller than 2 GiB");
    const Bytes bytes = readFile(file);
    if (asText(bytes).starts_with("#?")) return decodeRadiance(bytes);
    if (asText(bytes).starts_with(exrMagic)) return decodeExr(bytes);
    fail("not a Radiance .hdr or OpenEXR image");
  });
}

void writeExr(const std::filesystem::path& file, const HdrImage& image, Channels channels) {
  writeFile(file, files::aboutFile(file, [&] { return files::encodeExr(image, channels); }));
}

}  // namespace tessera
