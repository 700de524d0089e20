#include "render/lighting/shadows.hpp"

namespace tessera::render {
namespace {

// With fewer on a pixel, the search for hidden lights costs more than it saves.
constexpr double lightsWorthASurvey = 24.0;

}  // namespace

void Shadows::update(const FrameClock& clock, const Scene& scene, const FrameView& view,
                     const RenderSettings& settings) {
  std::erase_if(retired_, [&](const Retired& retired) { return retired.frame <= clock.completed; });
  if (casters_ && !casters_->follows(scene)) retired_.push_back({clock.current, std::move(casters_)});
  load_.reset();
  const bool usesLights = settings.show == Show::lit || settings.show == Show::lights || settings.inspection.pixel;
  if (!settings.shadows || !usesLights || scene.lights().size() == 0) return;
  if (!tracer_) tracer_.emplace(device_, descriptors_, poolEntries_);
  if (!casters_) casters_ = std::make_unique<SceneCasters>(scene);
  casters_->update(scene);
  load_ = estimateLightLoad(scene, *casters_, view, settings.lightCutoffLux);
}

ShadowReceivers Shadows::begin(gpu::Context& context, const FrameView& view, Targets& targets, GpuLights& lights,
                               Lighting lighting, float transparentLayers) {
  const glm::dvec3 eye = view.camera.position;
  const ShadowInput input{.view = view.passView,
                          .origin = {eye.x, eye.y, eye.z},
                          .depth = targets.readableDepth(context),
                          .lightBuffer = lights.shadowLights(context),
                          .transparentLayers = transparentLayers,
                          .lightsPerPixel = static_cast<float>(load_->seen),
                          .everyRay = lighting == Lighting::brute};
  return tracer_->begin(context.list(), context.clock(), casters_->casters, input);
}

HiddenLights Shadows::findHidden(gpu::Context& context) {
  if (load_->casting < lightsWorthASurvey) return {};
  return tracer_->findHidden(context.list());
}

ShadowGrid Shadows::trace(gpu::Context& context, const LightGrid& grid) {
  return tracer_->trace(context.list(), grid);
}

std::optional<ShadowStatistics> Shadows::statistics(std::uint64_t frame) const {
  const ShadowStatistics traced = tracer_ ? tracer_->statistics(frame) : ShadowStatistics{};
  return traced.frame == frame ? std::optional(traced) : std::nullopt;
}

}  // namespace tessera::render
