#include "render/transparency/transparent_layers.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "gpu/view_math.hpp"
#include "render/resident/mip_chain.hpp"
#include "render/resident/mipmaps.hpp"
#include "shaders/composite0.hpp"
#include "shaders/composite1.hpp"
#include "shaders/halveBackdrop.hpp"
#include "shaders/layersPredicate.hpp"
#include "shaders/refractBackdrop.hpp"

namespace tessera::render {
namespace {

using gpu::divideUp;

// 32 bytes each. A list's links have 24 bits.
constexpr std::uint64_t fragmentsForEachPixel = 4;
constexpr std::uint64_t fewestFragments = 2 << 20;
constexpr std::uint64_t mostFragments = 0xFFFFFE;

std::uint64_t pixelsIn(const Viewport& area) {
  return std::uint64_t{area.width} * area.height;
}

gpu::Groups groupsFor(const hlsl::uint2& size) {
  return {divideUp(size[0], 8), divideUp(size[1], 8)};
}

}  // namespace

void TransparentLayers::resize(gpu::Context& context, const TargetDesc& targets, bool refracts) {
  const bool sameTargets = std::exchange(targets_, targets) == targets;
  if (std::exchange(constants_.refracts, refracts ? 1 : 0) == (refracts ? 1 : 0) && sameTargets) return;
  const auto replace = [&](gpu::Resource& texture, bool used, DXGI_FORMAT format, std::uint32_t layers,
                           std::uint16_t mips = 1) {
    context.retire(std::move(texture));
    texture =
        gpu::createTexture(context.device(),
                           {used ? targets.width : 1, used ? targets.height : 1, format,
                            D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, 1, mips, static_cast<std::uint16_t>(layers)},
                           "transparent layers");
  };
  const std::uint16_t mips = refracts ? fullMipCount(std::max(targets.height / 4, 1U), 1) : 1;
  constants_.mips = mips;
  replace(colours_, true, targets.colourFormat, targets.samples);
  replace(weights_, refracts, DXGI_FORMAT_R16G16B16A16_FLOAT, targets.samples);
  replace(backdrop_, refracts, DXGI_FORMAT_R32G32B32A32_UINT, 1, mips);
  replace(glass_, refracts, DXGI_FORMAT_R32G32B32A32_FLOAT, 1);
  replace(seen_, refracts, targets.colourFormat, 1);
}

LayerTarget TransparentLayers::begin(const Recording& frame, const Footprint& footprint, bool refracts) {
  gpu::Context& context = frame.context;
  const TargetDesc& targets = frame.targets.desc();
  const Viewport& area = footprint.area;
  gpu::require(pixelsIn(area) + hlsl::tesseraFirstHeadWord <= gpu::mostBufferElements * 2 / 3,
               "transparent surfaces may span at most 89 million pixels: use a smaller image", ErrorKind::limit);
  resize(context, targets, refracts);

  const std::uint64_t forARow = std::uint64_t{hlsl::tesseraRanks} * std::max(area.width, 1U);
  const std::uint64_t suited = std::max(fragmentsForEachPixel * pixelsIn(targets.whole()), fewestFragments);
  const std::uint64_t most =
      std::clamp<std::uint64_t>(poolEntries_ != 0 ? poolEntries_ : suited, forARow, mostFragments);
  const std::uint64_t capacity = std::min(footprint.mostFragments, most);
  const auto rows = static_cast<std::uint32_t>(std::min<std::uint64_t>(most / forARow, area.height));
  bands_.clear();
  for (std::uint32_t row = 0; row < area.height && footprint.mostFragments > most; row += rows) {
    bands_.push_back({area.x, area.y + row, area.width, std::min(rows, area.height - row)});
  }
  const std::uint64_t bandWords = bands_.empty() ? 0 : (1 + hlsl::tesseraBandWords) * pixelsIn(bands_.front());
  context.reserve(words_, 4 * (hlsl::tesseraFirstHeadWord + std::max(pixelsIn(area), bandWords)), "transparent lists");
  context.reserve(fragments_, 32 * (capacity + 1), "transparent fragments");

  constants_.size = {targets.width, targets.height};
  constants_.capacity = static_cast<std::uint32_t>(capacity);
  constants_.samples = targets.samples;
  constants_.brightest = targets.brightest();
  for (std::uint32_t i = 0; i < targets.samples; ++i) {
    const auto [x, y] = gpu::samplePosition(targets.samples, i);
    constants_.sampleOffsets[i] = {x - 0.5F, y - 0.5F};
  }
  return start(context, area, hlsl::tesseraStoreAll);
}

LayerTarget TransparentLayers::start(gpu::Context& context, const Viewport& area, std::uint32_t mode) {
  constants_.corner = {area.x, area.y};
  constants_.extent = {area.width, area.height};
  constants_.mode = mode;
  const std::uint32_t wordsInPixel = 1 + (mode == hlsl::tesseraStoreAll ? 0 : hlsl::tesseraBandWords);
  context.fill(words_, 0, 0, hlsl::tesseraFirstHeadWord + wordsInPixel * area.width * area.height);
  return target(context);
}

LayerTarget TransparentLayers::target(gpu::Context& context) {
  // A pixel wider: under MSAA, Mesa's CPU driver (25.0) puts a scissor's edges through the middle of pixels.
  const auto [x, y] = constants_.corner;
  const Viewport scissor{x - std::min(x, 1U), y - std::min(y, 1U), constants_.extent[0] + 2, constants_.extent[1] + 2};
  return {{context.constants(constants_), context.table({}, {gpu::uints(words_), gpu::uint4s(fragments_)})}, scissor};
}

Predicate TransparentLayers::ranOut(gpu::Context& context) {
  context.reserve(ranOut_, 8, "whether the transparent fragments fit");
  if (!predicate_) predicate_.emplace(context.device(), shaders::layersPredicate, 1, 1, "whether the fragments fit");
  context.dispatch(*predicate_, context.constants(constants_), {gpu::uints(words_)}, {gpu::uints(ranOut_)}, {1});
  context.transition(ranOut_, D3D12_RESOURCE_STATE_PREDICATION);
  return {ranOut_.get(), 0};
}

LayerTarget TransparentLayers::rank(gpu::Context& context, const Viewport& band) {
  return start(context, band, hlsl::tesseraRank);
}

LayerTarget TransparentLayers::storeNearest(gpu::Context& context) {
  constants_.mode = hlsl::tesseraStoreNearest;
  return target(context);
}

void TransparentLayers::composite(const Recording& frame) {
  gpu::Context& context = frame.context;
  const bool multisampled = constants_.samples > 1;
  std::optional<gpu::Kernel>& kernel = compositeKernels_[multisampled ? 1 : 0];
  const gpu::Bytecode code = multisampled ? gpu::Bytecode(shaders::composite1) : shaders::composite0;
  if (!kernel) kernel.emplace(context.device(), code, 4, 4, "composite transparent layers");
  context.dispatch(*kernel, context.constants(constants_),
                   {gpu::texture(frame.targets.colour), gpu::texture(frame.targets.readableDepth(context)),
                    gpu::uints(words_), gpu::uint4s(fragments_)},
                   {gpu::layers(colours_), gpu::layers(weights_), gpu::texture(backdrop_), gpu::texture(glass_)},
                   groupsFor(constants_.mode == hlsl::tesseraStoreAll ? constants_.size : constants_.extent));
}

Composite TransparentLayers::end(const Recording& frame) {
  if (constants_.refracts == 0) return {&colours_};
  gpu::Context& context = frame.context;
  if (!halve_) halve_.emplace(context.device(), shaders::halveBackdrop, 1, 1, "halve the backdrop");
  if (!refract_) refract_.emplace(context.device(), shaders::refractBackdrop, 2, 1, "refract the backdrop");
  const auto sizeOf = [&](std::uint32_t mip) {
    return hlsl::uint2{std::max(targets_.width >> mip, 1U), std::max(targets_.height >> mip, 1U)};
  };
  writeMips(context, backdrop_, [&](std::uint32_t mip) {
    if (mip == 0) return;
    constants_.extent = sizeOf(mip - 1);
    context.dispatch(*halve_, context.constants(constants_), {gpu::texture(backdrop_.get(), mip - 1, 1)},
                     {gpu::texture(backdrop_.get(), mip)}, groupsFor(sizeOf(mip)));
  });
  context.dispatch(*refract_, context.constants(constants_), {gpu::texture(backdrop_), gpu::texture(glass_)},
                   {gpu::layers(seen_)}, groupsFor(constants_.size));
  return {&colours_, &weights_, &seen_};
}

}  // namespace tessera::render
