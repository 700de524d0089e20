#include "render/finish/finish.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "gpu/check.hpp"
#include "render/common/early_tone_map.h"
#include "render/finish/finish_layout.h"
#include "shaders/finishFloats0.hpp"
#include "shaders/finishFloats1.hpp"
#include "shaders/finishRadiance0.hpp"
#include "shaders/finishRadiance1.hpp"
#include "shaders/finishToneMapped0.hpp"
#include "shaders/finishToneMapped1.hpp"

namespace tessera::render {
namespace {

static_assert(hlsl::showLit == static_cast<int>(Show::lit) && hlsl::showLights == static_cast<int>(Show::lights) &&
              hlsl::showOcclusion == static_cast<int>(Show::occlusion) &&
              hlsl::showDepth == static_cast<int>(Show::depth) && hlsl::showNormals == static_cast<int>(Show::normals));

// Each for an array of samples, and for a multisampled texture.
constexpr std::array<gpu::Bytecode, 6> kernelCode{shaders::finishFloats0,     shaders::finishFloats1,
                                                  shaders::finishRadiance0,   shaders::finishRadiance1,
                                                  shaders::finishToneMapped0, shaders::finishToneMapped1};

// The depths that the scene spans, but no more than a factor of 100.
void fitDepths(hlsl::FinishConstants& constants, const Scene& scene, const FrameView& view) {
  const Bounds<double> bounds = scene.bounds();
  if (bounds.empty()) return;
  const glm::dvec3 forward = view.forward;
  const double middle = glm::dot((bounds.low + bounds.high) / 2.0 - view.camera.position, forward);
  const double half = glm::dot((bounds.high - bounds.low) / 2.0, glm::abs(forward));
  const double farthest = std::max(std::min<double>(middle + half, view.camera.farDistance), 1e-20);
  constants.farthestShown = static_cast<float>(farthest);
  constants.nearestShown = static_cast<float>(std::clamp(middle - half, farthest / 100, farthest * 0.99));
}

}  // namespace

void Finish::resolve(const Recording& frame, const Composite& composite) {
  gpu::Context& context = frame.context;
  const RenderSettings& settings = frame.settings;
  const TargetDesc& desc = frame.targets.desc();
  hlsl::FinishConstants constants{.size = {desc.width, desc.height},
                                  .samples = desc.samples,
                                  .keepsAlpha = settings.background == Background::transparent ? 1U : 0U,
                                  .show = static_cast<std::uint32_t>(settings.show),
                                  .toneMap = static_cast<std::uint32_t>(settings.toneMap),
                                  .refracts = composite.weights != nullptr ? 1U : 0U};
  if (settings.show == Show::depth) fitDepths(constants, frame.scene, frame.view);

  const std::size_t kind = desc.imageFormat == DXGI_FORMAT_R32G32B32A32_FLOAT ? 0
                           : desc.colourFormat != toneMappedFormat            ? 1
                                                                              : 2;
  const bool multisampled = desc.samples > 1 && composite.colours == nullptr;
  const std::size_t index = 2 * kind + (multisampled ? 1 : 0);
  std::optional<gpu::Kernel>& kernel = kernels_[index];
  if (!kernel) kernel.emplace(context.device(), kernelCode[index], 3, 1, "finish the image");
  // It also stands in for what the shader will not read.
  const gpu::Binding colours =
      multisampled ? gpu::texture(frame.targets.colour)
                   : gpu::layers(composite.colours != nullptr ? *composite.colours : frame.targets.colour);
  const auto orColours = [&](gpu::Resource* texture) { return texture != nullptr ? gpu::layers(*texture) : colours; };
  context.dispatch(*kernel, context.constants(constants),
                   {colours, orColours(composite.weights), orColours(composite.seen)},
                   {gpu::texture(frame.targets.image)}, {gpu::divideUp(desc.width, 16), gpu::divideUp(desc.height, 8)});
}

}  // namespace tessera::render
