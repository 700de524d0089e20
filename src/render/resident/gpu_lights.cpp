#include "render/resident/gpu_lights.hpp"

#include <algorithm>
#include <cmath>
#include <tessera/shadow_tracer.hpp>

#include "gpu/check.hpp"
#include "render/common/frame_view.hpp"
#include "shaders/prepareLights.hpp"

namespace tessera::render {

GpuLights::GpuLights(ID3D12Device* device) : prepare_(device, shaders::prepareLights, 3, 3, "prepare lights") {}

hlsl::StoredLight GpuLights::pack(const Light& light, bool alive) {
  const glm::vec3 colour = light.colour * light.intensity;
  const float range = alive ? rangeOf(light, cutoffLux_) : 0.0F;
  const bool spot = light.type == LightType::spot;
  // Scenes have many spots and few cones.
  if (spot && (light.innerConeRadians != lastCone_.innerRadians || light.outerConeRadians != lastCone_.outerRadians)) {
    const double cosOuter = std::max(std::cos(static_cast<double>(light.outerConeRadians)), 0.0);
    const double scale = 1.0 / std::max(0.001, std::cos(static_cast<double>(light.innerConeRadians)) - cosOuter);
    lastCone_ = {light.innerConeRadians, light.outerConeRadians, static_cast<float>(cosOuter),
                 static_cast<float>(scale)};
  }
  return {plain(colour),          range,
          plain(light.direction), spot ? lastCone_.cosOuter : -1.0F,
          lastCone_.scale,        light.castsShadows ? 1.0F : 0.0F};
}

void GpuLights::classify(std::uint32_t slot, const hlsl::StoredLight& light) {
  const Reach reach = light.range >= 0.0F            ? Reach::ranged
                      : light.range != hlsl::noRange ? Reach::directional
                      : light.cosOuter < 0.0F        ? Reach::unrangedPoint
                                                     : Reach::unrangedSpot;
  const Reach before = std::exchange(reaches_[slot], reach);
  if (before == reach) return;
  globalsChanged_ = true;
  directional_.erase(slot);
  points_.erase(slot);
  if (before == Reach::unrangedSpot) --unrangedSpots_;
  if (reach == Reach::unrangedSpot) ++unrangedSpots_;
  if (reach == Reach::unrangedPoint) points_.insert(slot);
  if (reach == Reach::directional) directional_.insert(slot);
}

void GpuLights::update(gpu::Context& context, const Scene& scene, float cutoffLux, const glm::dvec3& eye,
                       float exposure, bool shadows) {
  const Table<Light>& lights = scene.lights();
  slotCount_ = lights.slotCount();
  if (std::exchange(cutoffLux_, cutoffLux) != cutoffLux) cursor_ = {};
  const Changes changes = lights.changesSince(cursor_);
  if (changes.everything) {
    reaches_.clear();
    directional_.clear();
    points_.clear();
    unrangedSpots_ = 0;
    globalsChanged_ = true;
  }
  reaches_.resize(slotCount_, Reach::ranged);
  positions_.update(context, slotCount_, changes.everything, changes.slots, [&](std::uint32_t slot) {
    const SplitPoint position(lights[slot].position);
    return hlsl::LightPosition{plain(position.high, 0.0F), plain(position.low, 0.0F)};
  });
  const bool onlyMoved = std::exchange(editsSeen_, scene.lightEdits()) == scene.lightEdits() && !changes.everything;
  mirror_.update(context, slotCount_, changes.everything, changes.slots.first(onlyMoved ? 0 : changes.slots.size()),
                 [&](std::uint32_t slot) {
                   const hlsl::StoredLight stored = pack(lights[slot], lights.alive(slot));
                   classify(slot, stored);
                   return stored;
                 });

  globalsChanged_ = std::exchange(shadows_, shadows) != shadows || globalsChanged_;
  if (std::exchange(globalsChanged_, false)) listAppended(context);
  const std::uint32_t listed = recordCount() - globalCount();
  context.reserve(bounds_, sizeof(LightBounds) * listed, "light bounds");
  context.reserve(shadowLights_, shadows ? sizeof(ShadowLight) * listed : 0, "shadow lights");
  context.reserve(records_, 3 * sizeof(hlsl::float4) * recordCount(), "light records");
  const SplitPoint origin(eye);
  const hlsl::PrepareLightsConstants constants{plain(origin.high), slotCount_, plain(origin.low),
                                               appendedCount_,     exposure,   shadows ? 1U : 0U};
  context.dispatch(prepare_, context.constants(constants),
                   {gpu::float4s(mirror_.buffer()), gpu::float4s(positions_.buffer()), gpu::uints(appendedSlots_)},
                   {gpu::float4s(bounds_), gpu::float4s(shadowLights_), gpu::float4s(records_)},
                   {gpu::divideUp(recordCount(), 256)});
}

void GpuLights::listAppended(gpu::Context& context) {
  appendedCount_ = static_cast<std::uint32_t>(directional_.size() + (shadows_ ? 0 : points_.size()));
  context.reserve(appendedSlots_, sizeof(std::uint32_t) * appendedCount_, "directional and global lights");
  const auto next =
      std::ranges::copy(directional_, context.write<std::uint32_t>(appendedSlots_, 0, appendedCount_).begin()).out;
  if (!shadows_) std::ranges::copy(points_, next);
}

LightBuffer GpuLights::bounds(gpu::Context& context) {
  context.transition(bounds_, gpu::computeRead);
  return {bounds_.get(), 0, recordCount() - globalCount()};
}

LightBuffer GpuLights::shadowLights(gpu::Context& context) {
  context.transition(shadowLights_, gpu::shaderRead);
  return {shadowLights_.get(), 0, recordCount() - globalCount()};
}

}  // namespace tessera::render
