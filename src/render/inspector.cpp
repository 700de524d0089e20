#include "render/inspector.hpp"

#include <algorithm>
#include <numeric>

#include "render/exposure.hpp"
#include "render/inspect_layout.h"
#include "shaders/inspect0.hpp"
#include "shaders/inspect1.hpp"
#include "shaders/inspectMultisampled0.hpp"
#include "shaders/inspectMultisampled1.hpp"

namespace tessera::render {
namespace {

constexpr std::array<gpu::Bytecode, 4> kernelCode{shaders::inspect0, shaders::inspect1, shaders::inspectMultisampled0,
                                                  shaders::inspectMultisampled1};

struct Inspected {
  float depth;
  std::uint32_t lightCount;
  std::array<std::uint32_t, hlsl::inspectListed> lightSlots;
  std::array<float, std::size_t{hlsl::inspectSide} * hlsl::inspectSide> luminances;
};
static_assert(sizeof(Inspected) == sizeof(std::uint32_t) * hlsl::inspectedWords);
static_assert(hlsl::inspectListed == PixelFindings::maxListed);

// Lamps and glints are left out.
std::optional<float> meanNits(std::span<float> luminances, float exposure) {
  const auto black = std::ranges::partition(luminances, [](float luminance) { return luminance > 0.0F; });
  const std::size_t lit = luminances.size() - black.size();
  if (lit == 0) return std::nullopt;
  const auto counted = static_cast<std::ptrdiff_t>(lit - lit / 25);
  std::nth_element(luminances.begin(), luminances.begin() + counted, black.begin());
  return std::accumulate(luminances.begin(), luminances.begin() + counted, 0.0F) / static_cast<float>(counted) /
         exposure;
}

}  // namespace

Inspector::Inspector() : readback_(sizeof(Inspected)) {}

void Inspector::record(gpu::Context& context, Targets& targets, GpuLights& lights, const LightLists& lists,
                       const FrameView& view, const RenderSettings& settings) {
  std::erase_if(questions_, [&](const auto& asked) { return asked.first + 3 < context.clock().current; });
  std::optional<glm::uvec2> pixel = settings.inspection.pixel;
  if (pixel && (pixel->x >= settings.width || pixel->y >= settings.height)) pixel.reset();
  const bool meter = settings.inspection.meter && settings.show == Show::lit;
  if (!pixel && !meter) return;
  questions_.emplace(context.clock().current, Question{pixel, meter, view});

  const glm::uvec2 place = pixel.value_or(glm::uvec2(0));
  const gpu::Constants constants = context.constants(hlsl::InspectConstants{{settings.width, settings.height},
                                                                            {place.x, place.y},
                                                                            lights.slotCount(),
                                                                            lights.recordCount() - lights.globalCount(),
                                                                            lights.globalCount()});
  context.reserve(words_, sizeof(Inspected), "findings");
  const std::size_t kind = (view.samples > 1 ? 2 : 0) + (lists.shadows ? 1 : 0);
  if (!kernels_[kind]) {
    kernels_[kind] =
        gpu::Kernel(context.device(), kernelCode[kind], 3, 1, "inspect a frame", {2, ShadowGrid::viewCount});
  }
  // Without shadows, the shader does not look at the second.
  const gpu::Borrowed grid{lists.grid.constants, lists.grid.table};
  const gpu::Borrowed shadows = lists.shadows ? gpu::Borrowed{lists.shadows->constants, lists.shadows->table} : grid;
  context.dispatch(
      *kernels_[kind], constants,
      {gpu::texture(targets.colour), gpu::texture(targets.readableDepth(context)), gpu::uints(lights.appendedSlots())},
      {gpu::uints(words_)}, {hlsl::inspectSide / 8, hlsl::inspectSide / 8}, {grid, shadows});
  readback_.record(context, words_);
}

void Inspector::report(FrameStatistics& statistics) const {
  const auto asked = questions_.find(statistics.frame);
  if (asked == questions_.end()) return;
  const auto& [pixel, meter, view] = asked->second;
  const auto found = std::make_unique<Inspected>();
  if (readback_.newest(statistics.frame, *found) != statistics.frame) return;

  if (pixel && found->depth > 0.0F) {
    const glm::dvec4 point =
        glm::dmat4(view.eyeFromPixel) * glm::dvec4(pixel->x + 0.5, pixel->y + 0.5, found->depth, 1.0);
    const auto listed = std::span(found->lightSlots).first(std::min(found->lightCount, hlsl::inspectListed));
    statistics.findings.surface = {
        *pixel, view.camera.position + glm::dvec3(point) / point.w, found->lightCount, {listed.begin(), listed.end()}};
  }
  if (meter) statistics.findings.surfaceNits = meanNits(found->luminances, exposureFactor(statistics.exposureEv100));
}

}  // namespace tessera::render
