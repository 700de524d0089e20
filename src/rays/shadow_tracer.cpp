#include <algorithm>
#include <bit>
#include <optional>
#include <tessera/shadow_tracer.hpp>
#include <tuple>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "gpu/readback.hpp"
#include "lights/light_input.hpp"
#include "rays/caster_store.hpp"
#include "rays/first_hit.hpp"
#include "rays/pools.hpp"
#include "rays/survey.hpp"
#include "rays/view_layout.hpp"
#include "shaders/boundPatches.hpp"
#include "shaders/copyDepth.hpp"
#include "shaders/copyDepthMultisampled.hpp"
#include "shaders/draftLists.hpp"
#include "shaders/finishLists.hpp"
#include "shaders/gatherFragments.hpp"
#include "shaders/settleSamples.hpp"
#include "shaders/traceBeams.hpp"
#include "shaders/traceRays.hpp"

namespace tessera {
namespace {

using gpu::divideUp, gpu::float4s, gpu::uint4s, gpu::uints;
using rays::sceneViewCount;

static_assert(sizeof(ShadowLight) == 16, "shaders read it as a float4");

constexpr UINT gridViewCount = 2;
constexpr std::uint64_t mostGroups = 65535;

gpu::DepthInfo check(const ShadowInput& input) {
  gpu::validate(input.view);
  const gpu::DepthInfo depth = gpu::describeDepth(input.depth, input.view.viewport);
  gpu::require(depth.samples <= 8, "shadows are traced for at most 8 samples a pixel", ErrorKind::limit);
  gpu::require(std::isfinite(input.origin[0] + input.origin[1] + input.origin[2]), "the origin is not finite");
  gpu::require(input.transparentLayers >= 0.0F && input.lightsPerPixel >= 0.0F, "a guess must not be negative");
  return depth;
}

gpu::Groups inRows(std::uint32_t groups) {
  return {std::min(groups, hlsl::groupsInRow), divideUp(groups, hlsl::groupsInRow)};
}

std::uint64_t twoWordsAt(const rays::Counters& counters, std::uint32_t first) {
  return counters[first] | std::uint64_t{counters[first + 1]} << 32U;
}

}  // namespace

class ShadowTracer::Passes {
 public:
  Passes(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t poolEntries)
      : context_(device, descriptors, descriptorCount),
        copyDepth_{gpu::Kernel(device, shaders::copyDepth, 1, 2, "copy depth"),
                   gpu::Kernel(device, shaders::copyDepthMultisampled, 1, 2, "copy multisampled depth")},
        boundPatches_(device, shaders::boundPatches, 1, 3, "bound the patches", {sceneViewCount, gridViewCount}),
        draftLists_(device, shaders::draftLists, 2, 4, "draft the lists", {sceneViewCount, gridViewCount}),
        traceBeams_(device, shaders::traceBeams, 1, 4, "trace beams", {sceneViewCount}),
        settleSamples_(device, shaders::settleSamples, 4, 4, "settle samples", {sceneViewCount}),
        traceRays_(device, shaders::traceRays, 5, 3, "trace rays", {sceneViewCount}),
        finishLists_(device, shaders::finishLists, 4, 4, "finish the lists", {sceneViewCount}),
        chosenPoolEntries_(poolEntries) {}

