// Image files. Every call may run on any thread, and throws Error with the file's name and the cause.
// A file is written whole or not at all: on failure, one that existed stays as it was.
#pragma once

#include <filesystem>
#include <string_view>
#include <tessera/image.hpp>

namespace tessera {

enum class Channels { rgb, rgba };

/// PNG, JPEG or WebP.
Image readImage(const std::filesystem::path& file);
/// Radiance .hdr or OpenEXR.
HdrImage readHdrImage(const std::filesystem::path& file);

void writePng(const std::filesystem::path& file, const Image& image, Channels channels = Channels::rgb);
/// 32-bit floats, losslessly compressed.
void writeExr(const std::filesystem::path& file, const HdrImage& image, Channels channels = Channels::rgb);
/// Any bytes, on the same terms.
void writeFile(const std::filesystem::path& file, std::string_view bytes);

}  // namespace tessera
