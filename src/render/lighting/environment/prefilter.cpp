#include "render/lighting/environment/prefilter.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/check.hpp"
#include "render/lighting/environment/environment_layout.h"
#include "render/resident/mip_chain.hpp"
#include "render/resident/mipmaps.hpp"
#include "shaders/captureImage.hpp"
#include "shaders/captureStudio.hpp"
#include "shaders/convolveCube.hpp"
#include "shaders/glossyCube.hpp"
#include "shaders/halveCube.hpp"

namespace tessera::render {
namespace {

using Kind = gpu::ViewDesc::Kind;

constexpr DXGI_FORMAT format = DXGI_FORMAT_R16G16B16A16_FLOAT;
// The studio has no detail finer than its soft edges.
constexpr std::uint32_t studioSize = 128;
constexpr std::uint32_t imageSize = 256;
constexpr std::uint32_t roughestSize = 8;
constexpr std::uint32_t mattSize = 16;
// The brightest value is stored as this, so that half floats hold a sun, and a sky a billion times fainter.
constexpr float storedPeak = 32768.0F;

gpu::Resource createCube(gpu::Context& context, std::uint32_t size, std::uint32_t smallest) {
  return gpu::createTexture(
      context.device(),
      {size, size, format, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, 1, fullMipCount(size / smallest, 1), 6},
      "the environment");
}

gpu::Binding oneMip(gpu::Bindable texture, Kind kind, std::uint32_t mip) {
  return {{texture.resource, kind, format, 0, mip, 1}, texture.tracked};
}

// A kernel that is needed for this frame only.
class Step {
 public:
  Step(gpu::Context& context, gpu::Bytecode code, UINT writes)
      : context_(context), kernel_(context.device(), code, 1, writes, "prefilter the environment") {
    context.retire(Ref<ID3D12Pageable>(kernel_.pipeline.get()));
  }

  void run(const hlsl::PrefilterConstants& job, const gpu::Binding& read, gpu::Bindings writes) {
    const std::uint32_t groups = gpu::divideUp(job.size, 8);
    context_.dispatch(kernel_, context_.constants(job), {read}, writes, {groups, groups, 6});
  }

 private:
  gpu::Context& context_;
  gpu::Kernel kernel_;
};

}  // namespace

gpu::Binding cube(gpu::Resource& texture) {
  return {{texture.get(), Kind::cube, format}, texture ? &texture : nullptr};
}

EnvironmentMaps prefilter(gpu::Context& context, gpu::Resource& panorama, float peak) {
  const std::uint32_t size = panorama ? imageSize : studioSize;
  const std::uint32_t lastMip = fullMipCount(size / roughestSize, 1) - 1U;
  EnvironmentMaps maps{createCube(context, size, roughestSize), createCube(context, mattSize, mattSize),
                       std::max(peak, 1e-30F) / storedPeak, static_cast<float>(lastMip)};

  gpu::Resource pyramid = createCube(context, size, 1);
  Step capture(context, panorama ? gpu::Bytecode(shaders::captureImage) : shaders::captureStudio, 2);
  Step halve(context, shaders::halveCube, 1);
  writeMips(context, pyramid, [&](std::uint32_t mip) {
    const gpu::Binding target = oneMip(pyramid.get(), Kind::array, mip);
    if (mip > 0) return halve.run({.size = size >> mip}, oneMip(pyramid.get(), Kind::cube, mip - 1), {target});
    // In the middle of a face, a texel is 1 / (π * size) of a turn wide.
    const auto width = panorama ? static_cast<std::uint32_t>(panorama.get()->GetDesc().Width) : 0;
    const std::uint32_t taps = panorama ? std::max(width / (3 * size) + 1, 3U) : 1;
    capture.run({.size = size, .taps = taps, .peak = peak, .scale = 1.0F / maps.nits},
                panorama ? gpu::texture(panorama) : gpu::texture(nullptr),
                {target, oneMip(maps.glossy, Kind::array, 0)});
  });

  Step glossy(context, shaders::glossyCube, 1);
  Step convolve(context, shaders::convolveCube, 1);
  const gpu::Binding coarse = oneMip(pyramid, Kind::array, lastMip - 1);
  for (std::uint32_t mip = 1; mip <= lastMip; ++mip) {
    const float roughness = 1.0F - std::sqrt(static_cast<float>(lastMip - mip) / hlsl::roughnessMips);
    const std::uint32_t side = size >> mip;
    const bool wide = side <= mattSize;
    const hlsl::PrefilterConstants job{side, wide ? mattSize : size, std::max(24 * size / side, 64U),
                                       roughness * roughness};
    (wide ? convolve : glossy).run(job, wide ? coarse : cube(pyramid), {oneMip(maps.glossy, Kind::array, mip)});
  }
  convolve.run({.size = mattSize, .sourceSize = mattSize, .alpha = 1.0F}, coarse, {oneMip(maps.matt, Kind::array, 0)});
  context.retire(std::move(pyramid));
  return maps;
}

}  // namespace tessera::render
