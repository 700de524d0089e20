#include "city/textures.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "common/random.hpp"

namespace tessera::app::city {
namespace {

using glm::ivec2;
using glm::vec2;
using glm::vec3;

/// From 0 to 1.
float hash(ivec2 cell, int seed = 0) {
  return Random(static_cast<std::uint64_t>(cell.x + 4096 * (cell.y + std::int64_t{4096} * seed))).unit();
}

/// Smooth value noise from 0 to 1, with this many cells in the unit square, which it tiles.
float noise(vec2 uv, ivec2 cells) {
  const vec2 scaled = uv * vec2(cells);
  const vec2 weight = glm::smoothstep(0.0F, 1.0F, glm::fract(scaled));
  const auto at = [&](int x, int y) { return hash((ivec2(scaled) + ivec2(x, y)) % cells, cells.x); };
  return glm::mix(glm::mix(at(0, 0), at(1, 0), weight.x), glm::mix(at(0, 1), at(1, 1), weight.x), weight.y);
}

float clouds(vec2 uv, ivec2 cells) {
  return (8 * noise(uv, cells) + 4 * noise(uv, 2 * cells) + 2 * noise(uv, 5 * cells) + noise(uv, 11 * cells)) / 15;
}

/// `encodedAt(pixel, uv)` gives each channel as it is stored, from 0 to 1.
template <class Function>
SharedImage paint(ivec2 size, Function encodedAt) {
  Image image{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y), {}};
  image.rgba.reserve(std::size_t{4} * image.width * image.height);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const vec3 value = glm::clamp(encodedAt(ivec2(x, y), (vec2(x, y) + 0.5F) / vec2(size)), 0.0F, 1.0F);
      const glm::vec<3, std::uint8_t> bytes(255.0F * value + 0.5F);
      image.rgba.insert(image.rgba.end(), {bytes.x, bytes.y, bytes.z, 255});
    }
  }
  return std::make_shared<const Image>(std::move(image));
}

struct Texel {
  float shade;
  float roughness;
  float height;  ///< In texels.
};

template <class Function>
SurfaceTextures paintSurface(int side, Function texelAt) {
  std::vector<Texel> texels;
  SurfaceTextures images;
  images.colour =
      paint(ivec2(side), [&](ivec2 pixel, vec2 uv) { return vec3(texels.emplace_back(texelAt(pixel, uv)).shade); });
  const auto at = [&](ivec2 pixel) { return texels[(pixel.y % side) * side + pixel.x % side]; };
  images.roughness = paint(ivec2(side), [&](ivec2 pixel, vec2) { return vec3(0.0F, at(pixel).roughness, 0.0F); });
  images.normal = paint(ivec2(side), [&](ivec2 pixel, vec2) {
    const float here = at(pixel).height;
    const vec3 normal(here - at(pixel + ivec2(1, 0)).height, at(pixel + ivec2(0, 1)).height - here, 1.0F);
    return 0.5F + 0.5F * glm::normalize(normal);
  });
  return images;
}

/// `at` runs from a window's top left to its bottom right.
vec3 room(ivec2 which, vec2 at) {
  constexpr std::array<vec3, roomsAcross> tints = {{{1.0F, 0.76F, 0.45F},
                                                    {1.0F, 0.66F, 0.34F},
                                                    {1.0F, 0.85F, 0.62F},
                                                    {0.9F, 0.58F, 0.36F},
                                                    {0.72F, 0.88F, 1.0F},
                                                    {0.9F, 0.95F, 0.92F},
                                                    {0.45F, 0.66F, 0.95F},
                                                    {0.1F, 0.11F, 0.18F}}};
  const vec2 fromMiddle = glm::abs(at - 0.5F);
  const bool isFrame = fromMiddle.x > 0.47F || fromMiddle.y > 0.46F || fromMiddle.x < 0.015F;
  if (isFrame) return vec3(0.04F);

  const vec2 lamp(0.2F + 0.6F * hash(which, 1), 0.25F);
  float light = (0.55F + 0.45F * hash(which, 2)) * (1.05F - 0.55F * glm::distance(at, lamp));
  const float furnitureTop = 0.66F + 0.5F * hash(which * 8 + ivec2(static_cast<int>(at.x * 5), 0), 3);
  if (at.y > furnitureTop) light *= 0.55F;
  const float dressing = hash(which, 4);
  if (which.y < warmRoomRows && dressing < 0.6F && fromMiddle.x > 0.12F + 0.4F * dressing) {
    light *= 0.68F + 0.1F * std::sin(70.0F * at.x);  // curtains
  } else if (dressing > 0.6F && at.y < 2 * (dressing - 0.6F)) {
    light *= 0.66F + 0.1F * std::sin(90.0F * at.y);  // a blind
  }
  return light * tints.at(static_cast<std::size_t>(which.y));
}

}  // namespace

SurfaceTextures asphaltTextures() {
  return paintSurface(512, [](ivec2 pixel, vec2 uv) {
    const float dry = glm::smoothstep(0.40F, 0.58F, clouds(uv, {5, 5}));
    const float grit = hash(pixel);
    return Texel{.shade = glm::mix(0.78F, 0.86F + 0.14F * grit, dry),
                 .roughness = glm::mix(0.21F, 0.33F + 0.08F * grit, dry),
                 .height = glm::mix(0.02F, 0.08F, dry) * grit + 0.16F * noise(uv, {72, 72})};
  });
}

SurfaceTextures slabTextures(int columns, int rows, float stagger, float roughness) {
  constexpr int side = 256;
  const ivec2 slabSize = side / ivec2(columns, rows);
  return paintSurface(side, [&](ivec2 pixel, vec2 uv) {
    const int shift = static_cast<int>(stagger * static_cast<float>(slabSize.x)) * (pixel.y / slabSize.y % 2);
    const ivec2 shifted((pixel.x + shift) % side, pixel.y);
    const bool isJoint = shifted.x % slabSize.x == 0 || shifted.y % slabSize.y == 0;
    const float slab = hash(shifted / slabSize, 5);
    const float stain = clouds(uv, {4, 4});
    return Texel{.shade = isJoint ? 0.62F : 0.72F + 0.14F * slab + 0.14F * stain,
                 .roughness = isJoint ? 0.9F : roughness * (0.6F + 0.2F * slab + 0.5F * stain),
                 .height = (isJoint ? -0.25F : 0.0F) + 0.04F * hash(pixel)};
  });
}

SharedImage roomsTexture() {
  return paint(ivec2(512), [](ivec2, vec2 uv) {
    const vec2 scaled = uv * float{roomsAcross};
    return room(ivec2(scaled), glm::fract(scaled));
  });
}

SharedImage skyTexture() {
  return paint({1024, 256}, [](ivec2 pixel, vec2 uv) {
    const float low = uv.y * uv.y;
    const vec3 clear = glm::mix(vec3(0.07F, 0.11F, 0.27F), vec3(0.36F, 0.25F, 0.46F), low * low);
    const vec3 cloud = glm::mix(vec3(0.15F, 0.17F, 0.34F), vec3(0.56F, 0.33F, 0.48F), low);
    const vec3 colour = glm::mix(clear, cloud, glm::smoothstep(0.42F, 0.8F, clouds(uv, {20, 11})));
    return colour * glm::smoothstep(0.0F, 0.3F, uv.y) + (hash(pixel) - 0.5F) / 255.0F;
  });
}

}  // namespace tessera::app::city
