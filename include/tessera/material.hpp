// Surfaces, as glTF 2.0 and its KHR_materials extensions define them. Defaults are glTF's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <tessera/image.hpp>

namespace tessera {

enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// With every filter linear, sampling is anisotropic.
struct Sampler {
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  MipFilter mip = MipFilter::linear;
  Wrap wrapU = Wrap::repeat;
  Wrap wrapV = Wrap::repeat;

  friend auto operator<=>(const Sampler&, const Sampler&) = default;
};

struct Texture {
  std::shared_ptr<const Image> image;  ///< None leaves the factor alone. Uploaded once, however often shared.
  Sampler sampler;
  std::uint32_t uvSet = 0;  ///< 0 or 1.
  glm::mat3x2 textureFromUv{1.0F};
};

/// Channels and colour spaces are glTF's. The custom slots are for a material shader, and are linear.
enum class TextureSlot : std::uint8_t {
  baseColour,
  metallicRoughness,
  normal,
  occlusion,
  emissive,
  anisotropy,
  clearcoat,
  clearcoatRoughness,
  clearcoatNormal,
  sheenColour,
  sheenRoughness,
  specular,
  specularColour,
  transmission,
  thickness,
  custom0,
  custom1,
};
inline constexpr std::size_t textureSlotCount = 17;

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// A compiled custom shader; see material_shader.hpp.
struct MaterialShader;

struct Material {
  std::string name;
  glm::vec4 baseColour{1.0F};  ///< Linear.
  float metallic = 1.0F;
  float roughness = 1.0F;
  glm::vec3 emissive{0.0F};  ///< In nits: glTF's emissive factor times its strength.
  float normalScale = 1.0F;
  float occlusionStrength = 1.0F;
  AlphaMode alphaMode = AlphaMode::opaque;
  float alphaCutoff = 0.5F;
  bool doubleSided = false;
  bool unlit = false;

  float ior = 1.5F;
  float specular = 1.0F;
  glm::vec3 specularColour{1.0F};
  float anisotropy = 0.0F;
  float anisotropyRotationRadians = 0.0F;
  float clearcoat = 0.0F;
  float clearcoatRoughness = 0.0F;
  float clearcoatNormalScale = 1.0F;
  glm::vec3 sheenColour{0.0F};
  float sheenRoughness = 0.0F;
  float transmission = 0.0F;
  float thickness = 0.0F;  ///< In the mesh's own units.
  float attenuationDistance = std::numeric_limits<float>::infinity();
  glm::vec3 attenuationColour{1.0F};

  std::array<Texture, textureSlotCount> textures;

  std::shared_ptr<const MaterialShader> shader;              ///< None: the glTF model.
  std::array<std::optional<glm::vec4>, 4> shaderParameters;  ///< None: the default in the shader's file.

  Texture& texture(TextureSlot slot) { return textures.at(static_cast<std::size_t>(slot)); }
  [[nodiscard]] const Texture& texture(TextureSlot slot) const { return textures.at(static_cast<std::size_t>(slot)); }

  /// Whether what lies behind shows through, so that the surface is drawn in order of depth.
  [[nodiscard]] bool transparent() const { return alphaMode == AlphaMode::blend || transmission > 0.0F; }
};

}  // namespace tessera
