#include "render/light_lists.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "tessera/light_grid_layout.h"

namespace tessera::render {
namespace {

// Culling reads every depth sample, which costs about as much as finding two lights out of range.
constexpr std::size_t mostLightsUnculled = 2;

std::vector<Box> shifted(std::span<const Box> boxes, const glm::vec3& shift) {
  const auto move = [&](const Float3& point) { return plain(std::bit_cast<glm::vec3>(point) + shift); };
  std::vector<Box> moved;
  for (const Box& box : boxes) moved.push_back({move(box.low), move(box.high)});
  return moved;
}

}  // namespace

LightLists::LightLists(ID3D12Device* device, Heaps& heaps, std::uint32_t poolEntries)
    : culler_(device, heaps.takeRange(LightCuller::descriptorCount), poolEntries) {}

LightGrid LightLists::build(gpu::Context& context, GpuLights& lights, Targets& targets,
                            std::span<const Box> transparent, const FrameView& view, const FrameView& culling,
                            const RenderSettings& settings) {
  lightsEverywhere_ = lights.globalCount();
  // The heat map is asked where lights reach.
  if (auto few = lights.listable(mostLightsUnculled); few && settings.show != Show::lights) {
    lightsEverywhere_ += static_cast<std::uint32_t>(few->size());
    return listForAll(context, std::move(*few));
  }
  std::vector<Box> moved;
  if (const glm::vec3 shift = culling.camera.position - view.camera.position; shift != glm::vec3(0.0F)) {
    transparent = moved = shifted(transparent, shift);
  }
  const LightCullInput input{.view = view.passView,
                             .depth = targets.readableDepth(context),
                             .lightBuffer = lights.bounds(context),
                             .transparent = transparent,
                             .shadingPoint = ShadingPoint::listDepth,
                             .everyLight = settings.lighting == Lighting::brute};
  return culler_.cull(context.list(), context.clock(), input);
}

// A grid whose one cell and one slice hold the whole view.
LightGrid LightLists::listForAll(gpu::Context& context, std::vector<std::uint32_t> indices) {
  // A pixel's centre can lie off its triangle, at the depth of infinity.
  constexpr auto farthest = std::bit_cast<std::uint32_t>(1e-12F);
  constexpr auto nearest = std::bit_cast<std::uint32_t>(1.0F);
  const auto count = static_cast<std::uint32_t>(indices.size());
  const hlsl::uint4 cell{0, count, farthest, nearest};
  const std::array<hlsl::uint4, 4> records{cell, cell, {farthest, nearest, 0, 0}, {0, count, 0, 0}};
  context.reserve(indices_, sizeof(std::uint32_t) * mostLightsUnculled, "the one light list");
  if (context.reserve(records_, sizeof records, "the grid of the one light list") || indices != listed_) {
    std::ranges::copy(records, context.write<hlsl::uint4>(records_, 0, records.size()).begin());
    std::ranges::copy(indices, context.write<std::uint32_t>(indices_, 0, count).begin());
    listed_ = std::move(indices);
  }
  const hlsl::TesseraLightGridLayout grid{
      .depthSign = 1.0F, .firstTransparentRecord = 2, .cellShift = 31, .tileShift = 31};
  return {context.constants(grid), context.table({gpu::uint4s(records_), gpu::uints(indices_)}, {}, gpu::shaderRead)};
}

void LightLists::report(FrameStatistics& statistics) const {
  const LightCullStatistics culled = culler_.statistics(statistics.frame);
  const bool ran = culled.frame == statistics.frame;
  if (ran) statistics.lightsPerPixel += culled.lightsPerPixel;
  if ((ran ? culled.coveredPixels : statistics.objectsDrawn) == 0) statistics.lightsPerPixel = 0.0;
  statistics.lightPoolRanOut = ran && culled.poolEntriesMissing != 0;
}

}  // namespace tessera::render
