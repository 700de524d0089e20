// PNG, JPEG and WebP.
#include "files/image_codecs.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <memory>
#include <tessera/image_file.hpp>

namespace tessera {
namespace files {
namespace {

Image blankImage(std::int64_t width, std::int64_t height, const AdmitBytes& admit) {
  checkImageSize(width, height);
  const auto size = static_cast<std::size_t>(4 * width * height);
  if (admit) admit(size);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), Bytes(size)};
}

/// libpng's state, with its long jumps turned into exceptions.
class Png {
 public:
  enum class Mode { read, write };

  explicit Png(Mode mode)
      : mode_(mode),
        png_((mode == Mode::read ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;
  ~Png() {
    if (mode_ == Mode::read) png_destroy_read_struct(&png_, &info_, nullptr);
    if (mode_ == Mode::write) png_destroy_write_struct(&png_, &info_);
  }

  /// A jump out of `calls` skips destructors, so it must own nothing.
  template <class Calls>
  void run(const Calls& calls) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) fail("{} PNG: {}", mode_ == Mode::read ? "broken" : "no", message_.data());
    calls(png_, info_);
  }

 private:
  static void onError(png_structp png, png_const_charp message) {
    auto& text = static_cast<Png*>(png_get_error_ptr(png))->message_;
    std::string_view(message).copy(text.data(), text.size() - 1);
    png_longjmp(png, 1);
  }

  Mode mode_;
  std::array<char, 128> message_{};
  png_structp png_;
  png_infop info_;
};

Image decodePng(ByteSpan bytes, const AdmitBytes& admit) {
  Png reader(Png::Mode::read);
  std::int64_t width = 0;
  std::int64_t height = 0;
  reader.run([&](png_structp png, png_infop info) {
    png_set_read_fn(png, &bytes, [](png_structp self, png_bytep out, std::size_t size) {
      ByteSpan& rest = *static_cast<ByteSpan*>(png_get_io_ptr(self));
      if (size > rest.size()) png_error(self, "the data is cut short");
      std::memcpy(out, rest.data(), size);
      rest = rest.subspan(size);
    });
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips text and profiles, not tRNS
    png_read_info(png, info);
    width = png_get_image_width(png, info);
    height = png_get_image_height(png, info);
  });
  Image image = blankImage(width, height, admit);
  reader.run([&](png_structp png, png_infop info) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (std::int64_t row = 0; row < passes * height; ++row) {
      png_read_row(png, &image.rgba[4 * width * (row % height)], nullptr);
    }
  });
  return image;
}

Image decodeJpeg(ByteSpan bytes, const AdmitBytes& admit) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) throw std::bad_alloc();
  const auto check = [&](int result) {
    if (result == 0) return;
    // The library only warns of lost pixels, and in the same way as of these slips, which lose none.
    const std::string_view message = tjGetErrorStr2(decoder.get());
    const auto says = [&](const char* words) { return message.find(words) != std::string_view::npos; };
    const bool slip = says("extraneous bytes") || says("unknown JFIF revision") || says("Invalid SOS parameters");
    if (!slip || tjGetErrorCode(decoder.get()) != TJERR_WARNING) fail("broken JPEG: {}", message);
    // It reports its first warning alone, so look for the end marker that must follow the last scan.
    const std::string_view text = asText(bytes);
    if (text.find("\xFF\xD9", text.rfind("\xFF\xDA")) == std::string_view::npos) {
      fail("broken JPEG: the data is cut short");
    }
  };
  const auto size = static_cast<unsigned long>(bytes.size());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colourSpace = 0;
  check(tjDecompressHeader3(decoder.get(), bytes.data(), size, &width, &height, &subsampling, &colourSpace));
  Image image = blankImage(width, height, admit);
  check(tjDecompress2(decoder.get(), bytes.data(), size, image.rgba.data(), width, 0, height, TJPF_RGBA,
                      TJFLAG_LIMITSCANS | TJFLAG_ACCURATEDCT));
  return image;
}

Image decodeWebp(ByteSpan bytes, const AdmitBytes& admit) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(bytes.data(), bytes.size(), &width, &height) == 0) fail("broken WebP: its header cannot be read");
  Image image = blankImage(width, height, admit);
  if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), image.rgba.data(), image.rgba.size(), 4 * width) == nullptr) {
    fail("broken WebP: its data is damaged or cut short");
  }
  return image;
}

std::string encodePng(const Image& image, Channels channels) {
  checkWritable(image);
  std::string bytes;
  bytes.reserve(image.rgba.size() + image.rgba.size() / 8 + image.height + 1024);  // so that no callback throws
  Png(Png::Mode::write).run([&](png_structp png, png_infop info) {
    const auto append = [](png_structp self, png_bytep data, std::size_t size) {
      static_cast<std::string*>(png_get_io_ptr(self))->append(asText({data, size}));
    };
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    png_set_IHDR(png, info, image.width, image.height, 8,
                 channels == Channels::rgb ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // A filtered render has few long matches, so looking for runs alone is faster and hardly larger.
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    if (channels == Channels::rgb) png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (std::size_t row = 0; row < image.height; ++row) png_write_row(png, &image.rgba[4 * row * image.width]);
    png_write_end(png, nullptr);
  });
  return bytes;
}

}  // namespace

void checkImageSize(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > maxImageSize || height > maxImageSize) {
    fail("the image is {}x{} pixels; each side must be from 1 to {}", width, height, maxImageSize);
  }
}

Image decodeImage(ByteSpan bytes, const AdmitBytes& admit) {
  const std::string_view text = asText(bytes);
  if (text.starts_with("\x89PNG")) return decodePng(bytes, admit);
  if (text.starts_with("\xFF\xD8")) return decodeJpeg(bytes, admit);
  if (text.starts_with("RIFF")) return decodeWebp(bytes, admit);
  if (text.starts_with("\xABKTX")) fail("KTX2 images are not supported; use PNG, JPEG or WebP");
  fail("not a PNG, JPEG or WebP image");
}

}  // namespace files

Image readImage(const std::filesystem::path& file) {
  return files::aboutFile(file, [&] { return files::decodeImage(files::readFile(file)); });
}

void writePng(const std::filesystem::path& file, const Image& image, Channels channels) {
  writeFile(file, files::aboutFile(file, [&] { return files::encodePng(image, channels); }));
}

}  // namespace tessera
