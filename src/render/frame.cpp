#include "render/frame.hpp"

#include "render/watchdog.hpp"

namespace tessera::render {
namespace {

constexpr std::uint32_t ownDescriptors = 8192;
// Boxes overstate most things, but not a small mesh that lies in many folds.
constexpr double fewestLayers = 0.25;

DXGI_FORMAT colourFormatFor(const FrameRequest& request, std::uint32_t materialFeatures) {
  const RenderSettings& settings = request.settings;
  if (request.output == Output::radiance || settings.show == Show::depth) return DXGI_FORMAT_R32G32B32A32_FLOAT;
  // Where nothing blends with radiance or reads it back, shading tone maps, and writes half the bytes.
  const bool needsRadiance = (materialFeatures & (hlsl::featureBlend | hlsl::featureTransmission)) != 0 ||
                             request.output == Output::metering || settings.show != Show::lit ||
                             settings.inspection.meter;
  return needsRadiance ? DXGI_FORMAT_R16G16B16A16_FLOAT : DXGI_FORMAT_R8G8B8A8_UNORM;
}

TargetDesc targetsFor(const FrameRequest& request, std::uint32_t materialFeatures) {
  const RenderSettings& settings = request.settings;
  return {settings.width, settings.height, settings.msaa, colourFormatFor(request, materialFeatures),
          request.output == Output::display ? DXGI_FORMAT_R8G8B8A8_UNORM : DXGI_FORMAT_R32G32B32A32_FLOAT};
}

}  // namespace

Frame::Frame(const Device& device, const RendererOptions& options)
    : heaps_(device.get()),
      context_(device.get(), heaps_.takeRange(ownDescriptors), ownDescriptors),
      timer_(device.get(), device.queue()),
      targets_(device.get()),
      scene_(device.get(), heaps_),
      visibility_(device, heaps_, scene_),
      lightCuller_(device.get(), heaps_.takeRange(LightCuller::descriptorCount), options.lightPoolEntries),
      passes_(context_, scene_, visibility_, targets_, environment_.maps()),
      shadows_(device.get(), heaps_, options.shadowPoolEntries) {}

void Frame::record(ID3D12GraphicsCommandList* list, const FrameClock& clock, const FrameRequest& request) {
  const RenderSettings& settings = request.settings;
  const FrameView view(request.camera, settings.width, settings.height, settings.msaa);
  const std::optional<Camera>& frozen = settings.inspection.cullingCamera;
  const FrameView culling = frozen ? FrameView(*frozen, settings.width, settings.height, settings.msaa) : view;
  heaps_.bind(list);
  context_.begin(list, clock);
  timer_.start(context_);

  update(request, view, culling);
  visibility_.cullEarly(context_, timer_, request.scene, culling);
  clears_.depth(context_, targets_, visibility_.reach(request.scene, culling));
  drawDepth(DrawSet::early, "depth_early");
  visibility_.cullLate(context_, timer_, culling, targets_);
  drawDepth(DrawSet::late, "depth_late");
  visibility_.cullForShading(context_, timer_, culling, targets_);
  if (frozen) redrawDepth(request, view);
  const LightLists lights = listLights(view, culling, settings);
  shade(lights, request, view);
  finish_.resolve(context_, targets_, clears_.colourUsed(), request.scene, view, settings);
  inspector_.record(context_, targets_, scene_.lights, lights, view, settings);

  timer_.lap(context_, "finish");
  timer_.stop(context_);
}

void Frame::update(const FrameRequest& request, const FrameView& view, const FrameView& culling) {
  gpu::require(
      request.settings.occlusion == Occlusion::off || request.scene.objects().size() <= IndirectCuller::maxObjects,
      "the scene has more than 7,400,000 objects, which is the limit with occlusion culling");
  scene_.meshes.update(context_, request.scene);
  scene_.materials.update(context_, request.scene);
  targets_.resize(context_, targetsFor(request, scene_.materials.features()));
  scene_.objects.update(context_, request.scene);
  visibility_.update(context_, request.scene, culling, request.settings, targets_.desc());
  shadows_.update(context_.clock(), request.scene, view, request.settings);
  scene_.lights.update(context_, request.scene, request.settings.lightCutoffLux, view.camera.position, request.exposure,
                       shadows_.active());
  refuseEndlessTriangles(request.scene, visibility_.trianglesInScene(), culling, request.settings.occlusion);
  refuseEndlessBlending(visibility_.transparentBoxes(), shadows_.load(), culling, request.meteredSide);
  refuseEndlessShading(request.scene, scene_.lights, shadows_.load(), view, request.settings, request.meteredSide);
  environment_.update(context_, request.scene, request.settings);
  passes_.begin(culling, request.settings, request.exposure, request.output == Output::metering);
  timer_.lap(context_, "update");
}

void Frame::drawDepth(DrawSet set, std::string_view name) {
  if (!visibility_.mayHave(set)) return;
  passes_.drawDepth(set);
  timer_.lap(context_, name);
}

// Culling has used the depth of another camera. What it kept is now seen from the real one.
void Frame::redrawDepth(const FrameRequest& request, const FrameView& view) {
  passes_.begin(view, request.settings, request.exposure, request.output == Output::metering);
  clears_.depth(context_, targets_, visibility_.reach(request.scene, view));
  drawDepth(DrawSet::opaque, "depth_again");
}

LightLists Frame::listLights(const FrameView& view, const FrameView& culling, const RenderSettings& settings) {
  if (!shadows_.active()) return {cullLights(view, culling, settings, {}), std::nullopt};
  const bool transparent = visibility_.mayHave(DrawSet::transparent);
  const std::span<const Box> boxes = visibility_.transparentBoxes();
  const double layers =
      transparent ? std::max(layersOf(boxes, culling, static_cast<double>(boxes.size())), fewestLayers) : 0.0;
  const ShadowReceivers receivers =
      shadows_.begin(context_, view, targets_, scene_.lights, settings.lighting, static_cast<float>(layers));
  timer_.lap(context_, "shadow_setup");
  if (transparent) {
    passes_.drawReceivers(receivers);
    timer_.lap(context_, "shadow_receivers");
  }
  const HiddenLights hidden = shadows_.findHidden(context_);
  if (hidden.words != nullptr) timer_.lap(context_, "hidden_lights");
  const LightGrid grid = cullLights(view, culling, settings, hidden);
  const ShadowGrid shadows = shadows_.trace(context_, grid);
  timer_.lap(context_, "shadow_rays");
  return {grid, shadows, settings.lighting == Lighting::brute};
}

LightGrid Frame::cullLights(const FrameView& view, const FrameView& culling, const RenderSettings& settings,
                            const HiddenLights& hidden) {
  std::span<const Box> transparent = visibility_.transparentBoxes();
  std::vector<Box> moved;
  if (const glm::vec3 shift = culling.camera.position - view.camera.position; shift != glm::vec3(0.0F)) {
    const auto shifted = [&](const Float3& point) { return plain(std::bit_cast<glm::vec3>(point) + shift); };
    for (const Box& box : transparent) moved.push_back({shifted(box.low), shifted(box.high)});
    transparent = moved;
  }
  const LightCullInput input{.view = view.passView,
                             .depth = targets_.readableDepth(context_),
                             .lightBuffer = scene_.lights.bounds(context_),
                             .transparent = transparent,
                             .shadingPoint = ShadingPoint::listDepth,
                             .everyLight = settings.lighting == Lighting::brute,
                             .drawn = clears_.depthUsed(),
                             .hidden = hidden};
  const LightGrid grid = lightCuller_.cull(context_.list(), context_.clock(), input);
  timer_.lap(context_, "cull_lights");
  return grid;
}

void Frame::shade(const LightLists& lights, const FrameRequest& request, const FrameView& view) {
  const bool sky = environment_.showsSky(request.settings);
  // A custom shader may discard a sample that has depth.
  const bool custom = (scene_.materials.features() & hlsl::featureCustom) != 0;
  clears_.colour(context_, targets_, {.surfaces = !custom, .background = sky});
  passes_.shade(DrawSet::opaque, lights);
  timer_.lap(context_, "shade");
  if (sky) {
    environment_.drawSky(context_, targets_, view, request.settings, request.exposure);
    timer_.lap(context_, "sky");
  }
  if (visibility_.mayHave(DrawSet::transparent)) {
    passes_.shade(DrawSet::transparent, lights);
    timer_.lap(context_, "transparent");
  }
  passes_.drawGhosts();
}

void Frame::reportRecorded(FrameStatistics& statistics) const {
  statistics.lightsWithoutRange = scene_.lights.unrangedCount();
  statistics.lightsPerPixel = scene_.lights.globalCount();
  statistics.gpuMemoryBytes = gpu::allocatedBytes();
}

void Frame::reportCompleted(FrameStatistics& statistics) const {
  visibility_.report(statistics);
  const LightCullStatistics culled = lightCuller_.statistics(statistics.frame);
  statistics.lightsPerPixel = culled.coveredPixels != 0 ? statistics.lightsPerPixel + culled.lightsPerPixel : 0.0;
  statistics.lightPoolRanOut = culled.poolEntriesMissing != 0;
  if (const std::optional<ShadowStatistics> traced = shadows_.statistics(statistics.frame)) {
    statistics.lightsPerPixel = traced->lightsPerPixel;
    statistics.lightPoolRanOut = statistics.lightPoolRanOut || traced->poolRanOut;
    statistics.shadowBeams = traced->beams;
    statistics.shadowRays = traced->rays;
  }
  inspector_.report(statistics);
  for (const auto& [name, milliseconds] : timer_.laps(statistics.frame)) {
    statistics.gpuPasses.push_back({name, milliseconds});
    statistics.gpuMilliseconds += milliseconds;
  }
}

}  // namespace tessera::render
