#include <ImfRgbaFile.h>
#include <ImfTiledRgbaFile.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <turbojpeg.h>
#include <unistd.h>
#include <webp/encode.h>
#include <zlib.h>

#include <array>
#include <csignal>
#include <glm/gtc/type_ptr.hpp>
#include <random>
#include <tessera/image_file.hpp>

#include "files/builder.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Bytes = std::vector<std::uint8_t>;

Image noise(std::uint32_t width, std::uint32_t height) {
  Image image{width, height, Bytes(4 * width * height)};
  std::mt19937 random(1);
  for (std::uint8_t& channel : image.rgba) channel = static_cast<std::uint8_t>(random());
  return image;
}

Image decoded(const std::string& bytes) {
  return readImage(Folder().write("image", bytes));
}

std::string bigEndian(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
          static_cast<char>(value)};
}

std::string pngChunk(const std::string& typeAndData) {
  const auto* bytes = reinterpret_cast<const Bytef*>(typeAndData.data());
  return bigEndian(typeAndData.size() - 4) + typeAndData + bigEndian(crc32_z(0, bytes, typeAndData.size()));
}

/// A PNG of one row.
std::string png(std::size_t width, char depth, char colourType, const std::string& row,
                const std::string& chunks = "") {
  const std::string filtered = '\0' + row;
  Bytes packed(256);
  uLongf size = 256;
  compress(packed.data(), &size, reinterpret_cast<const Bytef*>(filtered.data()), static_cast<uLong>(filtered.size()));
  return "\x89PNG\r\n\x1A\n" + pngChunk("IHDR" + bigEndian(width) + bigEndian(1) + depth + colourType + "\0\0\0"s) +
         chunks + pngChunk("IDAT" + bytesOf(packed).substr(0, size)) + pngChunk("IEND");
}

std::string jpeg(const Image& image, int flags) {
  tjhandle encoder = tjInitCompress();
  unsigned char* data = nullptr;
  unsigned long size = 0;
  tjCompress2(encoder, image.rgba.data(), static_cast<int>(image.width), 0, static_cast<int>(image.height), TJPF_RGBA,
              &data, &size, TJSAMP_444, 100, flags | TJFLAG_ACCURATEDCT);
  std::string bytes(data, data + size);
  tjFree(data);
  tjDestroy(encoder);
  return bytes;
}

std::string webp(const Image& image) {
  std::uint8_t* data = nullptr;
  const auto width = static_cast<int>(image.width);
  const std::size_t size =
      WebPEncodeLosslessRGBA(image.rgba.data(), width, static_cast<int>(image.height), 4 * width, &data);
  std::string bytes(data, data + size);
  WebPFree(data);
  return bytes;
}

Image opaque(Image image) {
  for (std::size_t i = 3; i < image.rgba.size(); i += 4) image.rgba[i] = 255;
  return image;
}

TEST(ImageFile, PngIsLosslessAndTaggedSrgb) {
  const Folder folder;
  const Image image = noise(171, 33);
  writePng(folder / "é.png", image, Channels::rgba);
  EXPECT_EQ(readImage(folder / "é.png"), image);
  writePng(folder / "é.png", image);
  EXPECT_EQ(readImage(folder / "é.png"), opaque(image));
  EXPECT_NE(contentsOf(folder / "é.png").find("sRGB"), std::string::npos);
  EXPECT_TRUE(failsWith("a.png: the image does not hold", [&] { writePng(folder / "a.png", {2, 2, Bytes(4)}); }));
}

TEST(ImageFile, ReadsEveryKindOfPngAndIgnoresItsGamma) {
  const std::string linear = pngChunk("gAMA" + bigEndian(100000));
  EXPECT_EQ(decoded(png(1, 16, 2, "\x40\x40\x80\x80\xFF\xFF", linear)).rgba, (Bytes{0x40, 0x80, 0xFF, 0xFF}));
  EXPECT_EQ(decoded(png(1, 8, 4, "\x11\x22")).rgba, (Bytes{0x11, 0x11, 0x11, 0x22}));
  EXPECT_EQ(decoded(png(2, 1, 0, "\x80")).rgba, (Bytes{255, 255, 255, 255, 0, 0, 0, 255}));
  const std::string palette = pngChunk("PLTE\1\2\3\4\5\6") + pngChunk("tRNS\7");
  EXPECT_EQ(decoded(png(2, 4, 3, "\x10", palette)).rgba, (Bytes{4, 5, 6, 255, 1, 2, 3, 7}));
}