  ShadowReceivers begin(ID3D12GraphicsCommandList* list, const FrameClock& clock, rays::CasterStore& casters,
                        const ShadowInput& input) {
    const gpu::DepthInfo depth = check(input);
    const std::uint32_t lightCount = checkedLightCount(input.lights.size(), input.lightBuffer, sizeof(ShadowLight));
    context_.begin(list, clock);
    const gpu::Marker marker(list, "Tessera: prepare shadows");
    casters_ = nullptr;
    casters.upload(context_);
    layout_ = rays::layoutOf(input, depth, casters.instances.anchor());
    layout_.rootTags = casters.rootTags();
    const auto [x, y, z] = input.origin;
    layout_.eyeIsOutdoors =
        rays::isOutdoors(casters, {x + layout_.eye[0], y + layout_.eye[1], z + layout_.eye[2]}) ? 1 : 0;
    trace_ = {.lightCount = lightCount, .everyRay = input.everyRay ? 1U : 0U};
    sizePools(input);
    reserve();
    takeLights(input);
    constants_ = context_.constants(layout_);

    const auto [columns, rows] = layout_.cellCount;
    context_.dispatch(copyDepth_[depth.samples > 1 ? 1 : 0], constants_, {gpu::texture(input.depth, 0, 1)},
                      {gpu::layers(nearnesses_), uints(counters_)}, {columns / 4, rows / 4, layout_.shadowRows});
    if (layout_.fragmentCapacity != 0) context_.fill(receivers_, 0, 0, receiverWords());
    const ShadowReceivers receivers{
        constants_, context_.table({gpu::layers(nearnesses_)},
                                   {uints(receivers_), uint4s(fragments_), uints(fragmentSamples_)}, gpu::shaderRead)};
    context_.list();
    casters_ = &casters;
    return receivers;
  }

  HiddenLights findHidden(ID3D12GraphicsCommandList* list) {
    resume(list);
    if (trace_.everyRay != 0 || trace_.lightCount == 0 || trace_.hidden.sets != 0) return hidden();
    const gpu::Marker marker(list, "Tessera: find hidden lights");
    if (!survey_) survey_.emplace(context_.device());
    trace_.hidden = survey_->record(context_, {layout_, scene(), trace_.lightCount, receivers_, counters_, bounds_});
    context_.transition(survey_->words, gpu::computeRead);
    context_.list();
    return hidden();
  }

  ShadowGrid trace(ID3D12GraphicsCommandList* list, const LightGrid& lightGrid) {
    gpu::require(lightGrid.constants != 0, "trace() needs the LightGrid that LightCuller::cull() gave");
    resume(list);
    const gpu::Marker marker(list, "Tessera: trace shadows");
    const gpu::Constants constants = context_.constants(trace_);
    const gpu::Borrowed grid{lightGrid.constants, lightGrid.table};
    const gpu::Borrowed casters = scene();
    const gpu::Groups cells{divideUp(layout_.cellCount[0], 8), divideUp(layout_.cellCount[1], 8)};
    if (layout_.fragmentCapacity != 0) {
      if (!gather_) {
        gather_ = gpu::Kernel(context_.device(), shaders::gatherFragments, 2, 4, "gather transparent fragments",
                              {sceneViewCount, gridViewCount});
      }
      context_.dispatch(*gather_, constants, {uints(receivers_), uint4s(fragments_)},
                        {uints(fragmentSamples_), float4s(transparentNearnesses_), uints(patches_), uints(counters_)},
                        cells, {casters, grid});
    }
    context_.dispatch(boundPatches_, constants, {float4s(transparentNearnesses_)},
                      {uints(patches_), float4s(bounds_), uints(counters_)}, inRows(blockCount()), {casters, grid});
    for (trace_.band = 0; trace_.band < trace_.bandCount; ++trace_.band) traceBand(casters, grid);
    readback_.record(context_, counters_);

    rays::CasterStore& store = *std::exchange(casters_, nullptr);
    const bool sure = isSureToFit(store);
    if (!sure) context_.transition(counters_, D3D12_RESOURCE_STATE_PREDICATION);
    const ShadowGrid result{
        constants_,
        context_.table(
            {gpu::layers(nearnesses_), uint4s(store.slots), uint4s(store.instanceRecords.buffer()),
             uint4s(store.surfaces.records.buffer()), uint4s(store.surfaces.texels), lights_, uint4s(patches_),
             uints(lists_), uint4s(shadows_), uints(receivers_), uint4s(fragments_), uints(fragmentSamples_)},
            {}, gpu::shaderRead),
        {sure ? nullptr : counters_.get(), 4 * hlsl::counterRanOut}};
    context_.list();
    return result;
  }

