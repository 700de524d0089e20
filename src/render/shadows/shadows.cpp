#include "render/shadows/shadows.hpp"

#include <algorithm>
#include <bit>
#include <glm/matrix.hpp>

#include "gpu/platform.hpp"

namespace tessera::render {
namespace {

constexpr float never = 1e37F;
constexpr std::uint32_t mostCascadeLayers = hlsl::mostSunShadows * hlsl::mostCascades;
// An atlas that nothing uses shrinks to this, as the shaders still need one to bind.
constexpr glm::uvec2 placeholderSize(1);
// Up to so many points and spots in a scene get maps twice as wide, in the same memory as sixteen.
constexpr std::size_t fewLights = hlsl::mostLocalShadows / 4;

// A cascade's texels are then one to four pixels wide.
std::uint32_t cascadeTexelsFor(std::uint32_t longerSide) {
  return std::clamp(std::bit_ceil(longerSide), 512U, 4096U);
}

std::uint32_t faceTexelsFor(std::uint32_t cascadeTexels, std::size_t localLights) {
  return std::clamp(cascadeTexels / 4, 256U, 512U) * (localLights <= fewLights ? 2 : 1);
}

hlsl::ShadowedLight withAxes(const Light& light, float strength) {
  const glm::mat3 rows = glm::transpose(lightFromWorld(light));
  return {.right = plain(rows[0]), .strength = strength, .up = plain(rows[1]), .forward = plain(rows[2])};
}

hlsl::ShadowedLight pack(const Light& light, float strength, const ShadowMap& map, std::uint32_t layer,
                         const glm::dvec3& eye) {
  hlsl::ShadowedLight packed = withAxes(light, strength);
  packed.layer = static_cast<float>(layer);
  packed.nearDistance = static_cast<float>(map.nearDistance);
  packed.position = plain(glm::vec3(map.origin - eye));
  packed.zoom = static_cast<float>(glm::length(glm::transpose(map.faces[0].faceFromWorld)[0]));
  packed.faceTexels = static_cast<float>(map.faceTexels);
  packed.leastForward = light.type == LightType::spot ? packed.nearDistance : -never;
  packed.forwardBias = map.faceCount == 1 ? never : 0.0F;
  return packed;
}

hlsl::Cascade pack(const CascadeSlice& slice, const ShadowMap& map, std::uint32_t layer, const glm::dvec3& eye) {
  const glm::dmat3& axes = map.faces[0].faceFromWorld;
  const double half = 0.5 * map.faceTexels;
  const double blendScale = std::isfinite(slice.endDepth) ? 1.0 / (slice.endDepth - slice.blendDepth) : 0.0;
  return {.offset = plain(glm::vec3((axes * (eye - map.origin) + 1.0) * half)),
          .texelsPerMetre = static_cast<float>(glm::length(axes[0]) * half),
          .layer = static_cast<float>(layer),
          .blendScale = static_cast<float>(blendScale),
          .blendOffset = blendScale > 0.0 ? static_cast<float>(-slice.blendDepth * blendScale) : 0.0F};
}

}  // namespace

Shadows::Shadows(ID3D12Device* device, Heaps& heaps, GpuScene& gpuScene, Visibility& visibility, ScenePasses& passes)
    : gpuScene_(gpuScene),
      visibility_(visibility),
      casters_(device, heaps, gpuScene, passes, movers_),
      stillCascades_(device, DXGI_FORMAT_D16_UNORM, mostCascadeLayers, casters_, CasterKind::still),
      movingCascades_(device, DXGI_FORMAT_D16_UNORM, mostCascadeLayers, casters_, CasterKind::moving),
      locals_(device, DXGI_FORMAT_D32_FLOAT, hlsl::mostLocalShadows, casters_, CasterKind::all),
      validity_(device, heaps.takeRange(OcclusionQueries::descriptorCount)) {
  const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_OCCLUSION, 1};
  gpu::check(device->CreateQueryHeap(&desc, IID_PPV_ARGS(texelCounter_.put())), "create a query heap");
}

std::span<const std::uint32_t> Shadows::choose(const Scene& scene, const FrameView& view,
                                               const RenderSettings& settings, std::uint32_t leastSide) {
  chosen_.clear();
  tree_ = nullptr;
  enabled_ = settings.shadows && settings.show == Show::lit;
  if (!enabled_) return chosen_;
  cutoffLux_ = settings.lightCutoffLux;
  cascadeTexels_ = cascadeTexelsFor(std::max({settings.width, settings.height, leastSide}));
  ranking_.update(scene, view, cutoffLux_);
  if (ranking_.locals().empty() && ranking_.suns().empty()) return chosen_;
  const ObjectTree& tree = visibility_.tree(scene);
  if (tree.bounds().empty()) return chosen_;
  tree_ = &tree;
  for (const ChosenLight& light : ranking_.locals()) chosen_.push_back(light.slot);
  for (const ChosenLight& light : ranking_.suns()) chosen_.push_back(light.slot);
  return chosen_;
}

