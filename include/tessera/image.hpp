// Pixels in memory: four channels, rows from top to bottom, no padding.
#pragma once

#include <cstdint>
#include <vector>

namespace tessera {

/// The widest and highest texture of Direct3D 12.
inline constexpr std::uint32_t maxImageSize = 16384;

template <class Channel>
struct Pixels {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<Channel> rgba;

  friend bool operator==(const Pixels&, const Pixels&) = default;
};

/// Eight bits a channel, straight alpha. Colour is sRGB; a data texture is linear.
using Image = Pixels<std::uint8_t>;

/// Linear radiance in nits, premultiplied by alpha.
using HdrImage = Pixels<float>;

}  // namespace tessera
