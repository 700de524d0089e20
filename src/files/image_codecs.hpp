// Images in memory, and the checks that all image formats share. Calls throw Error with the cause alone.
#pragma once

#include <functional>
#include <tessera/image.hpp>

#include "files/file_io.hpp"
#include "files/text.hpp"

namespace tessera::files {

/// Hears how many bytes an image needs before they are allocated, and may refuse by throwing.
using AdmitBytes = std::function<void(std::uint64_t)>;

/// PNG, JPEG or WebP, told apart by content. Gamma and colour profiles are ignored, as glTF asks.
Image decodeImage(ByteSpan bytes, const AdmitBytes& admit = {});

void checkImageSize(std::int64_t width, std::int64_t height);

template <class Channel>
void checkWritable(const Pixels<Channel>& image) {
  if (image.rgba.empty() || image.rgba.size() != std::size_t{4} * image.width * image.height) {
    fail("the image does not hold the {}x{} pixels that it claims, or is empty", image.width, image.height);
  }
}

}  // namespace tessera::files
