#include "render/shading/scene_passes.hpp"

#include <algorithm>

namespace tessera::render {

static_assert(hlsl::showLit == static_cast<int>(Show::lit) && hlsl::showLights == static_cast<int>(Show::lights) &&
              hlsl::showOcclusion == static_cast<int>(Show::occlusion) &&
              hlsl::showDepth == static_cast<int>(Show::depth) && hlsl::showNormals == static_cast<int>(Show::normals));

void ScenePasses::begin(const FrameView& view, const RenderSettings& settings, float exposure, bool metering) {
  pipelines_.dropUnused(context_);
  const SplitPoint eye(view.camera.position);
  const std::uint32_t features = scene_.materials.features();
  if (environment_.glossy || (features & hlsl::extendedFeatures) != 0) albedos_.make(context_);
  refracts_ = (features & hlsl::featureRefraction) != 0 && settings.show == Show::lit && !metering;
  backdrop_.prepare(context_, targets_.desc(), refracts_);
  constants_ = context_.constants(hlsl::FrameConstants{
      .clipFromEye = plain(view.clipFromEye),
      .eyeFromPixel = plain(view.eyeFromPixel),
      .eye = plain(eye.high),
      .exposure = exposure,
      .eyeRemainder = plain(eye.low),
      .perspective = view.camera.projection == Projection::perspective ? 1.0F : 0.0F,
      .forward = plain(view.forward),
      .brightest = targets_.desc().brightest(),
      .firstDirectionalLight = scene_.lights.slotCount(),
      .firstGlobalPoint = scene_.lights.firstGlobalPoint(),
      .endOfLights = scene_.lights.recordCount(),
      .samples = view.samples,
      .show = static_cast<std::uint32_t>(settings.show),
      .metering = metering ? 1U : 0U,
      .size = {static_cast<float>(settings.width), static_cast<float>(settings.height)},
      // Small enough that no product overflows before a zero meets it.
      .environmentScale = std::min(environment_.nits * exposure, 1e30F),
      .environmentLastMip = environment_.lastMip,
      .toneMap = targets_.desc().toneMapInShading(settings.toneMap),
  });
}

void ScenePasses::drawDepth(DrawSet set) {
  if (!visibility_.mayHave(set)) return;
  const gpu::Marker marker(context_.list(), "Tessera: depth");
  targets_.bindDepthToWrite(context_);
  bindScene(ScenePass::depth);
  draw(ScenePass::depth, set);
}

void ScenePasses::drawReceivers(const ShadowReceivers& receivers) {
  const gpu::Marker marker(context_.list(), "Tessera: transparent receivers");
  targets_.bindDepthToTest(context_);
  bindScene(ScenePass::receivers);
  context_.list()->SetGraphicsRootConstantBufferView(rootShadowConstants, receivers.constants);
  context_.list()->SetGraphicsRootDescriptorTable(rootShadowTable, receivers.table);
  draw(ScenePass::receivers, DrawSet::transparent);
}

void ScenePasses::shade(DrawSet set, const LightLists& lights) {
  if (!visibility_.mayHave(set)) return;
  const gpu::Marker marker(context_.list(), "Tessera: shade");
  if (!lights.shadows) return shade(set, lights, ShadowCode::none);
  const Predicate& raysLeft = lights.shadows->raysLeft;
  if (raysLeft.buffer == nullptr) return shade(set, lights, ShadowCode::reads);
  if (lights.everyRay || !predicates_) return shade(set, lights, ShadowCode::traces);
  // Only the GPU knows whether the tracer's pools sufficed.
  {
    const Predication scope = Predication::ifHidden(context_.list(), raysLeft);
    shade(set, lights, ShadowCode::reads);
  }
  const Predication scope = Predication::ifVisible(context_.list(), raysLeft);
  shade(set, lights, ShadowCode::traces);
}

void ScenePasses::shade(DrawSet set, const LightLists& lights, ShadowCode shadows) {
  targets_.bindColour(context_);
  depthWritable_ = backdropCopied_ = false;
  shadows_ = shadows;
  bindScene(ScenePass::shade);
  const D3D12_GPU_DESCRIPTOR_HANDLE ambient =
      context_.table({albedos_.binding(), cube(environment_.glossy), cube(environment_.matt), backdrop_.binding()}, {},
                     gpu::shaderRead);
  ID3D12GraphicsCommandList* list = context_.list();
  list->SetGraphicsRootConstantBufferView(rootGridConstants, lights.grid.constants);
  list->SetGraphicsRootDescriptorTable(rootGridTable, lights.grid.table);
  list->SetGraphicsRootDescriptorTable(rootAmbientTable, ambient);
  if (lights.shadows) {
    list->SetGraphicsRootConstantBufferView(rootShadowConstants, lights.shadows->constants);
    list->SetGraphicsRootDescriptorTable(rootShadowTable, lights.shadows->table);
  }
  draw(ScenePass::shade, set);
}

void ScenePasses::drawGhosts() {
  if (!visibility_.mayHave(DrawSet::culled)) return;
  targets_.bindColour(context_);
  bindScene(ScenePass::ghost);
  draw(ScenePass::ghost, DrawSet::culled);
}

void ScenePasses::bindScene(ScenePass pass) {
  const D3D12_GPU_DESCRIPTOR_HANDLE table =
      context_.table({gpu::float4s(scene_.objects.instances()), gpu::float4s(scene_.materials.records()),
                      gpu::float4s(scene_.lights.records())},
                     {}, gpu::shaderRead);
  ID3D12GraphicsCommandList* list = context_.list();
  list->SetGraphicsRootSignature(pipelines_.root(pass));
  list->SetGraphicsRootDescriptorTable(rootSceneTable, table);
  list->SetGraphicsRootConstantBufferView(rootFrame, constants_);
}

void ScenePasses::draw(ScenePass pass, DrawSet set) {
  visibility_.draw(context_, set, [this, pass](const Batch& batch) { bind(pass, batch); });
}

// Glass sees the transparent things that were drawn before it, unless there are too many to copy the picture for each.
void ScenePasses::readyTransparent(const MaterialTraits& traits) {
  const bool copies =
      refracts_ && !visibility_.isWarming() && (traits.features & hlsl::featureRefraction) != 0 &&
      (!std::exchange(backdropCopied_, true) || visibility_.transparentBoxes().size() <= mostTransparentDrawnAlone);
  if (copies) backdrop_.copy(context_, targets_);
  if (!copies && depthWritable_ == isSolidGlass(traits)) return;
  depthWritable_ = isSolidGlass(traits);
  if (depthWritable_) {
    targets_.bindColourAndDepth(context_);
  } else {
    targets_.bindColour(context_);
  }
}

void ScenePasses::bind(ScenePass pass, const Batch& batch) {
  const MaterialTraits& traits = scene_.materials.traits(batch.materialClass);
  if (pass == ScenePass::shade && traits.transparent) readyTransparent(traits);
  context_.list()->SetPipelineState(pipelines_.get(
      pass, batch, traits, targets_.desc(), {.ambient = static_cast<bool>(environment_.glossy), .shadows = shadows_}));
  bindMaterial(batch);
}

void ScenePasses::bindMaterial(const Batch& batch) {
  const MaterialTraits& traits = scene_.materials.traits(batch.materialClass);
  const TextureTables& tables = scene_.materials.tables(batch.materialClass);
  ID3D12GraphicsCommandList* list = context_.list();
  list->IASetPrimitiveTopology(batch.topology == Topology::triangles ? D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST
                               : batch.topology == Topology::lines   ? D3D_PRIMITIVE_TOPOLOGY_LINELIST
                                                                     : D3D_PRIMITIVE_TOPOLOGY_POINTLIST);
  list->SetGraphicsRoot32BitConstant(rootBatchFeatures, featuresOf(batch, traits), 0);
  list->SetGraphicsRootDescriptorTable(rootTextures, tables.views);
  list->SetGraphicsRootDescriptorTable(rootSamplers, tables.samplers);
}

}  // namespace tessera::render
