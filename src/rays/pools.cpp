#include "rays/pools.hpp"

#include <algorithm>

#include "gpu/binding.hpp"
#include "gpu/check.hpp"

namespace tessera::rays {

std::uint64_t mostEntries(const hlsl::TesseraShadowLayout& layout, std::uint32_t lights) {
  // A group has 8x8 patches, and takes whole units of as many entries.
  const auto inGroups = [&](std::size_t axis) { return std::uint64_t{gpu::alignUp(layout.cellCount[axis], 8)}; };
  return 2 * inGroups(0) * inGroups(1) * lights;
}

PoolSizes wantedIn(const Counters& counters) {
  return {.entries = std::uint64_t{counters[hlsl::counterEntries]} * hlsl::entryUnit,
          .shadows = std::uint64_t{counters[hlsl::counterShadows]} * hlsl::entryUnit,
          .candidates = counters[hlsl::counterCandidates],
          .fragments = (std::uint64_t{counters[hlsl::counterFullestFragments]} + 1) * hlsl::tesseraFragmentCounters,
          .transparentPatches = counters[hlsl::counterTransparentPatches]};
}

PoolSizes guessedFor(const ShadowInput& input, const hlsl::TesseraShadowLayout& layout, std::uint32_t lights) {
  const double cells = static_cast<double>(layout.cellCount[0]) * layout.cellCount[1];
  // In a small picture each cell holds much of the scene, and there is memory for all that it could want.
  const double roomy = std::max(1.0, 32768 / cells);
  const double layers = std::min(input.transparentLayers, 4.0F) * roomy;
  const double patches = cells * (1.25 + 1.25 * layers);
  const double seen = std::max(input.lightsPerPixel, 16.0F) * roomy;
  const double most = static_cast<double>(mostEntries(layout, lights)) * (1 + layers);
  const auto each = [&](double count) { return input.everyRay ? 0.0 : std::min(patches * count, most); };
  const double tints = layers > 0 ? 16 * patches * layout.samples / 4 : 0;
  const auto size = [](double value) { return static_cast<std::uint64_t>(value); };
  return {.entries = size(each(2.5 * seen) + tints),
          .shadows = size(each(seen)),
          .candidates = size(2 * each(seen)),
          .fragments = size(16 * 1.25 * cells * layers),
          .transparentPatches = size(1.25 * cells * layers)};
}

PoolSizes grown(PoolSizes sizes, const PoolSizes& wanted, const PoolSizes& least,
                const hlsl::TesseraShadowLayout& layout) {
  const auto grow = [&](std::uint64_t PoolSizes::* pool, std::uint64_t most) {
    const std::uint64_t needed = wanted.*pool;
    if (needed + needed / 8 > sizes.*pool) sizes.*pool = needed + needed / 2;
    sizes.*pool = std::min(std::max(sizes.*pool, least.*pool), most);
  };
  const std::uint64_t opaquePatches = std::uint64_t{2} * layout.cellCount[0] * layout.cellCount[1];
  grow(&PoolSizes::entries, gpu::mostBufferElements);
  // Shadows are written a word at a time.
  grow(&PoolSizes::shadows, gpu::mostBufferElements / 4 / layout.shadowRows);
  grow(&PoolSizes::candidates, gpu::mostBufferElements);
  grow(&PoolSizes::fragments, gpu::mostBufferElements / 2);
  grow(&PoolSizes::transparentPatches,
       std::min(gpu::mostBufferElements / 32, gpu::mostBufferElements / hlsl::boundRows - opaquePatches));
  return sizes;
}

}  // namespace tessera::rays
