#include "render/shading/scene_passes.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "gpu/platform.hpp"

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
  backdropCopied_ = false;
  constants_ = context_.constants(hlsl::FrameConstants{
      .clipFromEye = plain(view.clipFromEye),
      .eyeFromPixel = plain(view.eyeFromPixel),
      .eye = plain(eye.high),
      .exposure = exposure,
      .eyeRemainder = plain(eye.low),
      .perspective = view.camera.projection == Projection::perspective ? 1.0F : 0.0F,
      .forward = plain(view.forward),
      .brightest = targets_.desc().brightest(),
      .firstDirectionalLight = scene_.lights.firstDirectional(),
      .firstUnrangedLight = scene_.lights.firstUnranged(),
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
  draw(ScenePass::depth, set, {});
}

void ScenePasses::shade(DrawSet set, const LightGrid& grid) {
  draw(ScenePass::shade, set, grid);
}

void ScenePasses::drawGhosts() {
  draw(ScenePass::ghost, DrawSet::culled, {});
}

void ScenePasses::beginCasting() {
  bindScene(ScenePass::cascade);
}

void ScenePasses::castFrom(const glm::dvec3& origin, const glm::mat4& clipFromOrigin, const Viewport& viewport) {
  // The light stands in for the camera, for a custom shader's alpha too.
  const SplitPoint eye(origin);
  const glm::dmat4 originFromPixel = glm::inverse(glm::dmat4(clipFromOrigin)) * clipFromPixel(viewport);
  const hlsl::FrameConstants constants{.clipFromEye = plain(clipFromOrigin),
                                       .eyeFromPixel = plain(glm::mat4(originFromPixel)),
                                       .eye = plain(eye.high),
                                       .eyeRemainder = plain(eye.low),
                                       .perspective = 1.0F,
                                       .samples = 1};
  gpu::setViewport(context_.list(), viewport);
  context_.list()->SetGraphicsRootConstantBufferView(rootFrame, context_.constants(constants));
}

void ScenePasses::bindCaster(ScenePass pass, const Batch& batch, bool frontsOnly) {
  MaterialTraits traits = scene_.materials.traits(batch.materialClass);
  traits.doubleSided = !frontsOnly;
  context_.list()->SetPipelineState(pipelines_.get(pass, batch, traits, {.samples = 1}, false));
  bindMaterial(batch);
}

void ScenePasses::bindScene(ScenePass pass) {
  const D3D12_GPU_DESCRIPTOR_HANDLE table =
      context_.table({gpu::float4s(scene_.objects.instances()), gpu::float4s(scene_.materials.records()),
                      gpu::float4s(scene_.lights.records())},
                     {}, gpu::shaderRead);
  context_.list()->SetGraphicsRootSignature(pipelines_.root(pass));
  context_.list()->SetGraphicsRootDescriptorTable(rootSceneTable, table);
}

void ScenePasses::draw(ScenePass pass, DrawSet set, const LightGrid& grid) {
  if (!visibility_.mayHave(set)) return;
  const gpu::Marker marker(context_.list(), pass == ScenePass::depth ? "Tessera: depth" : "Tessera: shade");
  if (pass == ScenePass::depth) {
    targets_.bindDepthToWrite(context_);
  } else {
    targets_.bindColour(context_);
    depthWritable_ = false;
  }
  bindScene(pass);
  ID3D12GraphicsCommandList* list = context_.list();
  list->SetGraphicsRootConstantBufferView(rootFrame, constants_);
  if (pass == ScenePass::shade) {
    list->SetGraphicsRootConstantBufferView(rootGridConstants, grid.constants);
    list->SetGraphicsRootDescriptorTable(rootGridTable, grid.table);
    list->SetGraphicsRootConstantBufferView(rootShadowConstants, shadows_.constants);
    list->SetGraphicsRootDescriptorTable(rootShadowTable, shadows_.table);
    list->SetGraphicsRootDescriptorTable(
        rootAmbientTable,
        context_.table({albedos_.binding(), cube(environment_.glossy), cube(environment_.matt), backdrop_.binding()},
                       {}, gpu::shaderRead));
    context_.list();
  }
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
  context_.list()->SetPipelineState(
      pipelines_.get(pass, batch, traits, targets_.desc(), shadows_.any || environment_.glossy));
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
