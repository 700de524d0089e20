#include "render/transparency/backdrop.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "render/resident/mip_chain.hpp"
#include "render/resident/mipmaps.hpp"
#include "shaders/backdrop.hpp"
#include "shaders/backdropMultisampled.hpp"

namespace tessera::render {

void Backdrop::prepare(gpu::Context& context, const TargetDesc& targets, bool needed) {
  if (std::exchange(desc_, targets) != targets || !needed) context.retire(std::move(texture_));
  if (!needed || texture_) return;
  // The widest blur is a tenth of the height.
  const std::uint16_t mips = fullMipCount(std::max(targets.height / 4, 1U), 1);
  texture_ = gpu::createTexture(
      context.device(),
      {targets.width, targets.height, targets.colourFormat, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, 1, mips},
      "the backdrop");
}

void Backdrop::copy(gpu::Context& context, Targets& targets) {
  writeMips(context, texture_, [&](std::uint32_t mip) {
    const bool resolves = mip == 0 && desc_.samples > 1;
    std::optional<gpu::Kernel>& kernel = kernels_[resolves ? 1 : 0];
    const gpu::Bytecode code = resolves ? gpu::Bytecode(shaders::backdropMultisampled) : shaders::backdrop;
    if (!kernel) kernel.emplace(context.device(), code, 1, 1, "copy the backdrop");
    const std::uint32_t width = std::max(desc_.width >> mip, 1U);
    const std::uint32_t height = desc_.height >> mip;
    context.dispatch(*kernel, context.constants(std::array{width, height, desc_.samples, mip}),
                     {mip == 0 ? gpu::texture(targets.colour) : gpu::texture(texture_.get(), mip - 1, 1)},
                     {gpu::texture(texture_.get(), mip)}, {gpu::divideUp(width, 16), gpu::divideUp(height, 8)});
  });
}

}  // namespace tessera::render