ShadowBindings Shadows::draw(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const FrameView& view,
                             Targets& targets) {
  const gpu::Marker marker(context.list(), "Tessera: shadows");
  Plan maps = tree_ != nullptr ? plan(scene, view) : Plan{};
  if (!maps.cascades.empty()) casters_.expectCascades(context.device(), visibility_.trianglesInScene());
  place(context, scene, maps);
  writeTable(context, scene, view, maps);
  if (!maps.locals.empty()) {
    decide(context, scene, view, targets, maps);
    timer.lap(context, "shadow_queries");
  }
  drawStale(context, timer, scene, maps);
  // Whether or not a light is in view, or the first to come into it would wait for new pipelines.
  const bool shadowedShaders = enabled_ && scene.lights().size() != 0;
  ShadowAtlas& cascades = maps.movingLayers.empty() ? stillCascades_ : movingCascades_;
  return {shadowedShaders, context.constants(constants(view, maps)),
          context.table({gpu::float4s(table_), cascades.binding(), locals_.binding()}, {}, gpu::shaderRead)};
}

Shadows::Plan Shadows::plan(const Scene& scene, const FrameView& view) const {
  const Bounds<double> bounds = tree_->bounds();
  Plan plan;
  if (!ranking_.suns().empty()) plan.slices = cascadeSlices(view, bounds);
  for (const ChosenLight& sun : ranking_.suns()) {
    const glm::dmat3 axes = lightFromWorld(scene.lights()[sun.slot]);
    for (const CascadeSlice& slice : plan.slices) plan.cascades.push_back(cascadeMap(axes, slice, cascadeTexels_));
  }
  plan.faceTexels = faceTexelsFor(cascadeTexels_, localLightsIn(scene));
  for (const ChosenLight& local : ranking_.locals()) {
    const Light& light = scene.lights()[local.slot];
    const float range = rangeOf(light, cutoffLux_);
    plan.locals.push_back(
        localMap(light, range > 0.0F ? range : std::numeric_limits<double>::infinity(), bounds, plan.faceTexels));
  }
  return plan;
}

std::size_t Shadows::localLightsIn(const Scene& scene) const {
  return scene.lights().size() - gpuScene_.lights.directionalCount();
}

void Shadows::place(gpu::Context& context, const Scene& scene, Plan& plan) {
  ++stamp_;
  // While no light casts, changes go unseen.
  const bool everything = tree_ == nullptr || casters_.update(scene) || tree_->everythingChanged();
  std::span<const Bounds<double>> changes;
  if (everything) {
    movers_.forget();
  } else {
    movers_.update(*tree_, stamp_);
    changes = tree_->changedBounds();
  }
  const auto fill = [&](ShadowAtlas& atlas, std::span<const ShadowMap> maps, glm::uvec2 size, std::size_t layers,
                        std::span<const Bounds<double>> changed) {
    // The memory outlives a glance away from the lights.
    if (maps.empty()) size = enabled_ && atlas.layerCount() != 0 ? atlas.size() : placeholderSize;
    atlas.begin(context, stamp_, size, maps.empty() ? 1 : static_cast<std::uint32_t>(layers));
    if (everything) {
      atlas.forget();
    } else {
      atlas.invalidate(changed);
    }
    return atlas.place(maps);
  };

  const std::span<const ShadowMap> cascades = plan.cascades;
  const glm::uvec2 cascadeSize(cascadeTexels_);
  plan.stillLayers = fill(stillCascades_, cascades, cascadeSize, cascades.size(), movers_.stillChanges());
  plan.movingLayers = fill(movingCascades_, cascades.first(movers_.slots().empty() ? 0 : cascades.size()), cascadeSize,
                           cascades.size(), changes);
  plan.localLayers = fill(locals_, plan.locals, glm::uvec2(3, 2) * plan.faceTexels,
                          std::min<std::size_t>(localLightsIn(scene), hlsl::mostLocalShadows), changes);
}

void Shadows::decide(gpu::Context& context, const Scene& scene, const FrameView& view, Targets& targets,
                     const Plan& plan) {
  const MapValidity::Stamps drawn = validity_.drawnStamps(context.clock());
  std::vector<MapValidity::Request> requests;
  for (std::size_t i = 0; i < plan.locals.size(); ++i) {
    const std::uint32_t layer = plan.localLayers[i];
    locals_.confirm(layer, drawn.at(layer));
    requests.push_back({&scene.lights()[chosen_[i]], plan.locals[i].range, layer, locals_.stampOf(layer)});
  }
  validity_.decide(context, view, targets, requests, gpuScene_.lights.records(), gpuScene_.lights.slotCount());
}

