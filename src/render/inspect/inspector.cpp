#include "render/inspect/inspector.hpp"

#include <algorithm>

#include "render/inspect/pick_layout.h"
#include "shaders/ghost.hpp"
#include "shaders/pick00.hpp"
#include "shaders/pick01.hpp"
#include "shaders/pick10.hpp"
#include "shaders/pick11.hpp"
#include "shaders/views_variants.hpp"

namespace tessera::render {
namespace {

// By whether there are several samples, and then by whether there are shadows.
constexpr std::array<gpu::Bytecode, 4> kernelCode{shaders::pick00, shaders::pick01, shaders::pick10, shaders::pick11};
constexpr Overlay ghost{shaders::ghost, /*throughWalls=*/true};

struct Picked {
  float depth;
  std::uint32_t lightCount;
  std::array<std::uint32_t, PixelFindings::maxListed> lightSlots;
};
static_assert(offsetof(Picked, lightSlots) == sizeof(std::uint32_t) * hlsl::pickedSlotWords);

}  // namespace

constexpr SurfaceProgram viewsProgram{"inspect/views.hlsl", viewsVariants, LeftRays::ignores, /*showsTheNearest=*/true};

Inspector::Inspector(Shading& shading, GpuLights& lights)
    : shading_(shading), lights_(lights), readback_(sizeof(Picked)) {}

void Inspector::redrawIfFrozen(const Recording& frame, const Draws& opaque) {
  if (!frame.settings.inspection.cullingCamera) return;
  frame.targets.clearDepth(frame.context);
  shading_.drawDepth(frame, frame.view, opaque, "depth_again");
}

void Inspector::showCulled(const Recording& frame, const Draws& culled) {
  shading_.drawOverlay(frame, culled, ghost);
}

void Inspector::pick(const Recording& frame, const LightLists& lists) {
  gpu::Context& context = frame.context;
  std::erase_if(questions_, [&](const auto& asked) { return asked.first + 3 < context.clock().current; });
  const std::optional<glm::uvec2>& pixel = frame.settings.inspection.pixel;
  if (!pixel || pixel->x >= frame.settings.width || pixel->y >= frame.settings.height) return;
  questions_.emplace(context.clock().current, Question{*pixel, frame.view});

  const gpu::Constants constants = context.constants(hlsl::PickConstants{
      {pixel->x, pixel->y}, lights_.slotCount(), lights_.recordCount() - lights_.globalCount(), lights_.globalCount()});
  context.reserve(words_, sizeof(Picked), "findings");
  const std::size_t kind = (frame.view.samples > 1 ? 2 : 0) + (lists.shadows ? 1 : 0);
  if (!kernels_[kind]) {
    kernels_[kind] = gpu::Kernel(context.device(), kernelCode[kind], 2, 1, "pick a pixel", {2, ShadowGrid::viewCount});
  }
  // Without shadows, the shader does not look at the second.
  const gpu::Borrowed grid{lists.grid.constants, lists.grid.table};
  const gpu::Borrowed shadows = lists.shadows ? gpu::Borrowed{lists.shadows->constants, lists.shadows->table} : grid;
  context.dispatch(*kernels_[kind], constants,
                   {gpu::texture(frame.targets.readableDepth(context)), gpu::uints(lights_.appendedSlots())},
                   {gpu::uints(words_)}, {PixelFindings::maxListed / 64}, {grid, shadows});
  readback_.record(context, words_);
}

void Inspector::report(FrameStatistics& statistics) const {
  const auto asked = questions_.find(statistics.frame);
  if (asked == questions_.end()) return;
  const auto& [pixel, view] = asked->second;
  Picked found{};
  if (readback_.newest(statistics.frame, found) != statistics.frame || found.depth <= 0.0F) return;
  const glm::dvec4 point = glm::dmat4(view.eyeFromPixel) * glm::dvec4(pixel.x + 0.5, pixel.y + 0.5, found.depth, 1.0);
  const auto listed = std::span(found.lightSlots).first(std::min(found.lightCount, PixelFindings::maxListed));
  statistics.findings.surface = {
      pixel, view.camera.position + glm::dvec3(point) / point.w, found.lightCount, {listed.begin(), listed.end()}};
}

}  // namespace tessera::render
