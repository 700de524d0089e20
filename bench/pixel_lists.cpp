// A LightCuller that is perfect and slow: each pixel gets its own lights and no other. Linked into the command in place
// of the real one, it makes tessera-limit, whose list lengths and shading time are the limit of any culling.
#include <tessera/light_culler.hpp>

#include "gpu/check.hpp"
#include "gpu/readback.hpp"
#include "gpu/view_math.hpp"
#include "pixel_lists_layout.h"
#include "shaders/pixelLists.hpp"

namespace tessera {
namespace {

constexpr std::uint32_t poolEntriesPerPixel = 32;
using Counters = std::array<std::uint32_t, 3>;

}  // namespace

class LightCuller::Passes {
 public:
  Passes(ID3D12Device* device, const DescriptorRange& descriptors)
      : context_(device, descriptors, descriptorCount), kernel_(device, shaders::pixelLists, 2, 3, "list lights") {}

  LightGrid cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const LightCullInput& input) {
    gpu::require(gpu::describeDepth(input.depth, input.view.viewport).samples == 1 && input.transparent.empty(),
                 "the limit is measured with --msaa 1, on opaque scenes");
    const auto [x, y, width, height] = input.view.viewport;
    const std::uint64_t pixels = std::uint64_t{width} * height;
    poolEntries_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(poolEntriesPerPixel * pixels, 1U << 27U));
    gpu::require(statistics(clock.completed).poolEntriesMissing == 0, "too many lights reach each pixel to list them");

    context_.begin(list, clock);
    context_.reserve(records_, 2 * sizeof(hlsl::uint4) * pixels, "pixel records");
    context_.reserve(pool_, sizeof(std::uint32_t) * poolEntries_, "pixel lists");
    context_.reserve(counters_, sizeof(Counters), "pixel list counters");
    context_.fill(counters_, 0);
    const gpu::Constants constants =
        context_.constants(hlsl::PixelListConstants{.grid = {.cellColumns = width, .depthSign = 1.0F, .cellShift = 0},
                                                    .viewFromClip = gpu::inverse(input.view.clipFromView),
                                                    .worldFromView = gpu::inverse(input.view.viewFromWorld),
                                                    .size = {width, height},
                                                    .lightCount = input.lightBuffer.count,
                                                    .poolEntries = poolEntries_});
    context_.dispatch(kernel_, constants, {gpu::texture(input.depth, 0, 1), gpu::float4s(input.lightBuffer.buffer, 0)},
                      {gpu::uint4s(records_), gpu::uints(pool_), gpu::uints(counters_)},
                      {gpu::divideUp(width, 8), gpu::divideUp(height, 8)});
    readback_.record(context_, counters_);
    const LightGrid grid{constants, context_.table({gpu::uint4s(records_), gpu::uints(pool_)}, {}, gpu::shaderRead)};
    context_.list();
    return grid;
  }

  [[nodiscard]] LightCullStatistics statistics(std::uint64_t completedFrame) const {
    Counters counters{};
    const std::uint64_t frame = readback_.newest(completedFrame, counters);
    const std::uint32_t entries = counters[hlsl::counterPoolUsed];
    const std::uint32_t pixels = counters[hlsl::counterPixels];
    const std::uint32_t stored = std::min(entries, poolEntries_);
    return {frame, pixels, counters[hlsl::counterListLengths] / std::max<double>(pixels, 1), stored, entries - stored};
  }

 private:
  gpu::Context context_;
  gpu::Kernel kernel_;
  gpu::Readback readback_{sizeof(Counters)};
  std::uint32_t poolEntries_ = 0;
  gpu::Resource records_, pool_, counters_;
};

LightCuller::LightCuller(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t /*poolEntries*/)
    : passes_(std::make_unique<Passes>(device, descriptors)) {}
LightCuller::~LightCuller() = default;

LightGrid LightCuller::cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const LightCullInput& input) {
  return passes_->cull(list, clock, input);
}

LightCullStatistics LightCuller::statistics(std::uint64_t completedFrame) const {
  return passes_->statistics(completedFrame);
}

}  // namespace tessera
