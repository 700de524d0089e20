// The scene's lights on the GPU. Those that reach everywhere are "global": no culling could leave them out.
#pragma once

#include <set>
#include <tessera/light_culler.hpp>
#include <tessera/scene.hpp>

#include "render/light_layout.h"
#include "render/table_mirror.hpp"

namespace tessera::render {

class GpuLights {
 public:
  explicit GpuLights(ID3D12Device* device);

  /// Uploads what changed, and readies all lights for a camera at `eye`.
  void update(gpu::Context& context, const Scene& scene, float cutoffLux, const glm::dvec3& eye, float exposure);

  /// For the culler, in eye space; one for each slot.
  LightBuffer bounds(gpu::Context& context);
  /// TesseraLights: one for each slot, then the directional lights, then those with no range.
  gpu::Resource& records() { return records_; }
  [[nodiscard]] std::uint32_t slotCount() const { return slotCount_; }
  [[nodiscard]] std::uint32_t directionalCount() const { return static_cast<std::uint32_t>(directional_.size()); }
  [[nodiscard]] std::uint32_t unrangedCount() const { return static_cast<std::uint32_t>(unranged_.size()); }

 private:
  enum class Reach : std::uint8_t { ranged, unranged, directional };

  hlsl::StoredLight pack(const Light& light, bool alive);
  void classify(std::uint32_t slot, float range);

  gpu::Kernel prepare_;
  ChangeCursor cursor_;
  float cutoffLux_ = 0.0F;
  std::uint32_t slotCount_ = 0;
  std::vector<Reach> reaches_;
  std::set<std::uint32_t> directional_, unranged_;
  bool globalsChanged_ = true;
  struct {
    float innerRadians = -1.0F, outerRadians = -1.0F, cosOuter = 0.0F, scale = 0.0F;
  } lastCone_;
  std::uint64_t editsSeen_ = 0;
  TableMirror positions_{"light positions"};
  TableMirror mirror_{"lights"};
  gpu::Resource globalSlots_, bounds_, records_;
};

}  // namespace tessera::render
