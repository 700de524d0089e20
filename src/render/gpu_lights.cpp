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
  const float brightest = alive ? std::max({colour.r, colour.g, colour.b}) : 0.0F;
  float range = light.rangeMetres;
  if (light.type == LightType::directional) {
    range = hlsl::directionalRange;
  } else if (range > 1e15F) {
    range = cutoffLux_ > 0.0F ? std::min(std::sqrt(brightest / cutoffLux_), 1e15F) : hlsl::noRange;
  }
  // Its square must not vanish.
  if (brightest <= 0.0F || std::abs(range) < 1e-15F) range = 0.0F;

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
                       float exposure) {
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

  const std::uint32_t globalCount = directionalCount() + unrangedCount();
  if (std::exchange(globalsChanged_, false)) {
    context.reserve(globalSlots_, sizeof(std::uint32_t) * globalCount, "global lights");
    const auto slots = context.write<std::uint32_t>(globalSlots_, 0, globalCount);
    std::ranges::copy(unranged_, std::ranges::copy(directional_, slots.begin()).out);
  }
  context.reserve(bounds_, sizeof(LightBounds) * slotCount_, "light bounds");
  context.reserve(records_, 3 * sizeof(hlsl::float4) * (slotCount_ + globalCount), "light records");
  const SplitPoint origin(eye);
  const hlsl::PrepareLightsConstants constants{plain(origin.high), slotCount_, plain(origin.low), globalCount,
                                               exposure};
  context.dispatch(prepare_, context.constants(constants),
                   {gpu::float4s(mirror_.records()), gpu::float4s(positions_.records()), gpu::uints(globalSlots_)},
                   {gpu::float4s(bounds_), gpu::float4s(records_)}, {gpu::divideUp(slotCount_ + globalCount, 256)});
}

LightBuffer GpuLights::bounds(gpu::Context& context) {
  context.transition(bounds_, gpu::computeRead);
  return {bounds_.get(), 0, slotCount_};
}

}  // namespace tessera::render
