#include "rays/survey.hpp"

#include <algorithm>

#include "gpu/check.hpp"
#include "shaders/boundCells.hpp"
#include "shaders/mergeBounds.hpp"
#include "shaders/survey.hpp"

namespace tessera::rays {
namespace {

// Beyond this, squares are made of more tiles. 65,536 lights at 1920x1080 just fit.
constexpr std::uint64_t mostWordsInSet = 1U << 25U;
constexpr std::uint64_t mostOpen = 1U << 21U;
constexpr std::uint64_t mostGroups = 32768;

}  // namespace

Survey::Survey(ID3D12Device* device)
    : boundCells_(device, shaders::boundCells, 2, 1, "bound the cells", {sceneViewCount}),
      mergeBounds_(device, shaders::mergeBounds, 1, 1, "bound the regions"),
      survey_(device, shaders::survey, 2, 3, "find hidden lights", {sceneViewCount}) {}

hlsl::HiddenLayout Survey::record(gpu::Context& context, const Input& input) {
  using gpu::divideUp, gpu::float4s, gpu::uints;
  const std::uint32_t sets = input.layout.fragmentCapacity != 0 ? 2 : 1;
  const auto countAt = [&](std::uint32_t level) {
    const std::uint32_t cells = 1U << 2 * level;
    return hlsl::uint2{divideUp(input.layout.cellCount[0], cells), divideUp(input.layout.cellCount[1], cells)};
  };
  const auto regionsAt = [&](std::uint32_t level) { return std::uint64_t{countAt(level)[0]} * countAt(level)[1]; };
  const auto boundsAt = [&](std::uint32_t level) { return float4s(level == 0 ? input.cellBounds : bounds_[level]); };
  std::uint32_t blockLevel = 2;
  while (regionsAt(blockLevel) * input.lightCount > mostWordsInSet) ++blockLevel;
  std::uint32_t top = blockLevel;
  while (regionsAt(top) > 4) ++top;

  const hlsl::HiddenLayout hidden{countAt(blockLevel), 2 * (blockLevel - 2), sets};
  const std::uint64_t pairsInRegion = std::uint64_t{sets} * input.lightCount;
  const auto wordCount = static_cast<std::uint32_t>(regionsAt(blockLevel) * pairsInRegion);
  const auto capacity = static_cast<std::uint32_t>(std::min<std::uint64_t>(wordCount, mostOpen));
  context.reserve(words, std::uint64_t{4} * wordCount, "hidden lights");
  context.fill(words, 0, 0, wordCount);
  for (gpu::Resource& queue : open_) context.reserve(queue, std::uint64_t{8} * capacity, "open lights");
  const auto constantsAt = [&](std::uint32_t level, std::uint32_t groups) {
    return context.constants(hlsl::RegionConstants{hidden, countAt(level), countAt(level - 1), level, input.lightCount,
                                                   level == top ? 1U : 0U, capacity, groups * TRACER_THREADS});
  };

  const auto [columns, rows] = countAt(0);
  context.dispatch(boundCells_, input.scene.constants, {uints(input.receivers), float4s(open_[0])}, {boundsAt(0)},
                   {divideUp(columns, 8), divideUp(rows, 8), sets}, {input.scene});
  for (std::uint32_t level = 1; level < top; ++level) {
    context.reserve(bounds_[level], sizeof(hlsl::float4) * hlsl::boundRows * sets * regionsAt(level), "region bounds");
    context.dispatch(mergeBounds_, constantsAt(level, 0), {boundsAt(level - 1)}, {boundsAt(level)},
                     {divideUp(countAt(level)[0], 8), divideUp(countAt(level)[1], 4), sets});
  }
  for (std::uint32_t level = top; level >= blockLevel; --level) {
    const std::uint64_t threads = 16 * regionsAt(level) * pairsInRegion;
    const auto groups = static_cast<std::uint32_t>(std::min(divideUp(threads, TRACER_THREADS), mostGroups));
    context.dispatch(survey_, constantsAt(level, groups), {boundsAt(level - 1), uints(open_[level % 2])},
                     {uints(words), uints(open_[1 - level % 2]), uints(input.counters)}, {groups}, {input.scene});
  }
  return hidden;
}

}  // namespace tessera::rays
