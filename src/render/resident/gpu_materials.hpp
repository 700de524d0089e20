// The scene's materials on the GPU. Those that can share a draw's pipeline and textures form a class.
#pragma once

#include <map>
#include <tessera/scene.hpp>
#include <vector>

#include "gpu/mirror.hpp"
#include "render/resident/gpu_textures.hpp"

namespace tessera::render {

/// What a class of materials needs of a pipeline and its root constants.
struct MaterialTraits {
  explicit MaterialTraits(const Material& material);

  std::uint32_t features = 0;  ///< These two as in material_layout.h.
  std::uint32_t textures = 0;
  bool masked = false;
  bool transparent = false;
  bool doubleSided = false;
  std::shared_ptr<const MaterialShader> shader;

  friend auto operator<=>(const MaterialTraits&, const MaterialTraits&) = default;
};

class GpuMaterials {
 public:
  GpuMaterials(ID3D12Device* device, Heaps& heaps) : textures_(device, heaps) {}

  void update(gpu::Context& context, const Scene& scene);

  /// Names a living material's class by the lowest slot in it, which depends on the scene alone.
  [[nodiscard]] std::uint32_t classOf(std::uint32_t slot) const { return classNames_[slot]; }
  /// Rises when a material that lived before changes its class's name or traits.
  [[nodiscard]] std::uint64_t classRevision() const { return revision_; }

  [[nodiscard]] const MaterialTraits& traits(std::uint32_t slot) const { return members_[slot]->first.first; }
  [[nodiscard]] const TextureTables& tables(std::uint32_t slot) const { return members_[slot]->second.tables; }
  /// A MaterialRecord for each slot.
  gpu::Resource& records() { return mirror_.buffer(); }

 private:
  struct Class {
    TextureTables tables;
    std::uint32_t lowestSlot = 0;
  };
  using Classes = std::map<std::pair<MaterialTraits, TextureSet>, Class>;

  void nameClasses(gpu::Context& context);

  ChangeCursor cursor_;
  GpuTextures textures_;
  Classes classes_;
  std::vector<Classes::value_type*> members_;
  std::vector<std::uint32_t> classNames_;
  std::uint64_t revision_ = 0;
  gpu::Mirror mirror_{"materials"};
};

}  // namespace tessera::render
