#include "render/environment/environment_light.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "gpu/texture_copy.hpp"
#include "render/environment/environment_layout.h"
#include "render/environment/source.hpp"
#include "shaders/skyImage.hpp"
#include "shaders/skyStudio.hpp"
#include "shaders/skyVertex.hpp"

namespace tessera::render {

void EnvironmentLight::update(gpu::Context& context, const Scene& scene, const RenderSettings& settings) {
  const Environment kind = environmentOf(scene, settings);
  const std::shared_ptr<const HdrImage> image = kind == Environment::image ? settings.environmentImage : nullptr;
  if (kind == kind_ && image == image_) return;
  kind_ = kind;
  image_ = image;
  for (gpu::Resource* texture : {&panorama_, &maps_.glossy, &maps_.matt}) context.retire(std::move(*texture));
  maps_ = {};
  if (kind == Environment::none) return;

  peak_ = (image ? brightnessOf(*image) : Brightness{}).peak;
  if (image) {
    panorama_ = gpu::createTexture(context.device(), {image->width, image->height, DXGI_FORMAT_R32G32B32A32_FLOAT},
                                   "the environment's image");
    gpu::uploadTexture(context, panorama_, std::as_bytes(std::span(image->rgba)));
  }
  maps_ = prefilter(context, panorama_, peak_);
}

bool EnvironmentLight::showsSky(const RenderSettings& settings) const {
  return kind_ != Environment::none && settings.background == Background::environment && settings.show == Show::lit;
}

void EnvironmentLight::drawSky(gpu::Context& context, Targets& targets, const FrameView& view,
                               const RenderSettings& settings, float exposure) {
  // Parallel rays would all see one point of the sky, so an orthographic camera gets the view of a normal lens.
  const bool perspective = view.camera.projection == Projection::perspective;
  const float slope = perspective ? std::tan(view.camera.yFovRadians / 2.0F) : 0.4F;
  const float aspect = static_cast<float>(settings.width) / static_cast<float>(settings.height);
  const glm::mat3 axes = glm::mat3_cast(glm::normalize(view.camera.orientation));
  const hlsl::SkyConstants constants{plain(view.forward),
                                     exposure,
                                     plain(axes[0] * slope * aspect),
                                     peak_,
                                     plain(axes[1] * slope),
                                     targets.desc().brightest(),
                                     targets.desc().toneMapInShading(settings.toneMap)};
  const D3D12_GPU_DESCRIPTOR_HANDLE table =
      context.table({panorama_ ? gpu::texture(panorama_) : gpu::texture(nullptr)}, {}, gpu::shaderRead);
  targets.bindColour(context);
  ID3D12GraphicsCommandList* list = context.list();
  list->SetPipelineState(skyPipeline(context.device(), targets.desc()));
  list->SetGraphicsRootSignature(skyRoot_.get());
  list->SetGraphicsRootConstantBufferView(0, context.constants(constants));
  list->SetGraphicsRootDescriptorTable(1, table);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list->DrawInstanced(3, 1, 0, 0);
}

ID3D12PipelineState* EnvironmentLight::skyPipeline(ID3D12Device* device, const TargetDesc& targets) {
  if (!skyRoot_) skyRoot_ = gpu::RootLayout().constantBuffer(0).table(1, 0).create(device);
  Ref<ID3D12PipelineState>& pipeline = skyPipelines_[{kind_, targets.samples, targets.colourFormat}];
  if (!pipeline) {
    const auto desc = gpu::graphicsDesc(skyRoot_.get(), shaders::skyVertex,
                                        panorama_ ? gpu::Bytecode(shaders::skyImage) : shaders::skyStudio);
    pipeline = gpu::createPipeline(device, targets.behindSurfaces(desc), "draw the sky");
  }
  return pipeline.get();
}

}  // namespace tessera::render
