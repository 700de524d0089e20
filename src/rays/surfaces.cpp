#include "rays/surfaces.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "gpu/check.hpp"
#include "rays/geometry.hpp"

namespace tessera::rays {
namespace {

constexpr std::uint32_t alphaChannel = 3;

// In the order of caster_layout.h.
std::array<const CasterChannel*, hlsl::tesseraChannelCount> channelsOf(const CasterSurface& surface) {
  const auto& [red, green, blue] = surface.colour;
  return {&red, &green, &blue, &surface.alpha, &surface.transmission, &surface.metallic};
}

bool transmits(const CasterSurface& surface) {
  return surface.transmission.factor > 0.0F && (surface.metallic.factor < 1.0F || surface.metallic.texture);
}

bool absorbs(const CasterSurface& surface) {
  return transmits(surface) && largest(surface.absorption) > 0.0F;
}

std::uint32_t texturedChannelsOf(const CasterSurface& surface) {
  std::uint32_t channels = 0;
  for (std::uint32_t i = 0; const CasterChannel* channel : channelsOf(surface)) {
    const bool matters = i == alphaChannel ? surface.coverage != CasterSurface::Coverage::whole : transmits(surface);
    channels |= (matters && channel->texture ? 1U : 0U) << i++;
  }
  return channels;
}

// By its factors alone. Unless it is `even`, textures may stop all that it transmits.
Float3 leastPassing(const CasterSurface& surface, bool even) {
  using Coverage = CasterSurface::Coverage;
  const float alpha = surface.alpha.factor;
  const bool cut = surface.coverage == Coverage::mask && alpha < surface.cutoff;
  const float covered = surface.coverage == Coverage::blend ? alpha : cut ? 0.0F : 1.0F;
  Float3 passing{};
  for (std::size_t i = 0; i < 3; ++i) {
    const float transmitted =
        even ? surface.colour[i].factor * surface.transmission.factor * (1 - surface.metallic.factor) : 0;
    passing[i] = 1 - covered + covered * (surface.ofBody ? std::sqrt(transmitted) : transmitted);
  }
  return passing;
}

std::uint32_t flagsOf(const CasterSurface& surface) {
  using Coverage = CasterSurface::Coverage;
  const std::uint32_t textured = texturedChannelsOf(surface);
  const bool even = textured == 0 && !absorbs(surface);
  const bool whole = surface.coverage == Coverage::whole;
  const Float3 passing = leastPassing(surface, even);

  std::uint32_t flags = textured << hlsl::tesseraFirstTexturedBit;
  const auto add = [&](std::uint32_t flag, bool holds) { flags |= holds ? flag : 0; };
  add(hlsl::tesseraSurfaceSolid, largest(passing) == 0.0F && textured == 0 && !transmits(surface));
  add(hlsl::tesseraSurfaceSheer, largest(passing) > 0.001F);
  add(hlsl::tesseraSurfaceEven, even);
  add(hlsl::tesseraSurfaceTakesColours, transmits(surface));
  add(hlsl::tesseraSurfaceTakesAlphas, !whole);
  add(hlsl::tesseraSurfaceOneSided, surface.oneSided && whole && !transmits(surface));
  add(hlsl::tesseraSurfaceGlows, surface.glows);
  add(hlsl::tesseraSurfaceMasked, surface.coverage != Coverage::blend);
  add(hlsl::tesseraSurfaceOfBody, surface.ofBody);
  add(hlsl::tesseraSurfaceAbsorbs, absorbs(surface));
  return flags;
}

std::uint32_t bitsOf(float value) {
  return std::bit_cast<std::uint32_t>(value);
}

std::vector<std::uint8_t> inBlocks(std::uint32_t width, std::uint32_t height, std::span<const std::uint8_t> texels) {
  const std::size_t columns = gpu::divideUp(width, 4);
  std::vector<std::uint8_t> blocks(16 * columns * gpu::divideUp(height, 4));
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x)
      blocks[16 * (y / 4 * columns + x / 4) + y % 4 * 4 + x % 4] = texels[y * width + x];
  }
  return blocks;
}

}  // namespace

void Surfaces::setTexture(std::uint32_t id, std::uint32_t width, std::uint32_t height,
                          std::span<const std::uint8_t> bytes) {
  textures_.resize(std::max<std::size_t>(textures_.size(), std::size_t{id} + 1));
  Texture& texture = textures_[id];
  gpu::require(!bytes.empty() || texture.users == 0, "a surface still uses the caster's texture");
  texture.unwritten = inBlocks(width, height, bytes);
  texture.width = width;
  texture.height = height;
  rows_.release(texture.rows);
  texture.rows = rows_.allocate(static_cast<std::uint32_t>(texture.unwritten.size() / 16));
  editedTextures_.push_back(id);
  if (texture.users == 0) return;
  editedSurfaces_.resize(surfaces_.size());
  std::iota(editedSurfaces_.begin(), editedSurfaces_.end(), 0U);
}