TEST(ImageFile, ReadsBaselineAndProgressiveJpegAndWebp) {
  const Image image = opaque(noise(17, 9));
  EXPECT_EQ(decoded(webp(image)), image);
  for (const int flags : {0, TJFLAG_PROGRESSIVE}) {
    std::string bytes = jpeg(image, flags);
    const Image read = decoded(bytes);
    ASSERT_EQ(read.rgba.size(), image.rgba.size());
    for (std::size_t i = 0; i < read.rgba.size(); ++i) ASSERT_NEAR(read.rgba[i], image.rgba[i], 4);
    EXPECT_EQ(decoded(bytes.insert(bytes.find("\xFF\xDB"), "stray")), read);
  }
}

TEST(ImageFile, RefusesImagesThatAreCutShortOrHuge) {
  const Image image = noise(32, 32);
  const Folder folder;
  writePng(folder / "a.png", image);
  for (const std::string& whole :
       {contentsOf(folder / "a.png"), jpeg(image, 0), jpeg(image, TJFLAG_PROGRESSIVE), webp(image)}) {
    for (std::size_t tenths = 0; tenths < 10; ++tenths) {
      EXPECT_TRUE(failsWith("image: ", [&] { decoded(whole.substr(0, whole.size() * tenths / 10)); }));
    }
  }
  std::string strayAndShort = jpeg(image, 0);
  strayAndShort.insert(strayAndShort.find("\xFF\xDB"), "stray").resize(strayAndShort.size() / 2);
  EXPECT_TRUE(failsWith("cut short", [&] { decoded(strayAndShort); }));
  EXPECT_TRUE(failsWith("16385x1 pixels", [&] { decoded(png(16385, 8, 0, "")); }));
}

TEST(ImageFile, ExrKeepsEveryBitOfEachFloat) {
  const Folder folder;
  HdrImage image{3, 37, {}};
  for (int i = 0; i < 4 * 3 * 37; ++i) image.rgba.push_back(static_cast<float>(i * i) * 1.2345678F);
  writeExr(folder / "a.exr", image, Channels::rgba);
  EXPECT_EQ(readHdrImage(folder / "a.exr"), image);
  writeExr(folder / "a.exr", image);
  for (std::size_t i = 3; i < image.rgba.size(); i += 4) image.rgba[i] = 1;
  EXPECT_EQ(readHdrImage(folder / "a.exr"), image);

  const std::string whole = contentsOf(folder / "a.exr");
  for (std::size_t size = 0; size < whole.size(); size += 37) {
    EXPECT_TRUE(failsWith("cut.exr: ", [&] { readHdrImage(folder.write("cut.exr", whole.substr(0, size))); })) << size;
  }
}

