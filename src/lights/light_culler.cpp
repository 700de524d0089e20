#include <algorithm>
#include <bit>
#include <cmath>
#include <tessera/light_culler.hpp>

#include "gpu/check.hpp"
#include "gpu/context.hpp"
#include "gpu/platform.hpp"
#include "gpu/readback.hpp"
#include "gpu/view_math.hpp"
#include "lights/cull_layout.h"
#include "lights/light_input.hpp"
#include "lights/transparent_ranges.hpp"
#include "shaders/binLights.hpp"
#include "shaders/cullCrowdedTiles.hpp"
#include "shaders/cullTiles.hpp"
#include "shaders/listBins.hpp"
#include "shaders/measureDepth.hpp"
#include "shaders/measureDepthMultisampled.hpp"

namespace tessera {
namespace {

using gpu::divideUp;
using hlsl::LightCullConstants;

static_assert(sizeof(LightBounds) == 32, "shaders read it as two float4s");

// Beyond this, neighbouring bins share a mask. A million lights at 1920x1080 just fit.
constexpr std::uint64_t maskBytesPerSet = 64 << 20;
// With the list of all lights, this stays under the 2^27 elements that a typed buffer may have.
constexpr std::uint64_t largestPool = 96 << 20;
// Enough threads to fill a large GPU; with fewer lights than this, several threads share each.
constexpr std::uint32_t binningThreads = 65536;

// Above this many, a tile gets more threads: the fullest, not their sum, then decide the time.
constexpr std::uint32_t crowdedLights = 8000;

void check(const LightCullInput& input) {
  gpu::validate(input.view);
  const std::uint32_t count = checkedLightCount(input.lights.size(), input.lightBuffer, sizeof(LightBounds));
  const HiddenLights& hidden = input.hidden;
  gpu::require(hidden.words == nullptr ||
                   (hidden.lightCount == count &&
                    hidden.viewportSize == std::array{input.view.viewport.width, input.view.viewport.height}),
               "LightCullInput::hidden was found for another view or other lights");
}

// The fields that follow from the camera.
void describeView(LightCullConstants& constants, const View& view) {
  const Float4x4& projection = view.clipFromView;
  const Float4x4 inverse = gpu::inverse(projection);
  const float sign = view.reversedDepth ? 1.0F : -1.0F;
  const bool perspective = gpu::isPerspective(projection);
  constants.viewFromWorld = view.viewFromWorld;
  constants.clipFromView = projection;
  constants.viewFromClip = inverse;
  constants.viewportSize = {view.viewport.width, view.viewport.height};
  constants.farNearness = view.reversedDepth ? 0.0F : -1.0F;
  constants.leastInverseW = 1e-12F * std::abs(view.reversedDepth ? inverse[11] + inverse[15] : inverse[15]);
  constants.positionError = 1e-6F * std::hypot(view.viewFromWorld[12], view.viewFromWorld[13], view.viewFromWorld[14]);
  constants.grid.viewportOrigin = {view.viewport.x, view.viewport.y};
  constants.grid.depthSign = sign;
  constants.grid.keyBias = perspective ? -sign * projection[10] / projection[11] : 1.0F - constants.farNearness;

  // A slice gains nothing from being thinner than its tile is wide. An octave has 2^23 keys.
  const float tileWidth =
      2.0F * hlsl::tesseraTileSize / static_cast<float>(view.viewport.height) * std::hypot(inverse[4], inverse[5]);
  const float octaves = tileWidth * std::abs(perspective ? projection[11] : projection[10]);
  constants.leastSliceKeys = std::max(octaves * 0x1p23F, 1024.0F);
}

// The tiles and bins that some pixels of the depth buffer touch.
void limitTo(LightCullConstants& constants, const Viewport& drawn) {
  const std::array<std::uint64_t, 2> corner{drawn.x, drawn.y};
  const std::array<std::uint64_t, 2> extent{drawn.width, drawn.height};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::uint64_t origin = constants.grid.viewportOrigin[axis];
    const std::uint64_t limit = origin + constants.viewportSize[axis];
    const auto first = static_cast<std::uint32_t>(std::clamp(corner[axis], origin, limit - 1) - origin);
    const auto end =
        static_cast<std::uint32_t>(std::clamp(corner[axis] + extent[axis], origin + first + 1, limit) - origin);
    constants.firstTile[axis] = first / hlsl::tesseraTileSize;
    constants.endTile[axis] = divideUp(end, hlsl::tesseraTileSize);
    constants.firstBin[axis] = first / hlsl::lightBinSize;
    constants.endBin[axis] = divideUp(end, hlsl::lightBinSize);
  }
}

// A group for each square of 2^shift, of those that a range touches.
gpu::Groups groupsFor(const hlsl::uint2& first, const hlsl::uint2& end, std::uint32_t sets, std::uint32_t shift = 0) {
  const auto along = [&](std::size_t axis) { return ((end[axis] - 1) >> shift) - (first[axis] >> shift) + 1; };
  return {along(0), along(1), sets};
}

LightCullConstants plan(const LightCullInput& input, const gpu::DepthInfo& depth) {
  LightCullConstants constants{};
  describeView(constants, input.view);
  const auto [width, height] = constants.viewportSize;
  const bool strays = input.shadingPoint == ShadingPoint::anywhere && depth.samples > 1;
  constants.samples = depth.samples;
  constants.depthStep = depth.step;
  // Vertices snap to 1/256 of a pixel, which shifts interpolated positions as much.
  constants.pixelHalfSize = strays ? 0.52F : 0.02F;
  if (input.hidden.words != nullptr) constants.hidden = std::bit_cast<hlsl::HiddenLayout>(input.hidden.layout);
  constants.everyLight = input.everyLight ? 1 : 0;
  constants.lightCount = std::max(static_cast<std::uint32_t>(input.lights.size()), input.lightBuffer.count);
  constants.setCount = strays || !input.transparent.empty() ? 2 : 1;

  constants.grid.cellShift = std::countr_zero(hlsl::tesseraCellSize);

  constants.grid.tileColumns = divideUp(width, hlsl::tesseraTileSize);
  constants.grid.cellColumns = constants.grid.tileColumns * (hlsl::tesseraTileSize / hlsl::tesseraCellSize);
  constants.grid.strayPointsUseSlices = strays ? 1 : 0;
  const std::uint32_t tiles = constants.grid.tileColumns * divideUp(height, hlsl::tesseraTileSize);
  constants.grid.firstTransparentRecord = constants.setCount > 1 ? tiles * hlsl::tesseraClustersPerTile : 0;

  limitTo(constants, input.drawn.value_or(input.view.viewport));

  constants.binCount = {divideUp(width, hlsl::lightBinSize), divideUp(height, hlsl::lightBinSize)};
  constants.rowStride = std::clamp(binningThreads / (constants.lightCount + 1), 1U, constants.binCount[1]);
  constants.wordsPerList = divideUp(constants.lightCount, 32);
  constants.listCount = constants.binCount;
  auto& [columns, rows] = constants.listCount;
  while (std::uint64_t{4} * columns * rows * constants.wordsPerList > maskBytesPerSet) {
    constants.listCount = {divideUp(columns, 2), divideUp(rows, 2)};
    ++constants.listShift;
  }
  return constants;
}

// What one view's shaders read. The nth cull() of each frame has the nth.
struct Lists {
  gpu::Resource pool, records;
  gpu::Readback counters{sizeof(std::uint32_t) * hlsl::lightCounterCount};
  std::uint64_t poolEntries = 0;
  std::uint64_t lastFrame = 0;

