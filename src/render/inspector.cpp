#include "render/inspector.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/check.hpp"
#include "render/exposure.hpp"
#include "render/inspect_layout.h"
#include "shaders/inspect.hpp"
#include "shaders/inspectMultisampled.hpp"

namespace tessera::render {
namespace {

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

ID3D12PipelineState* Inspector::pipeline(ID3D12Device* device, bool multisampled) {
  if (!root_)
    root_ = gpu::RootLayout().constantBuffer(0).table(3, 1).constantBuffer(0, 1).table(2, 0, 1).create(device);
  Ref<ID3D12PipelineState>& state = pipelines_[multisampled ? 1 : 0];
  if (!state) {
    const gpu::Bytecode code = multisampled ? gpu::Bytecode(shaders::inspectMultisampled) : shaders::inspect;
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root_.get(), {code.data(), code.size()}};
    gpu::check(device->CreateComputePipelineState(&desc, IID_PPV_ARGS(state.put())),
               "create the pipeline to inspect a frame");
  }
  return state.get();
}

void Inspector::record(gpu::Context& context, Targets& targets, GpuLights& lights, const LightGrid& grid,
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
  const D3D12_GPU_DESCRIPTOR_HANDLE table = context.table(
      {gpu::texture(targets.colour), gpu::texture(targets.readableDepth(context)), gpu::uints(lights.appendedSlots())},
      {gpu::uints(words_)});
  ID3D12GraphicsCommandList* list = context.list();
  list->SetPipelineState(pipeline(context.device(), view.samples > 1));
  list->SetComputeRootSignature(root_.get());
  list->SetComputeRootConstantBufferView(0, constants);
  list->SetComputeRootDescriptorTable(1, table);
  list->SetComputeRootConstantBufferView(2, grid.constants);
  list->SetComputeRootDescriptorTable(3, grid.table);
  list->Dispatch(hlsl::inspectSide / 8, hlsl::inspectSide / 8, 1);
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
