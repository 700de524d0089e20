#include "rays/pools.hpp"

#include <algorithm>

#include "gpu/binding.hpp"
#include "gpu/check.hpp"

namespace tessera::rays {
namespace {

// With all that goes with them, these take about 300 MB.
constexpr std::uint64_t mostDraftShadows = 6U << 20U;
constexpr std::uint64_t mostBands = 256;
constexpr std::uint32_t mostFirstBands = 32;

}  // namespace

std::uint32_t opaqueBlockCount(const hlsl::TesseraShadowLayout& layout) {
  return 2 * gpu::divideUp(layout.cellCount[0], 8) * gpu::divideUp(layout.cellCount[1], 8);
}

std::uint64_t mostEntries(const hlsl::TesseraShadowLayout& layout, std::uint32_t lights) {
  static_assert(BLOCK_PATCHES % hlsl::entryUnit == 0, "a block takes whole units");
  return std::uint64_t{BLOCK_PATCHES} * opaqueBlockCount(layout) * lights;
}

PoolSizes wantedIn(const Counters& counters) {
  const auto inUnits = [&](std::uint32_t counter) { return std::uint64_t{counters[counter]} * hlsl::entryUnit; };
  const std::uint64_t bands = counters[hlsl::counterBands];
  return {.entries = inUnits(hlsl::counterEntries),
          .shadows = inUnits(hlsl::counterShadows),
          .fragments = (std::uint64_t{counters[hlsl::counterFullestFragments]} + 1) * hlsl::tesseraFragmentCounters,
          .transparentPatches = counters[hlsl::counterTransparentPatches],
          .draftEntries = bands * inUnits(hlsl::counterFullestDrafts),
          .draftShadows = bands * inUnits(hlsl::counterFullestDrafts + 1),
          .candidates = bands * counters[hlsl::counterFullestDrafts + 2]};
}

PoolSizes guessedFor(const ShadowInput& input, const hlsl::TesseraShadowLayout& layout, std::uint32_t lights) {
  const double cells = static_cast<double>(layout.cellCount[0]) * layout.cellCount[1];
  // In a small picture each cell holds much of the scene, and there is memory for all that it could want.
  const double roomy = std::max(1.0, 32768 / cells);
  const double layers = std::min(input.transparentLayers, 4.0F);
  const double patches = cells * (1.25 + 1.25 * layers);
  const double seen = input.lightsPerPixel;
  const double most = static_cast<double>(mostEntries(layout, lights)) * (1 + layers * roomy);
  const auto each = [&](double count) {
    return input.everyRay ? 0.0 : std::min(patches * std::max(count, 16 * roomy), most);
  };
  const double tints = layers > 0 ? 16 * patches * layout.samples / 4 : 0;
  const auto size = [](double value) { return static_cast<std::uint64_t>(value); };
  return {.entries = size(std::min(2 * each(seen), most) + tints),
          .shadows = size(each(seen / 2)),
          .fragments = size(16 * 1.25 * cells * layers * roomy),
          .transparentPatches = size(1.25 * cells * layers * roomy),
          .draftEntries = size(2 * each(seen)),
          .draftShadows = size(each(seen)),
          .candidates = size(2 * each(seen))};
}

PoolSizes grown(PoolSizes sizes, const PoolSizes& wanted, const PoolSizes& least,
                const hlsl::TesseraShadowLayout& layout) {
  const auto grow = [&](std::uint64_t PoolSizes::* pool, std::uint64_t most) {
    const std::uint64_t needed = wanted.*pool;
    if (needed + needed / 4 > sizes.*pool) sizes.*pool = needed + needed / 2;
    sizes.*pool = std::min(std::max(sizes.*pool, least.*pool), most);
  };
  const std::uint64_t opaquePatches = std::uint64_t{2} * layout.cellCount[0] * layout.cellCount[1];
  grow(&PoolSizes::entries, gpu::mostBufferElements);
  grow(&PoolSizes::shadows, gpu::mostBufferElements / 2 / layout.shadowRows);
  grow(&PoolSizes::fragments, gpu::mostBufferElements / 2);
  grow(&PoolSizes::transparentPatches,
       std::min(gpu::mostBufferElements / 32, gpu::mostBufferElements / hlsl::boundRows - opaquePatches));
  grow(&PoolSizes::draftEntries, 2 * mostDraftShadows);
  grow(&PoolSizes::draftShadows, mostDraftShadows);
  grow(&PoolSizes::candidates, 3 * mostDraftShadows);
  return sizes;
}

std::uint32_t bandsFor(const PoolSizes& wanted, const PoolSizes& sizes) {
  const auto bandsOf = [&](std::uint64_t PoolSizes::* pool) {
    const bool fits = wanted.*pool <= sizes.*pool;
    return fits ? 1 : gpu::divideUp(wanted.*pool + wanted.*pool / 2, std::max<std::uint64_t>(sizes.*pool, 1));
  };
  const std::uint64_t bands = std::max(bandsOf(&PoolSizes::draftEntries), bandsOf(&PoolSizes::draftShadows));
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(bands, 1, mostBands));
}

std::uint32_t firstBandsFor(const PoolSizes& guessed, const PoolSizes& sizes, const hlsl::TesseraShadowLayout& layout,
                            std::uint32_t lights) {
  // Beside those that are seen, plain walls leave one light in a hundred to the beams, and divided ones more.
  const std::uint64_t most = mostEntries(layout, lights) + guessed.transparentPatches * lights;
  const std::uint64_t shadows = std::min(3 * guessed.draftShadows + most / 12, most);
  return std::min(bandsFor({.draftShadows = shadows}, sizes), mostFirstBands);
}

}  // namespace tessera::rays