  [[nodiscard]] LightCullStatistics statistics(std::uint64_t completedFrame) const {
    std::array<std::uint32_t, hlsl::lightCounterCount> counts{};
    LightCullStatistics result{.frame = counters.newest(completedFrame, counts)};
    const double lengths = counts[hlsl::counterListLengthsLow] + 0x1p32 * counts[hlsl::counterListLengthsHigh];
    result.coveredPixels = counts[hlsl::counterCoveredPixels];
    result.lightsPerPixel = lengths / static_cast<double>(std::max<std::uint64_t>(result.coveredPixels, 1));
    result.poolEntries = std::uint64_t{counts[hlsl::counterPoolUsed]} * hlsl::lightPoolUnit;
    result.poolEntriesMissing = std::uint64_t{counts[hlsl::counterPoolMissing]} * hlsl::lightPoolUnit;
    return result;
  }
};

}  // namespace

class LightCuller::Passes {
 public:
  Passes(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t poolEntries)
      : context_(device, descriptors, descriptorCount, /*mostBindings=*/9),
        binLights_(device, shaders::binLights, 3, 3, "bin lights"),
        listBins_(device, shaders::listBins, 1, 3, "list the bins' lights"),
        cullTiles_{gpu::Kernel(device, shaders::cullTiles, 6, 3, "cull the tiles' lights"),
                   gpu::Kernel(device, shaders::cullCrowdedTiles, 6, 3, "cull the crowded tiles' lights")},
        measure_{gpu::Kernel(device, shaders::measureDepth, 2, 5, "measure depth"),
                 gpu::Kernel(device, shaders::measureDepthMultisampled, 2, 5, "measure multisampled depth")},
        chosenPoolEntries_(poolEntries) {}

