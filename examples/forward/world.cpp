#include "world.hpp"

#include <cmath>
#include <random>

namespace {

Object block(tessera::Float3 centre, tessera::Float3 half) {
  return {{half[0], 0, 0, centre[0]}, {0, half[1], 0, centre[1]}, {0, 0, half[2], centre[2]}, {}, 0};
}

}  // namespace

World::World(std::uint32_t pillarsPerRow, std::uint32_t lampCount) {
  std::mt19937 engine(7);
  const auto random = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(engine()) / 0x1p32F;
  };

  objects = {block({0, -1, 20}, {30, 1, 30}), block({-9, 3, 16}, {6, 3, 0.3F}), block({9, 3, 16}, {6, 3, 0.3F})};
  const float spacing = 30.0F / static_cast<float>(pillarsPerRow);
  for (std::uint32_t row = 0; row < pillarsPerRow; ++row) {
    for (std::uint32_t column = 0; column < pillarsPerRow; ++column) {
      const float x = (static_cast<float>(column) + 0.5F) * spacing - 15;
      const float z = (static_cast<float>(row) + 0.5F) * spacing + 6;
      const float halfHeight = random(0.15F, 0.45F) * spacing;
      objects.push_back(block({x, halfHeight, z}, {0.15F * spacing, halfHeight, 0.15F * spacing}));
    }
  }

  for (std::uint32_t i = 0; i < lampCount; ++i) {
    const float hue = random(0, 6.283F);
    const auto channel = [hue](float phase) { return 0.55F + 0.45F * std::cos(hue + phase); };
    lamps.push_back({.position = {random(-20, 20), random(0.4F, 3.5F), random(2, 40)},
                     .radius = random(2, 4),
                     .colour = {channel(0), channel(2.094F), channel(4.189F)},
                     .power = random(0.4F, 1.2F)});
  }
}

tessera::View makeView(std::uint32_t width, std::uint32_t height) {
  const float eyeHeight = 5;
  const float sine = std::sin(0.25F);
  const float cosine = std::cos(0.25F);
  const float zoomY = 1.7F;
  const float zoomX = zoomY * static_cast<float>(height) / static_cast<float>(width);
  const float nearPlane = 0.5F;
  const float farPlane = 100;
  const float depthScale = farPlane / (farPlane - nearPlane);
  // clang-format off
  return {.viewFromWorld = {1, 0, 0, 0,
                            0, cosine, -sine, 0,
                            0, sine, cosine, 0,
                            0, -eyeHeight * cosine, eyeHeight * sine, 1},
          .clipFromView = {zoomX, 0, 0, 0,
                           0, zoomY, 0, 0,
                           0, 0, depthScale, 1,
                           0, 0, -nearPlane * depthScale, 0},
          .viewport = tessera::viewportOf({0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1}),
          .reversedDepth = false};
  // clang-format on
}