TEST(ImageFile, ReadsExrOfEveryCompressionAndLayout) {
  const Folder folder;
  const std::string file = (folder / "a.exr").string();
  const Imath::Box2i window({-3, 5}, {4, 44});
  std::vector pixels(8 * 40, Imf::Rgba(4.0F, 1.0F, 0.5F));
  std::fill_n(pixels.begin(), 8 * 16, Imf::Rgba(2.0F, 1.0F, 0.5F));
  const auto write = [&](auto&& output) {
    output.setFrameBuffer(pixels.data() - window.min.x - 8 * window.min.y, 1, 8);
    if constexpr (requires { output.numXTiles(); }) {
      output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
    } else {
      output.writePixels(40);
    }
  };
  for (int kind = 0; kind < 2 * Imf::NUM_COMPRESSION_METHODS; ++kind) {
    SCOPED_TRACE(kind);
    Imf::Header header(window, window);
    header.compression() = static_cast<Imf::Compression>(kind / 2);
    if (kind % 2 == 0) write(Imf::RgbaOutputFile(file.c_str(), header, Imf::WRITE_RGB));
    if (kind % 2 == 1) write(Imf::TiledRgbaOutputFile(file.c_str(), header, Imf::WRITE_RGBA, 16, 16, Imf::ONE_LEVEL));
    const std::string whole = contentsOf(file);
    const HdrImage image = readHdrImage(folder.write("whole.exr", whole));
    ASSERT_EQ(image.rgba.size(), 4 * pixels.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      ASSERT_TRUE(isNear(glm::make_vec3(&image.rgba[4 * i]), {pixels[i].r, 1, 0.5}, 0.05)) << i;
      ASSERT_EQ(image.rgba[4 * i + 3], 1);
    }
    fs::resize_file(file, whole.size() - 1);
    EXPECT_TRUE(failsWith("a.exr: broken OpenEXR image: the data is cut short", [&] { readHdrImage(file); }));
  }

  write(Imf::RgbaOutputFile(file.c_str(), Imf::Header(window, window), Imf::WRITE_Y));
  const HdrImage grey = readHdrImage(file);
  EXPECT_TRUE(isNear(glm::make_vec3(grey.rgba.data()), glm::dvec3(0.2126 * 2 + 0.7152 + 0.0722 * 0.5), 2e-3));
  write(Imf::RgbaOutputFile(file.c_str(), Imf::Header(window, window), Imf::RgbaChannels(Imf::WRITE_R | Imf::WRITE_G)));
  EXPECT_TRUE(failsWith("must have the channels R, G and B", [&] { readHdrImage(file); }));
  {
    const Imf::RgbaOutputFile empty(file.c_str(), 16385, 1);
  }
  EXPECT_TRUE(failsWith("16385x1 pixels", [&] { readHdrImage(file); }));
}

TEST(ImageFile, ReadsRunLengthRadianceAndRefusesEveryTruncation) {
  const Folder folder;
  const std::string whole =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x82"s;
  const HdrImage image = readHdrImage(folder.write("a.hdr", whole));
  ASSERT_EQ(image.rgba.size(), 32U);
  EXPECT_EQ(std::vector(image.rgba.end() - 4, image.rgba.end()), (std::vector{2.0F, 1.0F, 0.5F, 1.0F}));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_TRUE(failsWith("a.hdr: ", [&] { readHdrImage(folder.write("a.hdr", whole.substr(0, size))); })) << size;
  }
}

TEST(WriteFile, NamesAMissingFolderAndSparesAReadOnlyFile) {
  const Folder folder;
  EXPECT_TRUE(failsWith("there is no folder", [&] { writeFile(folder / "absent/a", "new"); }));
  EXPECT_TRUE(failsWith("cannot write", [&] { writeFile(folder / "", "new"); }));
  fs::permissions(folder.write("kept", "old"), fs::perms::owner_read);
  EXPECT_TRUE(failsWith("read-only", [&] { writeFile(folder / "kept", "new"); }));
  EXPECT_EQ(contentsOf(folder / "kept"), "old");
}

TEST(WriteFile, AWriteThatRunsOutOfRoomLeavesTheOldFileAndNothingElse) {
  const Folder folder;
  const fs::path file = folder.write("a", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const testing::AssertionResult failed =
      failsWith("a: cannot write: ", [&] { writeFile(file, std::string(200, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(failed);
  EXPECT_EQ(contentsOf(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / ""), {}), 1);
}

TEST(WriteFile, WritesThroughLinksAndPipesAndKeepsPermissions) {
  const Folder folder;
  fs::create_symlink("target", folder / "link");
  writeFile(folder / "link", "first");
  const fs::perms personal = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "target", personal);
  writeFile(folder / "link", "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contentsOf(folder / "target"), "second");
  EXPECT_EQ(fs::status(folder / "target").permissions(), personal);
  fs::create_symlink("loop", folder / "loop");
  EXPECT_TRUE(failsWith("cannot write", [&] { writeFile(folder / "loop", "x"); }));

  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  writeFile(folder / "pipe", "piped");
  std::array<char, 8> received{};
  EXPECT_EQ(read(reader, received.data(), received.size()), 5);
  close(reader);
  EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

}  // namespace
}  // namespace tessera::test