  LightGrid cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const LightCullInput& input) {
    check(input);
    LightCullConstants plan = tessera::plan(input, gpu::describeDepth(input.depth, input.view.viewport));
    context_.begin(list, clock);
    const gpu::Marker marker(list, "Tessera: cull lights");
    const std::uint32_t tileRows = divideUp(plan.viewportSize[1], hlsl::tesseraTileSize);
    Lists& view = nextView();
    reserve(view, plan, std::uint64_t{plan.grid.tileColumns} * tileRows);
    uploadTransparentRanges(plan, input);
    const gpu::Constants constants = context_.constants(plan);

    using gpu::float4s, gpu::floats, gpu::uint4s, gpu::uints;
    context_.dispatch(measure_[plan.samples > 1 ? 1 : 0], constants,
                      {gpu::texture(input.depth, 0, 1), floats(transparentRanges_)},
                      {float4s(cellRanges_), uints(cellPixels_), uint4s(bins_), uints(masks_), uints(counters_)},
                      groupsFor(plan.firstBin, plan.endBin, 1));
    const gpu::Binding hidden = input.hidden.words != nullptr ? uints(input.hidden.words) : uints(cellPixels_);
    context_.dispatch(binLights_, constants, {lights(input), uint4s(bins_), hidden},
                      {float4s(viewLights_), uints(masks_), uints(view.pool)},
                      {divideUp(plan.lightCount, LIGHTS_PER_BINNING_GROUP), plan.rowStride});
    context_.dispatch(listBins_, constants, {uints(masks_)}, {uints(view.pool), uints(binLists_), uints(counters_)},
                      groupsFor(plan.firstBin, plan.endBin, plan.setCount, plan.listShift));
    context_.dispatch(cullTiles_[plan.lightCount > crowdedLights ? 1 : 0], constants,
                      {float4s(cellRanges_), uints(cellPixels_), floats(transparentRanges_), uints(binLists_),
                       float4s(viewLights_), hidden},
                      {uints(view.pool), uint4s(view.records), uints(counters_)},
                      groupsFor(plan.firstTile, plan.endTile, plan.setCount));

    view.counters.record(context_, counters_);
    const LightGrid grid{constants, context_.table({uint4s(view.records), uints(view.pool)}, {}, gpu::shaderRead)};
    context_.list();
    return grid;
  }

  [[nodiscard]] LightCullStatistics statistics(std::uint64_t completedFrame) const {
    LightCullStatistics newest;
    for (const Lists& view : views_) {
      if (const LightCullStatistics found = view.statistics(completedFrame); found.frame >= newest.frame)
        newest = found;
    }
    return newest;
  }

 private:
  Lists& nextView() {
    constexpr std::uint64_t idleFramesKept = 64;
    const FrameClock& clock = context_.clock();
    while (views_.size() > 1 && views_.back().lastFrame + idleFramesKept <= clock.completed) views_.pop_back();
    auto view = std::ranges::find_if(views_, [&](const Lists& lists) { return lists.lastFrame != clock.current; });
    if (view == views_.end()) view = views_.emplace(view);
    view->lastFrame = clock.current;
    return *view;
  }

  // Sizes the buffers, and tells `plan` about the pool.
  void reserve(Lists& view, LightCullConstants& plan, std::uint64_t tiles) {
    const std::uint64_t cells = tiles * hlsl::tesseraClustersPerTile / 2;
    const std::uint64_t bins = std::uint64_t{plan.binCount[0]} * plan.binCount[1];
    const std::uint64_t lists = std::uint64_t{plan.listCount[0]} * plan.listCount[1] * plan.setCount;
    const std::uint64_t lights = plan.lightCount;
    context_.reserve(cellRanges_, 16 * cells, "cell depth ranges");
    context_.reserve(cellPixels_, 4 * cells, "cell pixel counts");
    context_.reserve(view.records, 16 * (2 * cells + (plan.setCount - 1) * (2 * cells + tiles)), "light grid");
    context_.reserve(transparentRanges_, 8 * bins, "transparent depth ranges");
    context_.reserve(bins_, 16 * bins * plan.setCount, "light bins");
    context_.reserve(masks_, 4 * lists * plan.wordsPerList, "light bin masks");
    context_.reserve(binLists_, 8 * lists, "light bin lists");
    context_.reserve(viewLights_, sizeof(LightBounds) * lights, "lights in view space");
    context_.reserve(counters_, sizeof(std::uint32_t) * hlsl::lightCounterCount, "light culling counters");

    // A first frame has no statistics, and is often the only one: guess generously.
    const std::uint64_t guess = cells * plan.setCount * std::min<std::uint64_t>(lights, 20) + 4 * lights + 4096;
    view.poolEntries = std::max(view.poolEntries, chosenPoolEntries_ != 0 ? chosenPoolEntries_ : guess);
    const LightCullStatistics late = view.statistics(context_.clock().completed);
    const std::uint64_t needed = late.poolEntries + late.poolEntriesMissing;
    if (needed + needed / 8 > view.poolEntries) view.poolEntries = needed + needed / 2;
    view.poolEntries = std::min(view.poolEntries, largestPool);

    plan.poolFirstUnit = divideUp(plan.lightCount, hlsl::lightPoolUnit);
    plan.poolUnits = static_cast<std::uint32_t>(view.poolEntries / hlsl::lightPoolUnit);
    const std::uint64_t bytes = std::uint64_t{4} * hlsl::lightPoolUnit * (plan.poolFirstUnit + plan.poolUnits);
    // Growth has its slack already; more could pass the limit of a typed buffer.
    if (view.pool.bytes() < bytes && bytes > 2 * largestPool) context_.retire(std::move(view.pool));
    context_.reserve(view.pool, bytes, "light indices");
  }

  void uploadTransparentRanges(const LightCullConstants& plan, const LightCullInput& input) {
    if (plan.setCount == 1) return;
    const hlsl::float2 wholeView{plan.farNearness, plan.farNearness + 1.0F};
    const bool strays = plan.grid.strayPointsUseSlices != 0;
    ranges_.assign(std::size_t{plan.binCount[0]} * plan.binCount[1], strays ? wholeView : hlsl::float2{1e30F, -1e30F});
    if (!strays) includeBoxes(input.transparent, input.view, ranges_, plan.binCount[0]);
    std::ranges::copy(ranges_, context_.write<hlsl::float2>(transparentRanges_, 0, ranges_.size()).begin());
  }

  gpu::Binding lights(const LightCullInput& input) {
    if (input.lightBuffer.count != 0) return gpu::float4s(input.lightBuffer.buffer, 2 * input.lightBuffer.first);
    context_.reserve(uploadedLights_, input.lights.size_bytes(), "lights");
    std::ranges::copy(input.lights, context_.write<LightBounds>(uploadedLights_, 0, input.lights.size()).begin());
    return gpu::float4s(uploadedLights_);
  }

  gpu::Context context_;
  gpu::Kernel binLights_;
  gpu::Kernel listBins_;
  std::array<gpu::Kernel, 2> cullTiles_;
  std::array<gpu::Kernel, 2> measure_;
  std::uint64_t chosenPoolEntries_;
  std::vector<Lists> views_;
  std::vector<hlsl::float2> ranges_;
  gpu::Resource uploadedLights_, viewLights_, transparentRanges_, cellRanges_, cellPixels_;
  gpu::Resource bins_, masks_, binLists_, counters_;
};

LightCuller::LightCuller(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t poolEntries)
    : passes_(std::make_unique<Passes>(device, descriptors, poolEntries)) {}
LightCuller::LightCuller(LightCuller&&) noexcept = default;
LightCuller& LightCuller::operator=(LightCuller&&) noexcept = default;
LightCuller::~LightCuller() = default;

LightGrid LightCuller::cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const LightCullInput& input) {
  return gpu::held(passes_).cull(list, clock, input);
}

LightCullStatistics LightCuller::statistics(std::uint64_t completedFrame) const {
  return gpu::held(passes_).statistics(completedFrame);
}

}  // namespace tessera
