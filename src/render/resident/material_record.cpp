#include "render/resident/material_record.hpp"

#include <algorithm>
#include <cmath>

#include "render/common/frame_view.hpp"

namespace tessera::render {
namespace {

constexpr std::uint32_t bitOf(TextureSlot slot) {
  return 1U << static_cast<std::uint32_t>(slot);
}

static_assert(hlsl::textureSlots == textureSlotCount && bitOf(TextureSlot::normal) == 1U << hlsl::slotNormal &&
              bitOf(TextureSlot::anisotropy) == 1U << hlsl::slotAnisotropy &&
              bitOf(TextureSlot::clearcoatNormal) == 1U << hlsl::slotClearcoatNormal);

// Below this, thin glass blurs by about a pixel of a 1080p picture or less.
constexpr float leastBlurringRoughness = 0.08F;

void packExtensions(const Material& material, MaterialRecord& rows) {
  rows[hlsl::rowSpecular] = plain(material.specularColour, material.specular);
  rows[hlsl::rowAnisotropy] = {material.anisotropy * std::cos(material.anisotropyRotationRadians),
                               material.anisotropy * std::sin(material.anisotropyRotationRadians)};
  rows[hlsl::rowClearcoat] = {material.clearcoat, material.clearcoatRoughness, material.clearcoatNormalScale};
  rows[hlsl::rowSheen] = plain(material.sheenColour, material.sheenRoughness);
  // Zero is glTF's way to say infinite.
  rows[hlsl::rowTransmission] = {material.transmission, material.thickness, material.ior == 0.0F ? 1e7F : material.ior};
  const glm::vec3 absorption = absorptionOf(material);
  rows[hlsl::rowAbsorption] = {absorption.r, absorption.g, absorption.b};
}

}  // namespace

glm::vec3 absorptionOf(const Material& material) {
  const glm::vec3 halvings = -glm::log2(glm::clamp(material.attenuationColour, 1e-30F, 1.0F));
  return glm::min(halvings / material.attenuationDistance, 1e30F);
}

MaterialRecord pack(const Material& material) {
  MaterialRecord rows{};
  rows[hlsl::rowBaseColour] = plain(material.baseColour);
  rows[hlsl::rowEmissive] = plain(material.emissive, material.alphaCutoff);
  rows[hlsl::rowFactors] = {material.metallic, material.roughness, material.normalScale, material.occlusionStrength};
  packExtensions(material, rows);
  for (std::uint32_t i = 0; const std::optional<glm::vec4>& parameter : material.shaderParameters) {
    if (parameter) {
      rows[hlsl::rowParameters + i] = plain(*parameter);
      rows[hlsl::rowGivenParameters][0] += static_cast<float>(1U << i);
    }
    ++i;
  }
  for (std::size_t slot = 0; slot < textureSlotCount; ++slot) {
    const glm::mat3x2& matrix = material.textures[slot].textureFromUv;
    const std::size_t set = material.textures[slot].uvSet == 0 ? 0 : 2;
    const std::size_t first = hlsl::rowTextureTransforms + 3 * slot;
    for (int axis = 0; axis < 2; ++axis) {
      rows[first + axis][set] = matrix[0][axis];
      rows[first + axis][set + 1] = matrix[1][axis];
      rows[first + 2][axis] = matrix[2][axis];
    }
  }
  return rows;
}

std::uint32_t texturesOf(const Material& material) {
  std::uint32_t textures = 0;
  for (std::size_t slot = 0; slot < textureSlotCount; ++slot)
    textures |= material.textures[slot].image ? 1U << slot : 0;
  return textures;
}

std::uint32_t featuresOf(const Material& material) {
  std::uint32_t features = 0;
  const auto add = [&](std::uint32_t feature, bool used) { features |= used ? feature : 0; };
  const bool transmits = material.transmission > 0.0F;
  add(hlsl::featureTextureTransforms, std::ranges::any_of(material.textures, [](const Texture& texture) {
        return texture.image && (texture.uvSet != 0 || texture.textureFromUv != glm::mat3x2(1.0F));
      }));
  add(hlsl::featureBlend, material.alphaMode == AlphaMode::blend);
  const bool masks = material.alphaMode == AlphaMode::mask && material.alphaCutoff > 0.0F;
  const Texture& base = material.texture(TextureSlot::baseColour);
  add(hlsl::featureMask, masks);
  add(hlsl::featureCoverageMips, masks && base.image && base.sampler.mip != MipFilter::none);
  add(hlsl::featureUnlit, material.unlit);
  add(hlsl::featureSpecular,
      material.ior != 1.5F || material.specular != 1.0F || material.specularColour != glm::vec3(1.0F) ||
          (texturesOf(material) & (bitOf(TextureSlot::specular) | bitOf(TextureSlot::specularColour))) != 0);
  add(hlsl::featureAnisotropy, material.anisotropy > 0.0F);
  add(hlsl::featureClearcoat, material.clearcoat > 0.0F);
  add(hlsl::featureSheen, material.sheenColour != glm::vec3(0.0F));
  add(hlsl::featureTransmission, transmits);
  add(hlsl::featureRefraction, transmits && (material.thickness > 0.0F || material.roughness > leastBlurringRoughness));
  add(hlsl::featureCustom, material.shader != nullptr);
  return features;
}

}  // namespace tessera::render
