#include "render/resident/gpu_materials.hpp"

#include "render/resident/material_record.hpp"

namespace tessera::render {
namespace {
constexpr std::uint32_t noSlot = ~0U;
}

MaterialTraits::MaterialTraits(const Material& material)
    : features(featuresOf(material)),
      textures(texturesOf(material)),
      masked((features & hlsl::featureMask) != 0),
      transparent(material.transparent()),
      // A volume has no back faces to show.
      doubleSided(material.doubleSided && (material.transmission <= 0.0F || material.thickness <= 0.0F)),
      shader(material.shader) {}

void GpuMaterials::update(gpu::Context& context, const Scene& scene) {
  const Table<Material>& materials = scene.materials();
  const Changes changes = materials.changesSince(cursor_);
  mirror_.update(context, materials.slotCount(), changes.everything, changes.slots,
                 [&](std::uint32_t slot) { return pack(materials[slot]); });

  bool regrouped = members_.size() != materials.slotCount();
  members_.resize(materials.slotCount());
  materials.forEach(changes, [&](std::uint32_t slot) {
    Classes::value_type* member = nullptr;
    if (materials.alive(slot)) {
      const auto [entry, isNew] = classes_.try_emplace({MaterialTraits(materials[slot]), TextureSet(materials[slot])});
      if (isNew) entry->second.tables = textures_.acquire(context, entry->first.second);
      member = &*entry;
    }
    if (member == members_[slot]) return;
    if (members_[slot] != nullptr && member != nullptr) ++revision_;
    members_[slot] = member;
    regrouped = true;
  });
  if (regrouped) nameClasses(context);
}

void GpuMaterials::nameClasses(gpu::Context& context) {
  for (auto& [key, known] : classes_) known.lowestSlot = noSlot;
  classNames_.resize(members_.size(), noSlot);
  for (std::uint32_t slot = 0; slot < members_.size(); ++slot) {
    std::uint32_t name = noSlot;
    if (members_[slot] != nullptr) {
      std::uint32_t& lowest = members_[slot]->second.lowestSlot;
      name = lowest = std::min(lowest, slot);
    }
    const std::uint32_t before = std::exchange(classNames_[slot], name);
    if (before != name && before != noSlot && name != noSlot) ++revision_;
  }
  std::erase_if(classes_, [&](const Classes::value_type& entry) {
    if (entry.second.lowestSlot != noSlot) return false;
    textures_.release(context, entry.first.second);
    return true;
  });
}

}  // namespace tessera::render
