// The scene's lights on the GPU. Without shadows, those that reach everywhere are "global": no culling could leave
// them out, so they are in no list.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <tessera/light_culler.hpp>
#include <tessera/scene.hpp>

#include "gpu/mirror.hpp"
#include "render/resident/light_layout.h"

namespace tessera::render {

inline float brightnessOf(const Light& light) {
  return std::max({light.colour.r, light.colour.g, light.colour.b}) * light.intensity;
}

/// How far a light is taken to reach: 0 if it is dark, or one of the values of light_layout.h.
inline float rangeOf(const Light& light, float cutoffLux) {
  const float brightest = brightnessOf(light);
  float range = light.rangeMetres;
  if (light.type == LightType::directional) {
    range = hlsl::directionalRange;
  } else if (range > 1e15F) {
    range = cutoffLux > 0.0F ? std::min(std::sqrt(brightest / cutoffLux), 1e15F) : hlsl::noRange;
  }
  // Its square must not vanish.
  return brightest <= 0.0F || std::abs(range) < 1e-15F ? 0.0F : range;
}

class GpuLights {
 public:
  explicit GpuLights(ID3D12Device* device);

  /// Uploads what changed, and readies all lights for a camera at `eye`.
  void update(gpu::Context& context, const Scene& scene, float cutoffLux, const glm::dvec3& eye, float exposure,
              bool shadows);

  /// LightBounds and ShadowLights in eye space, for the records that are not global.
  LightBuffer bounds(gpu::Context& context);
  LightBuffer shadowLights(gpu::Context& context);
  /// TesseraLights: one for each slot, then the directional lights, and then the global points.
  gpu::Resource& records() { return records_; }
  /// The slot of each record from slotCount() on.
  gpu::Resource& appendedSlots() { return appendedSlots_; }
  [[nodiscard]] std::uint32_t slotCount() const { return slotCount_; }
  /// Points and spots.
  [[nodiscard]] std::uint32_t unrangedCount() const {
    return static_cast<std::uint32_t>(points_.size()) + unrangedSpots_;
  }
  [[nodiscard]] std::uint32_t firstGlobalPoint() const {
    return slotCount_ + static_cast<std::uint32_t>(directional_.size());
  }
  [[nodiscard]] std::uint32_t recordCount() const { return slotCount_ + appendedCount_; }
  /// The lights that every pixel evaluates. Their records are the last.
  [[nodiscard]] std::uint32_t globalCount() const { return shadows_ ? 0 : appendedCount_; }

 private:
  enum class Reach : std::uint8_t { ranged, unrangedPoint, unrangedSpot, directional };

  hlsl::StoredLight pack(const Light& light, bool alive);
  void classify(std::uint32_t slot, const hlsl::StoredLight& light);
  void listAppended(gpu::Context& context);

  gpu::Kernel prepare_;
  ChangeCursor cursor_;
  float cutoffLux_ = 0.0F;
  std::uint32_t slotCount_ = 0;
  std::vector<Reach> reaches_;
  std::set<std::uint32_t> directional_, points_;  // the second have no range
  std::uint32_t unrangedSpots_ = 0;
  std::uint32_t appendedCount_ = 0;
  bool shadows_ = false;
  bool globalsChanged_ = true;
  struct {
    float innerRadians = -1.0F, outerRadians = -1.0F, cosOuter = 0.0F, scale = 0.0F;
  } lastCone_;
  std::uint64_t editsSeen_ = 0;
  gpu::Mirror positions_{"light positions"};
  gpu::Mirror mirror_{"lights"};
  gpu::Resource appendedSlots_, bounds_, shadowLights_, records_;
};

}  // namespace tessera::render
