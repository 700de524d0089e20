#include "render/shading/shading_textures.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "render/mip_chain.hpp"
#include "render/mipmaps.hpp"
#include "render/shading/shading_layout.h"
#include "shaders/albedoTable.hpp"
#include "shaders/backdrop.hpp"
#include "shaders/backdropMultisampled.hpp"

namespace tessera::render {
namespace {
constexpr auto writable = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
}

void AlbedoTable::make(gpu::Context& context) {
  if (texture_) return;
  constexpr std::uint32_t size = hlsl::albedoTableSize;
  texture_ = gpu::createTexture(context.device(), {size, size, DXGI_FORMAT_R16G16B16A16_UNORM, writable}, "albedos");
  kernel_.emplace(context.device(), shaders::albedoTable, 0, 1, "tabulate albedos");
  context.dispatch(*kernel_, context.constants(size), {}, {gpu::texture(texture_)}, {size / 8, size / 8});
}

void Backdrop::prepare(gpu::Context& context, const TargetDesc& targets, bool needed) {
  if (std::exchange(desc_, targets) != targets || !needed) context.retire(std::move(texture_));
  if (!needed || texture_) return;
  // The widest blur is a tenth of the height.
  const std::uint16_t mips = fullMipCount(std::max(targets.height / 4, 1U), 1);
  texture_ = gpu::createTexture(
      context.device(), {targets.width, targets.height, targets.colourFormat, writable, 1, mips}, "the backdrop");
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
