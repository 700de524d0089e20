#include "render/lighting/caster_surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "render/resident/material_record.hpp"

namespace tessera::render {
namespace {

static_assert(static_cast<int>(Wrap::clamp) == static_cast<int>(CasterChannel::Wrap::clamp) &&
              static_cast<int>(Wrap::mirror) == static_cast<int>(CasterChannel::Wrap::mirror));

std::vector<std::uint8_t> linearChannelOf(const Image& image, std::uint32_t channel, bool srgb) {
  std::array<std::uint8_t, 256> linear{};
  for (std::size_t code = 0; code < linear.size(); ++code) {
    const float value = static_cast<float>(code) / 255;
    linear[code] =
        static_cast<std::uint8_t>(std::lround(255 * (srgb ? glm::convertSRGBToLinear(glm::vec3(value)).x : value)));
  }
  std::vector<std::uint8_t> texels(image.rgba.size() / 4);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = linear[image.rgba[4 * i + channel]];
  return texels;
}

CasterChannel addressedAs(const Texture& texture) {
  const glm::mat3x2& matrix = texture.textureFromUv;
  return {.uvSet = texture.uvSet,
          .textureFromUv = {matrix[0].x, matrix[1].x, matrix[2].x, matrix[0].y, matrix[1].y, matrix[2].y},
          .wrapU = static_cast<CasterChannel::Wrap>(texture.sampler.wrapU),
          .wrapV = static_cast<CasterChannel::Wrap>(texture.sampler.wrapV),
          .nearest = texture.sampler.magnify == Filter::nearest};
}

}  // namespace

bool CasterSurfaces::update(const Scene& scene, Casters& casters) {
  const Table<Material>& materials = scene.materials();
  roles_.resize(materials.slotCount());
  planesOfSlot_.resize(materials.slotCount());
  bool changed = false;
  materials.forEach(materials.changesSince(cursor_), [&](std::uint32_t slot) {
    Role role = follow(materials[slot], slot, casters);
    role.generation = materials.handle(slot).generation;
    // The objects of a material that came or went are changes of their own.
    changed = changed || (roles_[slot].generation == role.generation && roles_[slot] != role);
    roles_[slot] = role;
  });
  return changed;
}

CasterSurfaces::Role CasterSurfaces::follow(const Material& material, std::uint32_t slot, Casters& casters) {
  // An unlit surface takes no part in lighting. It is usually a sky, which would shut out the sun.
  Role role{.casts = !material.unlit};
  const std::vector<Planes::iterator> before = std::exchange(planesOfSlot_[slot], {});
  const auto channelOf = [&](float factor, TextureSlot source, std::uint32_t channel) {
    const Texture& texture = material.texture(source);
    CasterChannel result = addressedAs(texture);
    if (texture.image) {
      const bool srgb = source == TextureSlot::baseColour && channel < 3;
      const Plane& plane = planesOfSlot_[slot].emplace_back(acquire({texture.image, channel, srgb}, casters))->second;
      factor *= plane.value;
      result.texture = plane.texture;
      if (plane.texture) role.reads |= texture.uvSet == 0 ? readsUv0 : readsUv1;
    }
    result.factor = std::clamp(factor, 0.0F, 1.0F);
    role.reads |= readsColours;
    return result;
  };

  CasterSurface surface{
      .cutoff = material.alphaCutoff, .oneSided = !material.doubleSided, .glows = material.emissive != glm::vec3(0.0F)};
  if (role.casts && material.alphaMode != AlphaMode::opaque) {
    surface.coverage =
        material.alphaMode == AlphaMode::mask ? CasterSurface::Coverage::mask : CasterSurface::Coverage::blend;
    surface.alpha = channelOf(material.baseColour.a, TextureSlot::baseColour, 3);
  }
  if (role.casts && material.transmission > 0.0F) {
    surface.ofBody = material.thickness > 0.0F;
    for (int i = 0; i < 3; ++i) {
      surface.absorption[i] = std::min(absorptionOf(material)[i] * material.thickness, 1e30F);
      surface.colour[i] = channelOf(material.baseColour[i], TextureSlot::baseColour, i);
    }
    surface.transmission = channelOf(material.transmission, TextureSlot::transmission, 0);
    if (material.metallic > 0.0F) surface.metallic = channelOf(material.metallic, TextureSlot::metallicRoughness, 2);
  }
  casters.setSurface(slot, surface);
  for (const auto plane : before) release(plane, casters);
  return role;
}

CasterSurfaces::Planes::iterator CasterSurfaces::acquire(const PlaneKey& key, Casters& casters) {
  const auto known = planes_.try_emplace(key).first;
  Plane& plane = known->second;
  if (plane.users++ != 0) return known;
  const std::vector<std::uint8_t> texels = linearChannelOf(*key.image, key.channel, key.srgb);
  if (std::ranges::adjacent_find(texels, std::not_equal_to{}) == texels.end()) {
    plane.value = static_cast<float>(texels.front()) / 255;
    return known;
  }
  if (freeTextures_.empty()) freeTextures_.push_back(textureCount_++);
  plane.texture = freeTextures_.back();
  freeTextures_.pop_back();
  casters.setTexture(*plane.texture, key.image->width, key.image->height, texels);
  return known;
}

void CasterSurfaces::release(Planes::iterator plane, Casters& casters) {
  if (--plane->second.users != 0) return;
  if (const std::optional<std::uint32_t> texture = plane->second.texture) {
    casters.removeTexture(*texture);
    freeTextures_.push_back(*texture);
  }
  planes_.erase(plane);
}

}  // namespace tessera::render
