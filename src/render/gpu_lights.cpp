#include "render/gpu_lights.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/check.hpp"
#include "render/frame_view.hpp"
#include "shaders/prepareLights.hpp"

namespace tessera::render {

GpuLights::GpuLights(ID3D12Device* device) : prepare_(device, shaders::prepareLights, 3, 2, "prepare lights") {}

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
  return {plain(colour), range, plain(light.direction), spot ? lastCone_.cosOuter : -1.0F, lastCone_.scale};
}

void GpuLights::classify(std::uint32_t slot, float range) {
  const Reach reach = range >= 0.0F ? Reach::ranged : range == hlsl::noRange ? Reach::unranged : Reach::directional;
  if (std::exchange(reaches_[slot], reach) == reach) return;
  globalsChanged_ = true;
  directional_.erase(slot);
  unranged_.erase(slot);
  if (reach != Reach::ranged) (reach == Reach::unranged ? unranged_ : directional_).insert(slot);
}

void GpuLights::update(gpu::Context& context, const Scene& scene, float cutoffLux, const glm::dvec3& eye,
                       float exposure, std::span<const std::uint32_t> shadowed) {
  const Table<Light>& lights = scene.lights();
  slotCount_ = lights.slotCount();
  gpu::require(slotCount_ <= LightCuller::maxLights, "the scene has more than 8,388,608 lights");
  if (std::exchange(cutoffLux_, cutoffLux) != cutoffLux) cursor_ = {};
  const Changes changes = lights.changesSince(cursor_);
  if (changes.everything) {
    reaches_.clear();
    directional_.clear();
    unranged_.clear();
    globalsChanged_ = true;
  }
  reaches_.resize(slotCount_, Reach::ranged);
  positions_.update(context, slotCount_, changes, [&](std::uint32_t slot) {
    const SplitPoint position(lights[slot].position);
    return hlsl::LightPosition{plain(position.high, 0.0F), plain(position.low, 0.0F)};
  });
  const bool onlyMoved = std::exchange(editsSeen_, scene.lightEdits()) == scene.lightEdits() && !changes.everything;
  mirror_.update(context, slotCount_, onlyMoved ? Changes{} : changes, [&](std::uint32_t slot) {
    const hlsl::StoredLight stored = pack(lights[slot], lights.alive(slot));
    classify(slot, stored.range);
    return stored;
  });

  if (std::exchange(globalsChanged_, false) || !std::ranges::equal(shadowed, shadowed_)) {
    shadowed_.assign(shadowed.begin(), shadowed.end());
    listAppended(context);
  }
  context.reserve(bounds_, sizeof(LightBounds) * (slotCount_ + shadowedLocals_), "light bounds");
  context.reserve(records_, 3 * sizeof(hlsl::float4) * recordCount(), "light records");
  const SplitPoint origin(eye);
  const hlsl::PrepareLightsConstants constants{plain(origin.high), slotCount_, plain(origin.low),
                                               appendedCount_,     exposure,   shadowedLocals_};
  context.dispatch(prepare_, context.constants(constants),
                   {gpu::float4s(mirror_.records()), gpu::float4s(positions_.records()), gpu::uints(appendedSlots_)},
                   {gpu::float4s(bounds_), gpu::float4s(records_)}, {gpu::divideUp(recordCount(), 256)});
}

void GpuLights::listAppended(gpu::Context& context) {
  std::vector<std::uint32_t> appended = shadowed_;
  const auto unshadowed = [&](std::uint32_t slot) { return std::ranges::count(shadowed_, slot) == 0; };
  std::ranges::copy_if(directional_, std::back_inserter(appended), unshadowed);
  unrangedStart_ = static_cast<std::uint32_t>(appended.size());
  std::ranges::copy_if(unranged_, std::back_inserter(appended), unshadowed);
  appendedCount_ = static_cast<std::uint32_t>(appended.size());
  shadowedLocals_ = static_cast<std::uint32_t>(
      std::ranges::count_if(shadowed_, [&](std::uint32_t slot) { return reaches_[slot] != Reach::directional; }));
  context.reserve(appendedSlots_, sizeof(std::uint32_t) * appendedCount_, "global and shadowed lights");
  std::ranges::copy(appended, context.write<std::uint32_t>(appendedSlots_, 0, appendedCount_).begin());
}

LightBuffer GpuLights::bounds(gpu::Context& context) {
  context.transition(bounds_, gpu::computeRead);
  return {bounds_.get(), 0, slotCount_ + shadowedLocals_};
}

}  // namespace tessera::render
