#include "render/frame.hpp"

#include "render/common/early_tone_map.h"

namespace tessera::render {
namespace {

constexpr std::uint32_t ownDescriptors = 8192;

TargetDesc targetsFor(const RenderSettings& settings, Output output, bool anyObjectIsTransparent) {
  const bool display = output == Output::display;
  const DXGI_FORMAT colour = needsFloats(settings, output) ? DXGI_FORMAT_R32G32B32A32_FLOAT
                             : display && mayToneMapEarly(settings, anyObjectIsTransparent)
                                 ? toneMappedFormat
                                 : DXGI_FORMAT_R16G16B16A16_FLOAT;
  return {settings.width, settings.height, settings.msaa, colour,
          display ? DXGI_FORMAT_R8G8B8A8_UNORM : DXGI_FORMAT_R32G32B32A32_FLOAT};
}

const SurfaceProgram& programFor(const RenderSettings& settings, Output output) {
  return output == Output::metering ? meterProgram : settings.show == Show::lit ? litProgram : viewsProgram;
}

}  // namespace

bool needsFloats(const RenderSettings& settings, Output output) {
  return output == Output::radiance || settings.show == Show::depth;
}

Frame::Frame(const Device& device, const RendererOptions& options)
    : heaps_(device.get()),
      context_(device.get(), heaps_.takeRange(ownDescriptors), ownDescriptors),
      timer_(device.get(), device.queue()),
      targets_(device.get()),
      scene_(device.get(), heaps_),
      layers_(options.transparentPoolEntries),
      visibility_(device, heaps_, scene_),
      lighting_(device.get(), heaps_, scene_.lights, options),
      shading_(device.get(), scene_, environment_, layers_),
      inspector_(shading_, scene_.lights) {}

Workload Frame::plan(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  const FrameView view(camera, settings.width, settings.height, settings.msaa);
  const FrameView cullingView(settings.inspection.cullingCamera.value_or(camera), settings.width, settings.height,
                              settings.msaa);
  transparent_.update(scene, cullingView, view);
  return {scene, settings, view, cullingView, transparent_.boxes(), lighting_.plan(scene, view, settings)};
}

// docs/frame.md has a line for each of these calls.
void Frame::record(ID3D12GraphicsCommandList* list, const FrameClock& clock, const Workload& work, Output output,
                   float exposure) {
  const Recording frame{context_, timer_, targets_, work.scene, work.settings, work.view, work.cullingView, exposure};
  heaps_.bind(list);
  context_.begin(list, clock);
  timer_.start(context_);

  update(frame, output);

  const Draws early = visibility_.cullEarly(frame);
  targets_.clearDepth(context_);
  shading_.drawDepth(frame, frame.cullingView, early, "depth_early");
  const Draws late = visibility_.cullLate(frame);
  shading_.drawDepth(frame, frame.cullingView, late, "depth_late");
  const VisibleDraws visible = visibility_.cullForShading(frame);
  inspector_.redrawIfFrozen(frame, visible.opaque);

  const auto receivers = lighting_.beginShadows(frame, work.transparent, shading_.warmsTransparent());
  shading_.drawReceivers(frame, visible.transparent, receivers);
  const LightGrid grid = lighting_.cullLights(frame, work.transparent);
  const LightLists lights = lighting_.trace(frame, grid);

  inspector_.pick(frame, lights);
  shading_.drawOpaque(frame, visible.opaque, lights);
  const Composite composite = shading_.drawTransparent(frame, visible.transparent, lights, transparent_.footprint());
  inspector_.showCulled(frame, visible.culled);

  finish_.resolve(frame, composite);
  meter_.sample(frame, scene_, shading_, visible.opaque);

  frame.lap("finish");
  timer_.stop(context_);
}

void Frame::update(const Recording& frame, Output output) {
  scene_.update(context_, frame.scene);
  targets_.resize(context_, targetsFor(frame.settings, output, !scene_.order.batches(/*transparent=*/true).empty()));
  visibility_.update(frame);
  lighting_.update(frame);
  environment_.update(context_, frame.scene, frame.settings);
  shading_.begin(frame, programFor(frame.settings, output));
  frame.lap("update");
}

void Frame::reportRecorded(FrameStatistics& statistics) const {
  statistics.lightsWithoutRange = scene_.lights.unrangedCount();
  statistics.lightsPerPixel = scene_.lights.globalCount();
}

void Frame::reportCompleted(FrameStatistics& statistics) const {
  visibility_.report(statistics);
  lighting_.report(statistics);
  meter_.report(statistics);
  inspector_.report(statistics);
  for (const auto& [name, milliseconds] : timer_.laps(statistics.frame)) {
    statistics.gpuPasses.push_back({name, milliseconds});
    statistics.gpuMilliseconds += milliseconds;
  }
}

}  // namespace tessera::render
