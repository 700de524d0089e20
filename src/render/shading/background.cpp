#include "render/shading/background.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "render/common/early_tone_map.h"
#include "render/resident/material_layout.h"
#include "render/shading/background_layout.h"
#include "shaders/blank.hpp"
#include "shaders/skyImage.hpp"
#include "shaders/skyStudio.hpp"
#include "shaders/skyVertex.hpp"

namespace tessera::render {
namespace {

hlsl::SkyConstants constantsFor(const Recording& frame, float peak) {
  const Camera& camera = frame.view.camera;
  const TargetDesc& targets = frame.targets.desc();
  // Parallel rays would all see one point of the sky, so an orthographic camera gets the view of a normal lens.
  const float slope = camera.projection == Projection::perspective ? std::tan(camera.yFovRadians / 2.0F) : 0.4F;
  const float aspect = static_cast<float>(targets.width) / static_cast<float>(targets.height);
  const glm::mat3 axes = glm::mat3_cast(glm::normalize(camera.orientation));
  return {.forward = plain(frame.view.forward),
          .exposure = frame.exposure,
          .right = plain(axes[0] * slope * aspect),
          .peak = peak,
          .up = plain(axes[1] * slope),
          .brightest = targets.brightest(),
          .toneMap = earlyToneMap(targets.colourFormat, frame.settings.toneMap)};
}

}  // namespace

void BackgroundPass::clearIfNeeded(const Recording& frame, std::uint32_t features) {
  // A custom shader may discard a sample that has depth.
  if ((features & hlsl::featureCustom) != 0) frame.targets.clearColour(frame.context);
}

void BackgroundPass::draw(const Recording& frame, EnvironmentLight& environment) {
  gpu::Context& context = frame.context;
  const bool showsSky = frame.settings.background == Background::environment && frame.settings.show == Show::lit;
  const Environment sky = showsSky ? environment.kind() : Environment::none;
  const D3D12_GPU_DESCRIPTOR_HANDLE table = context.table(
      {sky == Environment::image ? gpu::texture(environment.panorama()) : gpu::texture(nullptr)}, {}, gpu::shaderRead);
  frame.targets.bindColour(context);
  ID3D12GraphicsCommandList* list = context.list();
  list->SetPipelineState(pipelineFor(context.device(), sky, frame.targets.desc()));
  list->SetGraphicsRootSignature(root_.get());
  list->SetGraphicsRootConstantBufferView(0, context.constants(constantsFor(frame, environment.peak())));
  list->SetGraphicsRootDescriptorTable(1, table);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list->DrawInstanced(3, 1, 0, 0);
  frame.lap(sky == Environment::none ? "shade" : "sky");
}

ID3D12PipelineState* BackgroundPass::pipelineFor(ID3D12Device* device, Environment sky, const TargetDesc& targets) {
  if (!root_) root_ = gpu::RootLayout().constantBuffer(0).table(1, 0).create(device);
  Ref<ID3D12PipelineState>& pipeline = pipelines_[{sky, targets.samples, targets.colourFormat}];
  if (pipeline) return pipeline.get();
  auto desc = gpu::graphicsDesc(root_.get(), shaders::skyVertex,
                                sky == Environment::image    ? gpu::Bytecode(shaders::skyImage)
                                : sky == Environment::studio ? gpu::Bytecode(shaders::skyStudio)
                                                             : gpu::Bytecode(shaders::blank));
  desc.SampleDesc = gpu::standardSamples(targets.samples);
  desc.NumRenderTargets = 1;
  desc.RTVFormats[0] = targets.colourFormat;
  desc.DSVFormat = DXGI_FORMAT_D32_FLOAT;
  desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ZERO, D3D12_COMPARISON_FUNC_GREATER_EQUAL};
  pipeline = gpu::createPipeline(device, desc, "draw the background");
  return pipeline.get();
}

}  // namespace tessera::render
