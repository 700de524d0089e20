#include "render/shading/material_record.hpp"

#include "render/frame_view.hpp"

namespace tessera::render {

static_assert(hlsl::textureSlots == textureSlotCount);

MaterialRecord pack(const Material& material) {
  MaterialRecord rows{};
  rows[hlsl::rowBaseColour] = plain(material.baseColour);
  rows[hlsl::rowEmissive] = plain(material.emissive, material.alphaCutoff);
  rows[hlsl::rowFactors] = {material.metallic, material.roughness, material.normalScale, material.occlusionStrength};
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

std::uint32_t featuresOf(const Material& material) {
  std::uint32_t features = 0;
  for (std::size_t slot = 0; slot < textureSlotCount; ++slot) {
    const Texture& texture = material.textures[slot];
    if (!texture.image) continue;
    features |= 1U << slot;
    if (texture.uvSet != 0 || texture.textureFromUv != glm::mat3x2(1.0F)) features |= hlsl::featureTextureTransforms;
  }
  if (material.alphaMode == AlphaMode::blend) features |= hlsl::featureBlend;
  if (material.alphaMode == AlphaMode::mask) features |= hlsl::featureMask;
  if (material.unlit) features |= hlsl::featureUnlit;
  return features;
}

}  // namespace tessera::render