  [[nodiscard]] ShadowStatistics statistics(std::uint64_t completedFrame) const {
    rays::Counters counters{};
    ShadowStatistics result{.frame = readback_.newest(completedFrame, counters)};
    result.lightsPerPixel = static_cast<double>(twoWordsAt(counters, hlsl::counterListLengths)) /
                            std::max(counters[hlsl::counterSamples], 1U);
    result.beams = counters[hlsl::counterBeams];
    result.rays = twoWordsAt(counters, hlsl::counterRays);
    result.poolRanOut = counters[hlsl::counterRanOut] == 1;
    return result;
  }

 private:
  void resume(ID3D12GraphicsCommandList* list) {
    gpu::require(casters_ != nullptr, "call ShadowTracer::begin() first, once for each trace()");
    context_.begin(list, context_.clock());
  }

  void traceBand(const gpu::Borrowed& casters, const gpu::Borrowed& grid) {
    const gpu::Constants constants = context_.constants(trace_);
    const gpu::Groups blocks = inRows(divideUp(blockCount(), trace_.bandCount));
    if (trace_.everyRay == 0) {
      context_.dispatch(
          draftLists_, constants, {uint4s(patches_), uints(trace_.hidden.sets != 0 ? survey_->words : receivers_)},
          {uints(draftRecords_), uints(drafts_), uints(draftShadows_), uints(counters_)}, blocks, {casters, grid});
      context_.dispatch(traceBeams_, constants, {float4s(bounds_)},
                        {uints(draftShadows_), uints(jobs_), uints(candidates_), uints(counters_)}, {trace_.beamGroups},
                        {casters});
      context_.dispatch(settleSamples_, constants,
                        {uints(candidates_), uints(patches_), float4s(transparentNearnesses_), float4s(bounds_)},
                        {uints(draftShadows_), uints(jobs_), uints(queue_), uints(counters_)}, {trace_.settleGroups},
                        {casters});
      context_.dispatch(
          traceRays_, constants,
          {uints(queue_), uints(jobs_), uints(candidates_), uints(patches_), float4s(transparentNearnesses_)},
          {uints(draftShadows_), uints(lists_), uints(counters_)}, {trace_.rayGroups}, {casters});
    }
    context_.dispatch(finishLists_, constants,
                      {uints(draftRecords_), uints(drafts_), uint4s(draftShadows_), float4s(bounds_)},
                      {uints(patches_), uints(lists_), uint4s(shadows_), uints(counters_)}, blocks, {casters});
  }

  [[nodiscard]] std::uint32_t blockCount() const {
    return rays::opaqueBlockCount(layout_) + divideUp(trace_.transparentPatches, BLOCK_PATCHES);
  }
  [[nodiscard]] std::uint64_t cellCount() const { return std::uint64_t{layout_.cellCount[0]} * layout_.cellCount[1]; }
  [[nodiscard]] std::uint64_t patchCount() const { return 2 * cellCount() + trace_.transparentPatches; }
  [[nodiscard]] std::uint64_t receiverWords() const { return hlsl::tesseraFragmentCounters + (2 + 16) * cellCount(); }

  [[nodiscard]] bool isSureToFit(const rays::CasterStore& store) const {
    return trace_.everyRay == 0 && layout_.fragmentCapacity == 0 && !store.surfaces.anyTints() &&
           std::min({pools_.entries, pools_.shadows, pools_.draftEntries, pools_.draftShadows}) >=
               rays::mostEntries(layout_, trace_.lightCount);
  }

