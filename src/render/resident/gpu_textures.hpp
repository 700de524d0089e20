// Materials' images on the GPU, and the descriptor tables through which shaders sample them.
#pragma once

#include <array>
#include <map>
#include <tessera/material.hpp>

#include "gpu/context.hpp"
#include "render/common/heaps.hpp"
#include "render/resident/mipmaps.hpp"

namespace tessera::render {

/// What materials must have in common to be drawn with the same two tables.
struct TextureSet {
  explicit TextureSet(const Material& material);

  using Source = std::pair<std::shared_ptr<const Image>, TextureUse>;

  std::array<Source, textureSlotCount> images;
  std::array<Sampler, textureSlotCount> samplers;

  friend auto operator<=>(const TextureSet&, const TextureSet&) = default;
};

struct TextureTables {
  D3D12_GPU_DESCRIPTOR_HANDLE views{};
  D3D12_GPU_DESCRIPTOR_HANDLE samplers{};
};

class GpuTextures {
 public:
  GpuTextures(ID3D12Device* device, Heaps& heaps) : heaps_(heaps), mipmapper_(device) {}

  /// Uploads whatever is new. The tables hold until each acquire has had its release.
  TextureTables acquire(gpu::Context& context, const TextureSet& set);
  void release(gpu::Context& context, const TextureSet& set);

 private:
  template <class Value>
  struct Shared {
    Value value{};
    std::uint32_t users = 0;
  };

  std::uint32_t writeViews(gpu::Context& context, const TextureSet& set);
  std::uint32_t writeSamplers(gpu::Context& context, const TextureSet& set);
  gpu::Resource upload(gpu::Context& context, const Image& image, TextureUse use);

  Heaps& heaps_;
  Mipmapper mipmapper_;
  std::map<TextureSet::Source, Shared<gpu::Resource>> textures_;
  std::map<decltype(TextureSet::images), Shared<std::uint32_t>> viewTables_;
  std::map<decltype(TextureSet::samplers), Shared<std::uint32_t>> samplerTables_;
};

}  // namespace tessera::render
