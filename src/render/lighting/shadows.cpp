#include "render/lighting/shadows.hpp"

namespace tessera::render {

bool Shadows::areWanted(const Scene& scene, const RenderSettings& settings) {
  const bool usesLights = settings.show == Show::lit || settings.show == Show::lights || settings.inspection.pixel;
  return settings.shadows && usesLights && scene.lights().size() != 0;
}

Casters* Shadows::update(const FrameClock& clock, const Scene& scene, const RenderSettings& settings) {
  std::erase_if(retired_, [&](const Retired& retired) { return retired.frame <= clock.completed; });
  if (casters_ && !casters_->follows(scene)) retired_.push_back({clock.current, std::move(casters_)});
  active_ = areWanted(scene, settings);
  if (!active_) return nullptr;
  if (!tracer_) tracer_.emplace(device_, descriptors_, poolEntries_);
  if (!casters_) casters_ = std::make_unique<SceneCasters>(scene);
  casters_->update(scene);
  return &casters_->casters;
}

ShadowReceivers Shadows::begin(gpu::Context& context, const FrameView& view, Targets& targets, GpuLights& lights,
                               Lighting lighting, const ShadowLoad& load) {
  const glm::dvec3 eye = view.camera.position;
  const ShadowInput input{.view = view.passView,
                          .origin = {eye.x, eye.y, eye.z},
                          .depth = targets.readableDepth(context),
                          .lightBuffer = lights.shadowLights(context),
                          .transparentLayers = load.transparentLayers,
                          .lightsPerPixel = load.lightsSeen,
                          .everyRay = lighting == Lighting::brute};
  return tracer_->begin(context.list(), context.clock(), casters_->casters, input);
}

HiddenLights Shadows::findHidden(gpu::Context& context, const ShadowLoad& load) {
  if (getenv("SURVEY") ? atoi(getenv("SURVEY")) == 0 : load.lightsReaching < 16) return {};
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
