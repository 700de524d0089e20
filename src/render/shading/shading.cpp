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

// Unless the predicate has a buffer that holds zero.
template <class Record>
void recordIf(gpu::Context& context, const Predicate& predicate, Record record) {
  if (predicate.buffer == nullptr) return record();
  const Predication scope = Predication::ifVisible(context.list(), predicate);
  record();
}

}  // namespace

Shading::Shading(ID3D12Device* device, GpuScene& scene, EnvironmentLight& environment, TransparentLayers& layers)
    : scene_(scene),
      environment_(environment),
      layers_(layers),
      pipelines_(device, scene),
      predicates_(gpu::supportsPredication(device)) {}

void Shading::begin(const Recording& frame, const SurfaceProgram& program) {
  cold_ = targets_ != frame.targets.desc() || program_ != &program || scene_.order.bucketsChanged();
  targets_ = frame.targets.desc();
  program_ = &program;
  pipelines_.dropUnused(frame.context);
  const std::uint32_t features = scene_.order.features();
  if (environment_.maps().glossy || (features & hlsl::extendedFeatures) != 0) albedos_.make(frame.context);
}

void Shading::drawDepth(const Recording& frame, const FrameView& view, const Draws& draws, std::string_view lap) {
  if (draws.empty() && !cold_) return;
  const gpu::Marker marker(frame.context.list(), "Tessera: depth");
  const Pass pass{frame, {Kind::depth}};
  frame.targets.bindDepthToWrite(frame.context);
  bindScene(pass, view);
  draw(pass, draws);
  if (!draws.empty()) frame.lap(lap);
}

void Shading::drawReceivers(const Recording& frame, const Draws& transparent,
                            const std::optional<ShadowReceivers>& receivers) {
  if (!receivers) return;
  const gpu::Marker marker(frame.context.list(), "Tessera: transparent receivers");
  const Pass pass{frame, {Kind::receivers}, /*transparent=*/true};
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

Composite Shading::drawTransparent(const Recording& frame, const Draws& draws, const LightLists& lights,
                                   const Footprint& footprint) {
  if (footprint.mostFragments == 0 && !warmsTransparent()) return {};
  Composite composite;
  if (program_->showsTheNearest) {
    shade({frame, {Kind::shade}, /*transparent=*/true}, draws, lights);
  } else {
    const bool refracts = (scene_.order.features() & hlsl::featureRefraction) != 0 && program_ == &litProgram;
    const Pass pass{frame, {Kind::layers}, /*transparent=*/true, layers_.begin(frame, footprint, refracts)};
    shade(pass, draws, lights);
    frame.lap("transparent");
    layers_.composite(frame);
    drawBands(pass, draws, lights);
    composite = layers_.end(frame);
  }
  frame.lap(program_->showsTheNearest ? "transparent" : "composite");
  return composite;
}

void Shading::drawBands(Pass pass, const Draws& draws, const LightLists& lights) {
  if (layers_.bands().empty()) return;
  gpu::Context& context = pass.frame.context;
  // Predicates do not nest, so this takes the variant that does for any frame.
  const ShadowCode shadows = !lights.shadows                              ? ShadowCode::none
                             : lights.shadows->raysLeft.buffer == nullptr ? ShadowCode::reads
                                                                          : ShadowCode::traces;
  const Predicate ranOut = layers_.ranOut(context);
  recordIf(context, predicates_ ? ranOut : Predicate{}, [&] {
    for (const Viewport& band : layers_.bands()) {
      pass.layers = layers_.rank(context, band);
      shadeWith(pass, shadows, draws, lights);
      pass.layers = layers_.storeNearest(context);
      shadeWith(pass, shadows, draws, lights);
      layers_.composite(pass.frame);
    }
  });
}

void Shading::drawOverlay(const Recording& frame, const Draws& draws, const Overlay& overlay) {
  if (draws.empty()) return;
  const Pass pass{frame, {Kind::overlay, &overlay}};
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
      .kind = pass.pipelines.kind, .program = program_, .ambient = static_cast<bool>(maps.glossy), .shadows = shadows};
  const bool layered = pass.pipelines.kind == Kind::layers;
  Targets& targets = pass.frame.targets;
  if (layered) {
    targets.bindDepthToTest(context);
  } else if (pass.transparent) {
    targets.bindColourAndDepth(context);
  } else {
    targets.bindColour(context);
  }
  bindScene(pass, pass.frame.view);
  const D3D12_GPU_DESCRIPTOR_HANDLE ambient =
      context.table({albedos_.binding(), cube(maps.glossy), cube(maps.matt)}, {}, gpu::shaderRead);
  ID3D12GraphicsCommandList* list = context.list();
  list->SetGraphicsRootConstantBufferView(rootGridConstants, lights.grid.constants);
  list->SetGraphicsRootDescriptorTable(rootGridTable, lights.grid.table);
  list->SetGraphicsRootDescriptorTable(rootAmbientTable, ambient);
  if (lights.shadows) {
    list->SetGraphicsRootConstantBufferView(rootShadowConstants, lights.shadows->constants);
    list->SetGraphicsRootDescriptorTable(rootShadowTable, lights.shadows->table);
  }
  if (layered) {
    list->SetGraphicsRootConstantBufferView(rootLayerConstants, pass.layers.arguments.constants);
    list->SetGraphicsRootDescriptorTable(rootLayerTable, pass.layers.arguments.table);
    gpu::setScissor(list, pass.layers.area);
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

void Shading::draw(const Pass& pass, const Draws& draws) {
  gpu::Context& context = pass.frame.context;
  for (const DrawGroup& group : draws) {
    recordIf(context, group.visible, [&] {
      context.list()->IASetVertexBuffers(objectStream, 1, &group.objects);
      for (const Draw& each : group.draws) {
        bind(pass, each.batch);
        each.record(context);
      }
    });
  }
  if (cold_ && pass.pipelines.kind != Kind::overlay) warmPipelines(pass);
}

// Drivers finish a pipeline at its first draw, which must not wait until its objects come into view.
void Shading::warmPipelines(const Pass& pass) {
  gpu::Context& context = pass.frame.context;
  const D3D12_VERTEX_BUFFER_VIEW firstObject{context.constants(std::uint32_t{0}), sizeof(std::uint32_t),
                                             sizeof(std::uint32_t)};
  context.list()->IASetVertexBuffers(objectStream, 1, &firstObject);
  for (const Batch& batch : scene_.order.batches(pass.transparent)) {
    bind(pass, batch);
    const UINT tooFewForAPrimitive = batch.topology == Topology::points ? 0 : 1;
    context.list()->DrawInstanced(tooFewForAPrimitive, 1, 0, 0);
  }
}

void Shading::bind(const Pass& pass, const Batch& batch) {
  const MaterialTraits& traits = scene_.materials.traits(batch.materialClass);
  const TextureTables& tables = scene_.materials.tables(batch.materialClass);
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
