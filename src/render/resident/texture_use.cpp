#include "render/resident/texture_use.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include "render/resident/material_layout.h"
#include "render/resident/material_record.hpp"

namespace tessera::render {
namespace {

// For each alpha, what it makes of each byte of sRGB.
const std::array<std::uint8_t, std::size_t{256} * 256>& products() {
  static const auto table = [] {
    std::array<std::uint8_t, std::size_t{256} * 256> bytes{};
    for (std::size_t colour = 0; colour < 256; ++colour) {
      const glm::vec3 linear = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(colour) / 255));
      for (std::size_t alpha = 0; alpha < 256; ++alpha) {
        const float product = glm::convertLinearToSRGB(linear * (static_cast<float>(alpha) / 255)).x;
        bytes[256 * alpha + colour] = static_cast<std::uint8_t>(std::lround(255 * product));
      }
    }
    return bytes;
  }();
  return table;
}

}  // namespace

TextureUse::TextureUse(const Material& material, TextureSlot slot) {
  const std::uint32_t features = featuresOf(material);
  if (slot == TextureSlot::normal || slot == TextureSlot::clearcoatNormal) {
    kind = Kind::normals;
  } else if (slot == TextureSlot::baseColour && (features & hlsl::featureCoverageMips) != 0) {
    kind = Kind::masked;
    const float least = material.alphaCutoff / std::max(material.baseColour.a, 1e-9F);
    cutoff = static_cast<std::uint16_t>(std::ceil(std::min(255 * least, 256.0F)));
  } else if (slot == TextureSlot::baseColour && (features & (hlsl::featureBlend | hlsl::featureMask)) != 0) {
    kind = Kind::blended;
  } else if (slot == TextureSlot::baseColour || slot == TextureSlot::emissive || slot == TextureSlot::sheenColour ||
             slot == TextureSlot::specularColour) {
    kind = Kind::colour;
  }
}

std::vector<std::uint8_t> firstMipOf(const Image& image, TextureUse use) {
  if (use.kind == TextureUse::Kind::data || use.kind == TextureUse::Kind::colour) return {};
  std::size_t alpha = 3;
  while (alpha < image.rgba.size() && image.rgba[alpha] == 255) alpha += 4;
  if (alpha >= image.rgba.size()) return {};
  std::vector<std::uint8_t> texels = image.rgba;
  const auto& table = products();
  for (; alpha < texels.size(); alpha += 4) {
    if (use.kind == TextureUse::Kind::normals) texels[alpha] = 255;
    for (std::size_t i = alpha - 3; i < alpha; ++i) texels[i] = table[std::size_t{256} * texels[alpha] + texels[i]];
  }
  return texels;
}

}  // namespace tessera::render