void Surfaces::set(std::uint32_t id, const CasterSurface& surface) {
  gpu::require(std::isfinite(surface.cutoff), "a caster's cutoff must be finite", ErrorKind::input);
  gpu::require(std::ranges::all_of(surface.absorption, [](float each) { return each >= 0.0F && std::isfinite(each); }),
               "a caster's absorption must be finite, and not negative", ErrorKind::input);
  for (const CasterChannel* channel : channelsOf(surface)) {
    gpu::require(channel->factor >= 0.0F && channel->factor <= 1.0F, "a caster's factors must be from 0 to 1",
                 ErrorKind::input);
    if (!channel->texture) continue;
    gpu::require(*channel->texture < textures_.size() && textures_[*channel->texture].rows.count != 0,
                 "the surface's texture has not been set");
    gpu::require(channel->uvSet <= 1, "a caster's UV set must be 0 or 1");
  }
  reach(id);
  editedSurfaces_.push_back(id);
  const auto count = [&](const CasterSurface& user, int change) {
    if (user.coverage == CasterSurface::Coverage::blend || transmits(user)) tinting_ += change;
    for (const CasterChannel* channel : channelsOf(user)) {
      if (channel->texture) textures_[*channel->texture].users += change;
    }
  };
  count(std::exchange(surfaces_[id], surface), -1);
  count(surface, 1);
}

void Surfaces::reach(std::uint32_t id) {
  gpu::require(id < gpu::mostBufferElements / hlsl::tesseraSurfaceRows,
               "a caster's surface must have an id below 8 million", ErrorKind::limit);
  while (surfaces_.size() <= id) {
    surfaces_.emplace_back();
    editedSurfaces_.push_back(static_cast<std::uint32_t>(surfaces_.size() - 1));
  }
}

std::uint32_t Surfaces::flags(std::uint32_t id) const {
  return flagsOf(surfaces_[id]);
}

Surfaces::Record Surfaces::pack(const CasterSurface& surface) const {
  Record record{};
  // What is wholly covered is a mask that no alpha can cut.
  record[0] = {flagsOf(surface), bitsOf(surface.coverage == CasterSurface::Coverage::whole ? -1.0F : surface.cutoff)};
  for (std::size_t i = 0; const float share : leastPassing(surface, true)) {
    record[3][i++] = std::lround(-std::log2(std::clamp(share, 1e-7F, 1.0F)) * hlsl::tesseraHalvingParts);
  }
  if (absorbs(surface)) std::ranges::transform(surface.absorption, record[3].begin(), bitsOf);
  const auto channels = channelsOf(surface);
  for (std::uint32_t i = 0; i < channels.size(); ++i) {
    const CasterChannel& channel = *channels[i];
    record[1 + i / 4][i % 4] = bitsOf(channel.factor);
    if (!channel.texture) continue;
    const std::uint32_t mode =
        static_cast<std::uint32_t>(channel.wrapU) | static_cast<std::uint32_t>(channel.wrapV) << 2U |
        (channel.nearest ? hlsl::tesseraModeNearest : 0) | (channel.uvSet != 0 ? hlsl::tesseraModeUv1 : 0);
    record[0][2 + i / 4] |= mode << 8 * (i % 4);
    const Texture& texture = textures_[*channel.texture];
    const std::array<float, 6>& matrix = channel.textureFromUv;
    record[4 + 2 * i] = {bitsOf(matrix[0]), bitsOf(matrix[1]), bitsOf(matrix[2]), texture.rows.first};
    record[5 + 2 * i] = {bitsOf(matrix[3]), bitsOf(matrix[4]), bitsOf(matrix[5]),
                         texture.width | texture.height << 16U};
  }
  return record;
}

void Surfaces::upload(gpu::Context& context) {
  gpu::require(rows_.end() <= gpu::mostBufferElements,
               "the textures through which light passes have more than 2 billion texels: turn shadows off",
               ErrorKind::limit);
  context.reserve(texels, 16 * rows_.end(), "the casters' textures", gpu::Context::Contents::keep);
  for (const std::uint32_t id : editedTextures_) {
    const std::vector<std::uint8_t> blocks = std::exchange(textures_[id].unwritten, {});
    const std::uint64_t first = std::uint64_t{16} * textures_[id].rows.first;
    std::ranges::copy(blocks, context.write<std::uint8_t>(texels, first, blocks.size()).begin());
  }
  records.update(context, surfaces_.size(), false, editedSurfaces_,
                 [&](std::uint32_t id) { return pack(surfaces_[id]); });
  editedTextures_.clear();
  editedSurfaces_.clear();
}

}  // namespace tessera::rays
