#include "render/resident/gpu_textures.hpp"

#include <algorithm>

#include "gpu/texture_copy.hpp"

namespace tessera::render {
namespace {

D3D12_SAMPLER_DESC describe(const Sampler& sampler) {
  const auto address = [](Wrap wrap) {
    return wrap == Wrap::repeat  ? D3D12_TEXTURE_ADDRESS_MODE_WRAP
           : wrap == Wrap::clamp ? D3D12_TEXTURE_ADDRESS_MODE_CLAMP
                                 : D3D12_TEXTURE_ADDRESS_MODE_MIRROR;
  };
  const auto linearIf = [](bool linear, int shift) { return linear ? D3D12_FILTER_TYPE_LINEAR << shift : 0; };
  const auto filter = static_cast<D3D12_FILTER>(linearIf(sampler.minify == Filter::linear, D3D12_MIN_FILTER_SHIFT) |
                                                linearIf(sampler.magnify == Filter::linear, D3D12_MAG_FILTER_SHIFT) |
                                                linearIf(sampler.mip == MipFilter::linear, D3D12_MIP_FILTER_SHIFT));
  const bool anisotropic =
      sampler.minify == Filter::linear && sampler.magnify == Filter::linear && sampler.mip != MipFilter::none;
  return {.Filter = anisotropic ? D3D12_FILTER_ANISOTROPIC : filter,
          .AddressU = address(sampler.wrapU),
          .AddressV = address(sampler.wrapV),
          .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
          .MaxAnisotropy = anisotropic ? 8U : 1U,
          .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
          // Above 0, or the magnifying filter would always be chosen; below 0.5, so that the mip is the first.
          .MaxLOD = sampler.mip == MipFilter::none ? 0.25F : D3D12_FLOAT32_MAX};
}

// Drops one user, and with the last the entry.
template <class Map, class Free>
void letGo(Map& map, const typename Map::key_type& key, Free free) {
  const auto entry = map.find(key);
  if (--entry->second.users != 0) return;
  free(entry->second.value);
  map.erase(entry);
}

}  // namespace

TextureSet::TextureSet(const Material& material) {
  // Empty slots copy a sampler that is in use, which keeps the number of different tables small.
  const auto used =
      std::ranges::find_if(material.textures, [](const Texture& texture) { return texture.image != nullptr; });
  samplers.fill(used != material.textures.end() ? used->sampler : Sampler{});
  for (std::size_t slot = 0; slot < textureSlotCount; ++slot) {
    const Texture& texture = material.textures[slot];
    if (!texture.image) continue;
    images[slot] = {texture.image, TextureUse(material, static_cast<TextureSlot>(slot))};
    samplers[slot] = texture.sampler;
  }
}

TextureTables GpuTextures::acquire(gpu::Context& context, const TextureSet& set) {
  auto& views = viewTables_[set.images];
  auto& samplers = samplerTables_[set.samplers];
  if (views.users++ == 0) views.value = writeViews(context, set);
  if (samplers.users++ == 0) samplers.value = writeSamplers(context, set);
  return {heaps_.views.gpu(views.value), heaps_.samplers.gpu(samplers.value)};
}

void GpuTextures::release(gpu::Context& context, const TextureSet& set) {
  letGo(samplerTables_, set.samplers,
        [&](std::uint32_t table) { heaps_.samplerTables.giveBack(table, context.clock()); });
  letGo(viewTables_, set.images, [&](std::uint32_t table) {
    heaps_.viewTables.giveBack(table, context.clock());
    for (const TextureSet::Source& source : set.images) {
      if (source.first) letGo(textures_, source, [&](gpu::Resource& texture) { context.retire(std::move(texture)); });
    }
  });
}

std::uint32_t GpuTextures::writeViews(gpu::Context& context, const TextureSet& set) {
  const std::uint32_t table = heaps_.viewTables.take(context.clock());
  for (std::uint32_t slot = 0; slot < textureSlotCount; ++slot) {
    ID3D12Resource* resource = nullptr;
    if (const auto& [image, use] = set.images[slot]; image) {
      auto& texture = textures_[set.images[slot]];
      if (texture.users++ == 0) texture.value = upload(context, *image, use);
      resource = texture.value.get();
    }
    gpu::writeReadView(context.device(), gpu::texture(resource).view, heaps_.views.cpu(table + slot));
  }
  return table;
}

std::uint32_t GpuTextures::writeSamplers(gpu::Context& context, const TextureSet& set) {
  const std::uint32_t table = heaps_.samplerTables.take(context.clock());
  for (std::uint32_t slot = 0; slot < textureSlotCount; ++slot) {
    const D3D12_SAMPLER_DESC desc = describe(set.samplers[slot]);
    context.device()->CreateSampler(&desc, heaps_.samplers.cpu(table + slot));
  }
  return table;
}

gpu::Resource GpuTextures::upload(gpu::Context& context, const Image& image, TextureUse use) {
  gpu::Resource texture =
      gpu::createTexture(context.device(),
                         {.width = image.width,
                          .height = image.height,
                          .format = use.isSrgb() ? DXGI_FORMAT_R8G8B8A8_UNORM_SRGB : DXGI_FORMAT_R8G8B8A8_UNORM,
                          .flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
                          .mips = fullMipCount(image.width, image.height)},
                         "a material's texture");
  const std::vector<std::uint8_t> changed = firstMipOf(image, use);
  gpu::uploadTexture(context, texture, std::as_bytes(std::span(changed.empty() ? image.rgba : changed)));
  const std::uint32_t views = heaps_.viewTables.take(context.clock());
  mipmapper_.generate(context, texture, use, heaps_.views, views);
  heaps_.viewTables.giveBack(views, context.clock());
  return texture;
}

}  // namespace tessera::render