void Shadows::drawStale(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const Plan& plan) {
  bool stale = false;
  for (const auto& [atlas, layers] :
       {std::pair(&stillCascades_, &plan.stillLayers), std::pair(&movingCascades_, &plan.movingLayers),
        std::pair(&locals_, &plan.localLayers)}) {
    for (const std::uint32_t layer : *layers) {
      if (!atlas->mayBeStale(layer)) continue;
      atlas->prepare(context, scene, *tree_, layer);
      stale = true;
    }
  }
  if (!stale) return;

  context.list()->BeginQuery(texelCounter_.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
  drawCascades(context, plan);
  if (!plan.cascades.empty()) timer.lap(context, "shadow_cascades");
  for (std::size_t i = 0; i < plan.localLayers.size(); ++i) {
    const std::uint32_t layer = plan.localLayers[i];
    if (locals_.mayBeStale(layer)) validity_.ifWanted(context, i, [&] { locals_.draw(context, layer); });
  }
  if (!plan.locals.empty()) timer.lap(context, "shadow_atlas");
  context.list()->EndQuery(texelCounter_.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
  context.list()->ResolveQueryData(texelCounter_.get(), D3D12_QUERY_TYPE_OCCLUSION, 0, 1,
                                   texelsWritten_.target(context).get(), 0);
}

// No volume hides a directional light, so the CPU knows what is drawn.
void Shadows::drawCascades(gpu::Context& context, const Plan& plan) {
  const auto drawAll = [&](ShadowAtlas& atlas, std::span<const std::uint32_t> layers) {
    for (const std::uint32_t layer : layers) {
      if (atlas.mayBeStale(layer)) atlas.draw(context, layer);
      atlas.confirm(layer, stamp_);
    }
  };
  drawAll(stillCascades_, plan.stillLayers);
  for (std::size_t i = 0; i < plan.movingLayers.size(); ++i) {
    const std::uint32_t layer = plan.movingLayers[i];
    if (movingCascades_.mayBeStale(layer))
      movingCascades_.copyFrom(context, layer, stillCascades_, plan.stillLayers[i]);
  }
  drawAll(movingCascades_, plan.movingLayers);
}

void Shadows::writeTable(gpu::Context& context, const Scene& scene, const FrameView& view, const Plan& plan) {
  const glm::dvec3& eye = view.camera.position;
  const std::size_t firstCascadeRow = hlsl::shadowedLightRows * chosen_.size();
  const std::size_t rows = firstCascadeRow + hlsl::cascadeRows * plan.cascades.size();
  context.reserve(table_, sizeof(hlsl::float4) * rows, "the shadow table");
  hlsl::float4* row = context.write<hlsl::float4>(table_, 0, rows).data();
  const auto append = [&](const auto& record) {
    std::memcpy(row, &record, sizeof record);
    row += sizeof record / sizeof *row;
  };
  for (std::size_t i = 0; i < plan.locals.size(); ++i) {
    append(pack(scene.lights()[chosen_[i]], ranking_.locals()[i].strength, plan.locals[i], plan.localLayers[i], eye));
  }
  for (std::size_t sun = 0; plan.locals.size() + sun < chosen_.size(); ++sun) {
    hlsl::ShadowedLight packed = withAxes(scene.lights()[chosen_[plan.locals.size() + sun]], 1.0F);
    packed.layer = static_cast<float>(firstCascadeRow + hlsl::cascadeRows * plan.slices.size() * sun);
    append(packed);
  }
  const std::vector<std::uint32_t>& layers = plan.movingLayers.empty() ? plan.stillLayers : plan.movingLayers;
  for (std::size_t i = 0; i < plan.cascades.size(); ++i) {
    append(pack(plan.slices[i % plan.slices.size()], plan.cascades[i], layers[i], eye));
  }
}

hlsl::ShadowConstants Shadows::constants(const FrameView& view, const Plan& plan) const {
  const auto end = [&](std::size_t i) {
    return i + 1 < plan.slices.size() ? static_cast<float>(plan.slices[i].endDepth) : never;
  };
  const float pixel = 2.0F / (view.passView.clipFromView[5] * static_cast<float>(view.passView.viewport.height));
  // An orthographic camera's depths are only as fine as floats are near 1.
  const hlsl::float2 pixelMetres = view.camera.projection == Projection::perspective
                                       ? hlsl::float2{pixel, 0.0F}
                                       : hlsl::float2{0.0F, pixel + 4e-6F * view.camera.farDistance};
  const glm::vec2 localTexelUv = 1.0F / glm::vec2(locals_.size());
  return {.nearCascadeEnds = {end(0), end(1), end(2), end(3)},
          .farCascadeEnds = {end(4), end(5), end(6), end(7)},
          .firstLight = gpuScene_.lights.slotCount(),
          .localCount = static_cast<std::uint32_t>(plan.locals.size()),
          .cascadeTexelUv = 1.0F / static_cast<float>(stillCascades_.size().x),
          .strayPixels = view.samples > 1 ? 0.6F : 0.05F,
          .localTexelUv = {localTexelUv.x, localTexelUv.y},
          .pixelMetres = pixelMetres};
}

void Shadows::report(FrameStatistics& statistics) const {
  std::uint64_t texels = 0;
  if (texelsWritten_.newest(statistics.frame, texels) == statistics.frame) statistics.shadowTexelsWritten = texels;
}

}  // namespace tessera::render
