#include "render/shading/scene_passes.hpp"

#include "gpu/platform.hpp"

namespace tessera::render {

static_assert(hlsl::showLit == static_cast<int>(Show::lit) && hlsl::showLights == static_cast<int>(Show::lights) &&
              hlsl::showOcclusion == static_cast<int>(Show::occlusion) &&
              hlsl::showDepth == static_cast<int>(Show::depth) && hlsl::showNormals == static_cast<int>(Show::normals));

void ScenePasses::begin(const FrameView& view, const RenderSettings& settings, float exposure, bool metering) {
  pipelines_.dropUnused(context_);
  const SplitPoint eye(view.camera.position);
  const std::uint32_t firstUnranged = scene_.lights.slotCount() + scene_.lights.directionalCount();
  const bool halfFloats = targets_.desc().colourFormat == DXGI_FORMAT_R16G16B16A16_FLOAT;
  constants_ = context_.constants(hlsl::FrameConstants{
      .clipFromEye = plain(view.clipFromEye),
      .eyeFromPixel = plain(view.eyeFromPixel),
      .eye = plain(eye.high),
      .exposure = exposure,
      .eyeRemainder = plain(eye.low),
      .perspective = view.camera.projection == Projection::perspective ? 1.0F : 0.0F,
      .forward = plain(view.forward),
      // Half floats end at 65,504, and blending and resolving must not round past the end.
      .brightest = halfFloats ? 60000.0F : 1e37F,
      .firstDirectionalLight = scene_.lights.slotCount(),
      .firstUnrangedLight = firstUnranged,
      .endOfLights = firstUnranged + scene_.lights.unrangedCount(),
      .samples = view.samples,
      .show = static_cast<std::uint32_t>(settings.show),
      .metering = metering ? 1U : 0U,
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

void ScenePasses::draw(ScenePass pass, DrawSet set, const LightGrid& grid) {
  if (!visibility_.mayHave(set)) return;
  const gpu::Marker marker(context_.list(), pass == ScenePass::depth ? "Tessera: depth" : "Tessera: shade");
  const D3D12_GPU_DESCRIPTOR_HANDLE table =
      context_.table({gpu::float4s(scene_.objects.instances()), gpu::float4s(scene_.materials.records()),
                      gpu::float4s(scene_.lights.records())},
                     {}, gpu::shaderRead);
  if (pass == ScenePass::depth) {
    targets_.bindDepthToWrite(context_);
  } else {
    targets_.bindColour(context_);
  }
  ID3D12GraphicsCommandList* list = context_.list();
  list->SetGraphicsRootSignature(pipelines_.root(pass));
  list->SetGraphicsRootConstantBufferView(rootFrame, constants_);
  list->SetGraphicsRootDescriptorTable(rootSceneTable, table);
  if (pass == ScenePass::shade) {
    list->SetGraphicsRootConstantBufferView(rootGridConstants, grid.constants);
    list->SetGraphicsRootDescriptorTable(rootGridTable, grid.table);
  }
  visibility_.draw(context_, set, [this, pass](const Batch& batch) { bind(pass, batch); });
}

void ScenePasses::bind(ScenePass pass, const Batch& batch) {
  const MaterialTraits& traits = scene_.materials.traits(batch.materialClass);
  const TextureTables& tables = scene_.materials.tables(batch.materialClass);
  ID3D12GraphicsCommandList* list = context_.list();
  list->SetPipelineState(pipelines_.get(pass, batch, traits, targets_.desc()));
  list->IASetPrimitiveTopology(batch.topology == Topology::triangles ? D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST
                               : batch.topology == Topology::lines   ? D3D_PRIMITIVE_TOPOLOGY_LINELIST
                                                                     : D3D_PRIMITIVE_TOPOLOGY_POINTLIST);
  list->SetGraphicsRoot32BitConstant(rootBatchFeatures, featuresOf(batch, traits), 0);
  list->SetGraphicsRootDescriptorTable(rootTextures, tables.views);
  list->SetGraphicsRootDescriptorTable(rootSamplers, tables.samplers);
}

}  // namespace tessera::render