  void sizePools(const ShadowInput& input) {
    rays::Counters counters{};
    const Kind kind{layout_.cellCount, std::bit_width(trace_.lightCount), input.everyRay};
    if (std::exchange(kind_, kind) != kind) kindSince_ = context_.clock().current;
    const bool known = readback_.newest(context_.clock().completed, counters) >= kindSince_;
    const std::uint64_t chosen = chosenPoolEntries_;
    const rays::PoolSizes least = chosen != 0 ? rays::PoolSizes{chosen, chosen, chosen, chosen, chosen, chosen, chosen}
                                              : rays::guessedFor(input, layout_, trace_.lightCount);
    const rays::PoolSizes wanted = rays::wantedIn(counters);
    pools_ = rays::grown(pools_, wanted, least, layout_);
    const std::uint32_t bands = std::max({rays::bandsFor(wanted, pools_), rays::bandsFor(least, pools_),
                                          known ? 1 : rays::firstBandsFor(least, pools_, layout_, trace_.lightCount)});
    trace_.bandCount = input.everyRay || trace_.lightCount == 0 ? 1 : std::min(bands, rays::opaqueBlockCount(layout_));

    const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
    trace_.entryUnits = narrow(pools_.entries / hlsl::entryUnit);
    trace_.shadowUnits = narrow(pools_.shadows / hlsl::entryUnit);
    trace_.draftEntryUnits = narrow(pools_.draftEntries / hlsl::entryUnit);
    trace_.draftShadowUnits = narrow(pools_.draftShadows / hlsl::entryUnit);
    trace_.candidateWords = narrow(pools_.candidates);
    // The kernels loop, so any number of groups does all the work.
    trace_.settleGroups = narrow(std::min<std::uint64_t>(divideUp(cellCount(), trace_.bandCount), mostGroups));
    trace_.beamGroups = std::clamp(trace_.draftShadowUnits, 1U, trace_.settleGroups);
    trace_.rayGroups = divideUp(trace_.settleGroups, 2);
    if (input.transparentLayers == 0.0F) return;
    gpu::require(receiverWords() <= gpu::mostBufferElements,
                 "transparent surfaces get shadows in at most 119 million pixels: use a smaller image, or no shadows",
                 ErrorKind::limit);
    layout_.fragmentCapacity = narrow(std::max<std::uint64_t>(pools_.fragments, 1));
    layout_.firstPixelWord = narrow(hlsl::tesseraFragmentCounters + 2 * cellCount());
    trace_.transparentPatches = narrow(pools_.transparentPatches);
  }

  void reserve() {
    const std::uint64_t fragments = layout_.fragmentCapacity;
    const std::uint64_t rows = layout_.shadowRows;
    context_.reserve(counters_, sizeof(rays::Counters), "shadow counters");
    context_.reserve(patches_, 16 * patchCount(), "patches");
    context_.reserve(bounds_, 16 * hlsl::boundRows * patchCount(), "patch bounds");
    context_.reserve(lists_, 4 * pools_.entries, "visible lights");
    context_.reserve(shadows_, 16 * rows * pools_.shadows, "shadows");
    context_.reserve(draftRecords_, 8 * patchCount(), "patches' drafts");
    context_.reserve(drafts_, 4 * pools_.draftEntries, "drafts of lists");
    context_.reserve(draftShadows_, 16 * rows * pools_.draftShadows, "drafts of shadows");
    context_.reserve(jobs_, 16 * rows * pools_.draftShadows, "open shadows");
    context_.reserve(queue_, 4 * pools_.draftShadows, "shadows that need rays");
    context_.reserve(candidates_, 4 * pools_.candidates, "candidates for rays");
    context_.reserve(receivers_, fragments != 0 ? 4 * receiverWords() : 0, "transparent receivers");
    context_.reserve(fragments_, 16 * fragments, "transparent fragments");
    context_.reserve(fragmentSamples_, 4 * fragments, "transparent fragments' samples");
    context_.reserve(transparentNearnesses_, 16 * 16 * rows * trace_.transparentPatches, "transparent patches");

    const std::array shape{layout_.cellCount[0], layout_.cellCount[1], layout_.samples};
    if (nearnesses_ && shape == nearnessShape_) return;
    context_.retire(std::move(nearnesses_));
    // With simultaneous access it passes between queues as a buffer does.
    nearnesses_ = gpu::createTexture(
        context_.device(),
        {.width = 4 * shape[0],
         .height = 4 * shape[1],
         .format = layout_.samples == 1 ? DXGI_FORMAT_R32_FLOAT : DXGI_FORMAT_R32G32B32A32_FLOAT,
         .flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS | D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS,
         .layers = static_cast<std::uint16_t>(rows)},
        "the samples' nearness");
    nearnessShape_ = shape;
  }

