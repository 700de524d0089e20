#include "render/finish.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "gpu/check.hpp"
#include "render/finish_layout.h"
#include "shaders/finish.hpp"
#include "shaders/finishMultisampled.hpp"
#include "shaders/resolveDisplayed.hpp"
#include "shaders/resolveDisplayedMultisampled.hpp"

namespace tessera::render {
namespace {

constexpr std::array<gpu::Bytecode, 4> kernelCode{shaders::finish, shaders::finishMultisampled,
                                                  shaders::resolveDisplayed, shaders::resolveDisplayedMultisampled};

Viewport around(const Viewport& a, const Viewport& b) {
  const std::uint32_t x = std::min(a.x, b.x);
  const std::uint32_t y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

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

void Finish::resolve(gpu::Context& context, Targets& targets, const Viewport& used, const Scene& scene,
                     const FrameView& view, const RenderSettings& settings) {
  const TargetDesc& desc = targets.desc();
  // The other views colour the background too.
  const Viewport shown = settings.show == Show::lit ? used : desc.whole();
  const std::tuple look(desc, settings.background);
  if (std::exchange(last_, look) != look) used_ = desc.whole();
  const Viewport area = around(std::exchange(used_, shown), shown);

  hlsl::FinishConstants constants{.size = {desc.width, desc.height},
                                  .samples = desc.samples,
                                  .linearOutput = desc.imageFormat == DXGI_FORMAT_R32G32B32A32_FLOAT ? 1U : 0U,
                                  .show = static_cast<std::uint32_t>(settings.show),
                                  .toneMap = static_cast<std::uint32_t>(settings.toneMap),
                                  .keepsAlpha = settings.background == Background::transparent ? 1U : 0U,
                                  .firstPixel = {area.x, area.y}};
  if (settings.show == Show::depth) fitDepths(constants, scene, view);

  const std::size_t kind = (desc.holdsRadiance() ? 0 : 2) + (desc.samples > 1 ? 1 : 0);
  std::optional<gpu::Kernel>& kernel = kernels_[kind];
  if (!kernel) kernel.emplace(context.device(), kernelCode[kind], 1, 1, "finish the image");
  context.dispatch(*kernel, context.constants(constants), {gpu::texture(targets.colour)}, {gpu::texture(targets.image)},
                   {gpu::divideUp(area.width, 16), gpu::divideUp(area.height, 8)});
}

}  // namespace tessera::render
