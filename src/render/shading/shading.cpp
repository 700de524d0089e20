#include "render/shading/shading.hpp"

#include <algorithm>

#include "gpu/platform.hpp"
#include "render/common/early_tone_map.h"
#include "render/shading/shading_layout.h"

namespace tessera::render {
namespace {

using Kind = ScenePass::Kind;

hlsl::FrameConstants constantsFor(const Recording& frame, const FrameView& view, const GpuLights& lights,
                                  const EnvironmentMaps& environment) {
  const SplitPoint eye(view.camera.position);
  const TargetDesc& targets = frame.targets.desc();
  return {.clipFromEye = plain(view.clipFromEye),
          .eyeFromPixel = plain(view.eyeFromPixel),
          .eye = plain(eye.high),
          .exposure = frame.exposure,
          .eyeRemainder = plain(eye.low),
          .perspective = view.camera.projection == Projection::perspective ? 1.0F : 0.0F,
          .forward = plain(view.forward),
          .brightest = targets.brightest(),
          .firstDirectionalLight = lights.slotCount(),
          .firstGlobalPoint = lights.firstGlobalPoint(),
          .endOfLights = lights.recordCount(),
          .samples = view.samples,
          .show = static_cast<std::uint32_t>(frame.settings.show),
          .toneMap = earlyToneMap(targets.colourFormat, frame.settings.toneMap),
          .size = {static_cast<float>(targets.width), static_cast<float>(targets.height)},
          // Small enough that no product overflows before a zero meets it.
          .environmentScale = std::min(environment.nits * frame.exposure, 1e30F),
          .environmentLastMip = environment.lastMip};
}

}  // namespace

Shading::Shading(ID3D12Device* device, GpuScene& scene, EnvironmentLight& environment)
    : scene_(scene),
      environment_(environment),
      pipelines_(device, scene),
      predicates_(gpu::supportsPredication(device)) {}

void Shading::begin(const Recording& frame, const SurfaceProgram& program) {
  cold_ = targets_ != frame.targets.desc() || program_ != &program || scene_.order.bucketsChanged();
  targets_ = frame.targets.desc();
  program_ = &program;
  pipelines_.dropUnused(frame.context);
  const std::uint32_t features = scene_.order.features();
  if (environment_.maps().glossy || (features & hlsl::extendedFeatures) != 0) albedos_.make(frame.context);
  refracts_ = (features & hlsl::featureRefraction) != 0 && &program == &litProgram;
  backdrop_.prepare(frame.context, targets_, refracts_);
}

void Shading::drawDepth(const Recording& frame, const FrameView& view, const Draws& draws, std::string_view lap) {
  if (draws.empty() && !cold_) return;
  const gpu::Marker marker(frame.context.list(), "Tessera: depth");
  Pass pass{frame, {Kind::depth}};
  frame.targets.bindDepthToWrite(frame.context);
  bindScene(pass, view);
  draw(pass, draws);
  if (!draws.empty()) frame.lap(lap);
}

void Shading::drawReceivers(const Recording& frame, const Draws& transparent,
                            const std::optional<ShadowReceivers>& receivers) {
  if (!receivers) return;
  const gpu::Marker marker(frame.context.list(), "Tessera: transparent receivers");
  Pass pass{frame, {Kind::receivers}, /*transparent=*/true};
  frame.targets.bindDepthToTest(frame.context);
  bindScene(pass, frame.view);
  frame.context.list()->SetGraphicsRootConstantBufferView(rootShadowConstants, receivers->constants);
  frame.context.list()->SetGraphicsRootDescriptorTable(rootShadowTable, receivers->table);
  draw(pass, transparent);
  frame.lap("shadow_receivers");
}

void Shading::drawOpaque(const Recording& frame, const Draws& draws, const LightLists& lights) {
  BackgroundPass::clearIfNeeded(frame, scene_.order.features());
  if (!draws.empty() || cold_) shade({frame, {Kind::shade}}, draws, lights);
  frame.lap("shade");
  background_.draw(frame, environment_);
}

void Shading::drawTransparent(const Recording& frame, const Draws& draws, const LightLists& lights, bool drawnAlone) {
  if (draws.empty() && !warmsTransparent()) return;
  shade({frame, {Kind::shade}, /*transparent=*/true, drawnAlone}, draws, lights);
  frame.lap("transparent");
}

void Shading::drawOverlay(const Recording& frame, const Draws& draws, const Overlay& overlay) {
  if (draws.empty()) return;
  Pass pass{frame, {Kind::overlay, &overlay}};
  frame.targets.bindColour(frame.context);
  bindScene(pass, frame.view);
  draw(pass, draws);
}

void Shading::shade(Pass pass, const Draws& draws, const LightLists& lights) {
  gpu::Context& context = pass.frame.context;
  const gpu::Marker marker(context.list(), "Tessera: shade");
  const auto with = [&](ShadowCode shadows) { shadeWith(pass, shadows, draws, lights); };
  if (!lights.shadows) return with(ShadowCode::none);
  const Predicate& raysLeft = lights.shadows->raysLeft;
  if (raysLeft.buffer == nullptr || program_->leftRays == LeftRays::ignores) return with(ShadowCode::reads);
  if (program_->leftRays == LeftRays::traces || pass.frame.settings.lighting == Lighting::brute || !predicates_) {
    return with(ShadowCode::traces);
  }
  {
    const Predication scope = Predication::ifHidden(context.list(), raysLeft);
    with(ShadowCode::reads);
  }
  const Predication scope = Predication::ifVisible(context.list(), raysLeft);
  with(ShadowCode::traces);
}

void Shading::shadeWith(Pass pass, ShadowCode shadows, const Draws& draws, const LightLists& lights) {
  gpu::Context& context = pass.frame.context;
  EnvironmentMaps& maps = environment_.maps();
  pass.pipelines = {
      .kind = Kind::shade, .program = program_, .ambient = static_cast<bool>(maps.glossy), .shadows = shadows};
  pass.frame.targets.bindColour(context);
  bindScene(pass, pass.frame.view);
  const D3D12_GPU_DESCRIPTOR_HANDLE ambient =
      context.table({albedos_.binding(), cube(maps.glossy), cube(maps.matt), backdrop_.binding()}, {}, gpu::shaderRead);
  ID3D12GraphicsCommandList* list = context.list();
  list->SetGraphicsRootConstantBufferView(rootGridConstants, lights.grid.constants);
  list->SetGraphicsRootDescriptorTable(rootGridTable, lights.grid.table);
  list->SetGraphicsRootDescriptorTable(rootAmbientTable, ambient);
  if (lights.shadows) {
    list->SetGraphicsRootConstantBufferView(rootShadowConstants, lights.shadows->constants);
    list->SetGraphicsRootDescriptorTable(rootShadowTable, lights.shadows->table);
  }
  draw(pass, draws);
}

void Shading::bindScene(const Pass& pass, const FrameView& view) {
  gpu::Context& context = pass.frame.context;
  const D3D12_GPU_DESCRIPTOR_HANDLE table =
      context.table({gpu::float4s(scene_.objects.instances()), gpu::float4s(scene_.materials.records()),
                     gpu::float4s(scene_.lights.records())},
                    {}, gpu::shaderRead);
  scene_.meshes.bind(context);
  ID3D12GraphicsCommandList* list = context.list();
  list->SetGraphicsRootSignature(pipelines_.root(pass.pipelines.kind));
  list->SetGraphicsRootDescriptorTable(rootSceneTable, table);
  list->SetGraphicsRootConstantBufferView(
      rootFrame, context.constants(constantsFor(pass.frame, view, scene_.lights, environment_.maps())));
}

void Shading::draw(Pass& pass, const Draws& draws) {
  gpu::Context& context = pass.frame.context;
  const auto record = [&](const DrawGroup& group) {
    context.list()->IASetVertexBuffers(objectStream, 1, &group.objects);
    for (const Draw& each : group.draws) {
      bind(pass, each.batch, /*draws=*/true);
      each.record(context);
    }
  };
  for (const DrawGroup& group : draws) {
    if (group.visible.buffer == nullptr) {
      record(group);
    } else {
      const Predication scope = Predication::ifVisible(context.list(), group.visible);
      record(group);
    }
  }
  if (cold_ && pass.pipelines.kind != Kind::overlay) warmPipelines(pass);
}

// Drivers finish a pipeline at its first draw, which must not wait until its objects come into view.
void Shading::warmPipelines(Pass& pass) {
  gpu::Context& context = pass.frame.context;
  const D3D12_VERTEX_BUFFER_VIEW firstObject{context.constants(std::uint32_t{0}), sizeof(std::uint32_t),
                                             sizeof(std::uint32_t)};
  context.list()->IASetVertexBuffers(objectStream, 1, &firstObject);
  for (const Batch& batch : scene_.order.batches(pass.transparent)) {
    bind(pass, batch, /*draws=*/false);
    const UINT tooFewForAPrimitive = batch.topology == Topology::points ? 0 : 1;
    context.list()->DrawInstanced(tooFewForAPrimitive, 1, 0, 0);
  }
}

void Shading::readyTransparent(Pass& pass, const MaterialTraits& traits, bool draws) {
  const Recording& frame = pass.frame;
  const bool copies = draws && refracts_ && (traits.features & hlsl::featureRefraction) != 0 &&
                      (!std::exchange(pass.backdropCopied, true) || pass.copiesForEach);
  if (copies) backdrop_.copy(frame.context, frame.targets);
  if (!copies && pass.depthWritable == isSolidGlass(traits)) return;
  pass.depthWritable = isSolidGlass(traits);
  if (pass.depthWritable) {
    frame.targets.bindColourAndDepth(frame.context);
  } else {
    frame.targets.bindColour(frame.context);
  }
}

void Shading::bind(Pass& pass, const Batch& batch, bool draws) {
  const MaterialTraits& traits = scene_.materials.traits(batch.materialClass);
  const TextureTables& tables = scene_.materials.tables(batch.materialClass);
  if (pass.pipelines.kind == Kind::shade && pass.transparent) readyTransparent(pass, traits, draws);
  ID3D12GraphicsCommandList* list = pass.frame.context.list();
  list->SetPipelineState(pipelines_.get(pass.pipelines, batch, targets_));
  list->IASetPrimitiveTopology(batch.topology == Topology::triangles ? D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST
                               : batch.topology == Topology::lines   ? D3D_PRIMITIVE_TOPOLOGY_LINELIST
                                                                     : D3D_PRIMITIVE_TOPOLOGY_POINTLIST);
  const std::array words{scene_.featuresOf(batch), traits.textures};
  list->SetGraphicsRoot32BitConstants(rootBatchFeatures, words.size(), words.data(), 0);
  list->SetGraphicsRootDescriptorTable(rootTextures, tables.views);
  list->SetGraphicsRootDescriptorTable(rootSamplers, tables.samplers);
}

}  // namespace tessera::render
