#include "render/lighting/lighting.hpp"

#include "render/common/frustum.hpp"

namespace tessera::render {
namespace {

// With fewer on a pixel, the search for hidden lights costs more than it saves.
constexpr double lightsWorthASurvey = 24.0;
// Boxes overstate most things, but not a small mesh that lies in many folds.
constexpr double fewestLayers = 0.25;

}  // namespace

FrameLighting::FrameLighting(ID3D12Device* device, Heaps& heaps, GpuLights& lights, const RendererOptions& options)
    : device_(device),
      lights_(lights),
      culler_(device, heaps.takeRange(LightCuller::descriptorCount), options.lightPoolEntries),
      tracerDescriptors_(heaps.takeRange(ShadowTracer::descriptorCount)),
      tracerPoolEntries_(options.shadowPoolEntries) {}

std::optional<LightLoad> FrameLighting::plan(const Scene& scene, const FrameView& view,
                                             const RenderSettings& settings) {
  load_.reset();
  if (nextCasters_ && !nextCasters_->follows(scene)) nextCasters_.reset();
  const bool usesLights = settings.show == Show::lit || settings.show == Show::lights || settings.inspection.pixel;
  if (!settings.shadows || !usesLights || scene.lights().size() == 0) return load_;
  if (!nextCasters_ && !(casters_ && casters_->follows(scene))) nextCasters_ = std::make_unique<SceneCasters>(scene);
  SceneCasters& casters = nextCasters_ ? *nextCasters_ : *casters_;
  casters.update(scene);
  return load_ = estimateLightLoad(scene, casters, view, settings.lightCutoffLux);
}

void FrameLighting::update(const Recording& frame) {
  const FrameClock& clock = frame.context.clock();
  std::erase_if(retired_, [&](const Retired& retired) { return retired.frame <= clock.completed; });
  if (casters_ && !casters_->follows(frame.scene)) retired_.emplace_back(clock.current).casters.swap(casters_);
  if (nextCasters_) casters_ = std::move(nextCasters_);
  lights_.update(frame.context, frame.scene, frame.settings.lightCutoffLux, frame.view.camera.position, frame.exposure,
                 load_.has_value());
}

std::optional<ShadowReceivers> FrameLighting::beginShadows(const Recording& frame, std::span<const Box> transparent,
                                                           bool expectsTransparent) {
  if (!load_) return std::nullopt;
  if (!tracer_) tracer_.emplace(device_, tracerDescriptors_, tracerPoolEntries_);
  const bool receives = expectsTransparent || !transparent.empty();
  const double layers = layersOf(transparent, frame.view, static_cast<double>(transparent.size()));
  const glm::dvec3 eye = frame.view.camera.position;
  const ShadowInput input{.view = frame.view.passView,
                          .origin = {eye.x, eye.y, eye.z},
                          .depth = frame.targets.readableDepth(frame.context),
                          .lightBuffer = lights_.shadowLights(frame.context),
                          .transparentLayers = receives ? static_cast<float>(std::max(layers, fewestLayers)) : 0.0F,
                          .lightsPerPixel = static_cast<float>(load_->seen),
                          .everyRay = frame.settings.lighting == Lighting::brute};
  const ShadowReceivers receivers =
      tracer_->begin(frame.context.list(), frame.context.clock(), casters_->casters, input);
  frame.lap("shadow_setup");
  return receives ? std::optional(receivers) : std::nullopt;
}

LightGrid FrameLighting::cullLights(const Recording& frame, std::span<const Box> transparent) {
  gpu::Context& context = frame.context;
  const bool surveys = load_ && load_->casting >= lightsWorthASurvey;
  const HiddenLights hidden = surveys ? tracer_->findHidden(context.list()) : HiddenLights{};
  if (hidden.words != nullptr) frame.lap("hidden_lights");
  const LightCullInput input{.view = frame.view.passView,
                             .depth = frame.targets.readableDepth(context),
                             .lightBuffer = lights_.bounds(context),
                             .transparent = transparent,
                             .shadingPoint = ShadingPoint::listDepth,
                             .everyLight = frame.settings.lighting == Lighting::brute,
                             .hidden = hidden};
  const LightGrid grid = culler_.cull(context.list(), context.clock(), input);
  frame.lap("cull_lights");
  return grid;
}

LightLists FrameLighting::trace(const Recording& frame, const LightGrid& grid) {
  if (!load_) return {grid, std::nullopt};
  const ShadowGrid shadows = tracer_->trace(frame.context.list(), grid);
  frame.lap("shadow_rays");
  return {grid, shadows};
}

void FrameLighting::report(FrameStatistics& statistics) const {
  const LightCullStatistics culled = culler_.statistics(statistics.frame);
  statistics.lightsPerPixel = culled.coveredPixels != 0 ? statistics.lightsPerPixel + culled.lightsPerPixel : 0.0;
  statistics.lightPoolRanOut = culled.poolEntriesMissing != 0;
  const ShadowStatistics traced = tracer_ ? tracer_->statistics(statistics.frame) : ShadowStatistics{};
  if (traced.frame != statistics.frame) return;
  statistics.lightsPerPixel = traced.lightsPerPixel;
  statistics.lightPoolRanOut = statistics.lightPoolRanOut || traced.poolRanOut;
  statistics.shadowBeams = traced.beams;
  statistics.shadowRays = traced.rays;
}

}  // namespace tessera::render