  void takeLights(const ShadowInput& input) {
    if (input.lightBuffer.count != 0) {
      lights_ = float4s(input.lightBuffer.buffer, input.lightBuffer.first);
      return;
    }
    context_.reserve(uploadedLights_, input.lights.size_bytes(), "shadow lights");
    std::ranges::copy(input.lights, context_.write<ShadowLight>(uploadedLights_, 0, input.lights.size()).begin());
    lights_ = float4s(uploadedLights_);
  }

  gpu::Borrowed scene() {
    return {
        constants_,
        context_.table({gpu::layers(nearnesses_), uint4s(casters_->slots), uint4s(casters_->instanceRecords.buffer()),
                        uint4s(casters_->surfaces.records.buffer()), uint4s(casters_->surfaces.texels), lights_},
                       {}, gpu::shaderRead)};
  }

  [[nodiscard]] HiddenLights hidden() const {
    if (trace_.hidden.sets == 0) return {};
    return {survey_->words.get(), trace_.lightCount, layout_.viewportSize,
            std::bit_cast<std::array<std::uint32_t, 4>>(trace_.hidden)};
  }

  gpu::Context context_;
  std::array<gpu::Kernel, 2> copyDepth_;
  gpu::Kernel boundPatches_, draftLists_, traceBeams_, settleSamples_, traceRays_, finishLists_;
  std::optional<gpu::Kernel> gather_;
  std::optional<rays::Survey> survey_;
  gpu::Readback readback_{sizeof(rays::Counters)};
  std::uint32_t chosenPoolEntries_;
  rays::PoolSizes pools_;
  // Statistics tell little about a view of another size, number of lights or mode.
  using Kind = std::tuple<hlsl::uint2, int, bool>;
  Kind kind_;
  std::uint64_t kindSince_ = 0;

  // Of the view between begin() and trace().
  rays::CasterStore* casters_ = nullptr;
  hlsl::TesseraShadowLayout layout_{};
  hlsl::TraceConstants trace_{};
  gpu::Constants constants_ = 0;
  gpu::Binding lights_;

  std::array<std::uint32_t, 3> nearnessShape_{};
  gpu::Resource nearnesses_, uploadedLights_, counters_, patches_, bounds_, lists_, shadows_;
  gpu::Resource draftRecords_, drafts_, draftShadows_, jobs_, queue_, candidates_;
  gpu::Resource receivers_, fragments_, fragmentSamples_, transparentNearnesses_;
};

ShadowTracer::ShadowTracer(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t poolEntries)
    : passes_(std::make_unique<Passes>(device, descriptors, poolEntries)) {}
ShadowTracer::ShadowTracer(ShadowTracer&&) noexcept = default;
ShadowTracer& ShadowTracer::operator=(ShadowTracer&&) noexcept = default;
ShadowTracer::~ShadowTracer() = default;

ShadowReceivers ShadowTracer::begin(ID3D12GraphicsCommandList* list, const FrameClock& clock, Casters& casters,
                                    const ShadowInput& input) {
  return gpu::held(passes_).begin(list, clock, casters.store(), input);
}

HiddenLights ShadowTracer::findHidden(ID3D12GraphicsCommandList* list) {
  return gpu::held(passes_).findHidden(list);
}

ShadowGrid ShadowTracer::trace(ID3D12GraphicsCommandList* list, const LightGrid& grid) {
  return gpu::held(passes_).trace(list, grid);
}

ShadowStatistics ShadowTracer::statistics(std::uint64_t completedFrame) const {
  return gpu::held(passes_).statistics(completedFrame);
}

}  // namespace tessera
