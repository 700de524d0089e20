#include "render/lighting/environment/environment_light.hpp"

#include "gpu/texture_copy.hpp"
#include "render/lighting/environment/source.hpp"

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

}  // namespace tessera::render
