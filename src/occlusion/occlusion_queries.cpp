#include <algorithm>
#include <bit>
#include <cmath>
#include <tessera/occlusion_queries.hpp>
#include <vector>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "gpu/view_math.hpp"
#include "occlusion/query_box.hpp"
#include "occlusion/recording.hpp"
#include "shaders/derivePredicates.hpp"
#include "shaders/queryBox.hpp"

namespace tessera {
namespace {

using gpu::require;

static_assert(OcclusionQueries::assumeVisible == hlsl::sourceVisible);
static_assert(OcclusionQueries::assumeHidden == hlsl::sourceHidden);

constexpr std::uint32_t mostBoxes = 1U << 20U;
const D3D12_RESOURCE_STATES resultState = D3D12_RESOURCE_STATE_PREDICATION | gpu::computeRead;

void validate(const QueryBox& box) {
  gpu::validate(box.bounds);
  const Float4x4& matrix = box.worldFromBox;
  require(std::ranges::all_of(matrix, [](float value) { return std::isfinite(value); }) && matrix[3] == 0.0F &&
              matrix[7] == 0.0F && matrix[11] == 0.0F,
          "QueryBox::worldFromBox must be finite and affine; is it transposed?");
}

}  // namespace

Predicate QueryResults::operator[](std::uint32_t box) const {
  require(box < count, "there is no query result with that index");
  return {buffer, std::uint64_t{8} * box};
}

class OcclusionQueries::State {
 public:
  State(ID3D12Device* device, const DescriptorRange& descriptors)
      : context_(device, descriptors, descriptorCount),
        root_(gpu::RootLayout().create(device)),
        derive_(device, shaders::derivePredicates, 3, 1, "derive predicates") {
    require(gpu::supportsPredication(device), "this driver has no conditional rendering", ErrorKind::limit);
  }

  ID3D12PipelineState* pipelineFor(const DepthTarget& target, bool reversed) {
    for (const Pipeline& known : pipelines_) {
      if (known.format == target.format && known.samples == target.samples && known.quality == target.sampleQuality &&
          known.reversed == reversed) {
        return known.state.get();
      }
    }
    gpu::depthStepOf(target.format);
    require(std::has_single_bit(target.samples), "DepthTarget::samples must be a power of two");
    const D3D12_INPUT_ELEMENT_DESC corner{"CORNER", 0, DXGI_FORMAT_R32G32B32A32_FLOAT};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = gpu::graphicsDesc(root_.get(), shaders::queryBox);
    desc.InputLayout = {&corner, 1};
    desc.RasterizerState.CullMode = D3D12_CULL_MODE_BACK;
    desc.DepthStencilState.DepthEnable = TRUE;
    desc.DepthStencilState.DepthFunc =
        reversed ? D3D12_COMPARISON_FUNC_GREATER_EQUAL : D3D12_COMPARISON_FUNC_LESS_EQUAL;
    desc.DSVFormat = target.format;
    desc.SampleDesc = {target.samples, target.sampleQuality};
    pipelines_.push_back({target.format, target.samples, target.sampleQuality, reversed,
                          gpu::createPipeline(context_.device(), desc, "query boxes")});
    return pipelines_.back().state.get();
  }

  QueryResults query(ID3D12GraphicsCommandList* list, const FrameClock& clock, const View& view,
                     const DepthTarget& target, std::span<const QueryBox> boxes, QueryKind kind) {
    gpu::validate(view);
    require(target.view.ptr != 0, "DepthTarget::view is missing");
    for (const QueryBox& box : boxes) validate(box);
    begin(list, clock, boxes.size());
    require(!context_.onComputeList(), "occlusion queries need a direct list");
    ID3D12PipelineState* pipeline = pipelineFor(target, view.reversedDepth);
    if (boxes.empty()) return {};

    const auto count = static_cast<std::uint32_t>(boxes.size());
    Page& page = takePage(count, true);
    const gpu::Marker marker(list, "Tessera: occlusion queries");
    list->SetGraphicsRootSignature(root_.get());
    list->SetPipelineState(pipeline);
    list->OMSetRenderTargets(0, nullptr, FALSE, &target.view);
    gpu::setViewport(list, view.viewport);
    bindBoxes(view, gpu::depthStepOf(target.format), boxes, kind);
    const auto type = kind == QueryKind::binary ? D3D12_QUERY_TYPE_BINARY_OCCLUSION : D3D12_QUERY_TYPE_OCCLUSION;
    for (std::uint32_t i = 0; i < count; ++i) {
      list->BeginQuery(page.heap.get(), type, i);
      list->DrawIndexedInstanced(static_cast<UINT>(occlusion::boxIndices.size()), 1, 0, static_cast<INT>(8 * i), 0);
      list->EndQuery(page.heap.get(), type, i);
    }
    context_.transition(page.results, D3D12_RESOURCE_STATE_COPY_DEST);
    context_.list()->ResolveQueryData(page.heap.get(), type, 0, count, page.results.get(), 0);
    return publish(page, count);
  }

  QueryResults derive(ID3D12GraphicsCommandList* list, const FrameClock& clock, const hlsl::DeriveConstants& rule,
                      const QueryResults& results, const QueryResults& excluded,
                      std::span<const std::uint32_t> sources) {
    begin(list, clock, rule.count);
    require(isCurrent(results) && isCurrent(excluded), "these QueryResults have expired, or are another's");
    if (rule.count == 0) return {};

    const gpu::Marker marker(list, "Tessera: derive predicates");
    Page& page = takePage(rule.count, false);
    context_.reserve(sources_, sources.size_bytes(), "predicate sources");
    std::ranges::copy(sources, context_.write<std::uint32_t>(sources_, 0, sources.size()).begin());
    const auto words = [&](const QueryResults& given) {
      return given.count != 0 ? gpu::uints(given.buffer) : gpu::uints(sources_);
    };
    context_.dispatch(derive_, context_.constants(rule), {words(results), words(excluded), gpu::uints(sources_)},
                      {gpu::uints(page.results)}, {gpu::divideUp(rule.count, hlsl::cullGroupSize)});
    return publish(page, rule.count);
  }

 private:
  struct Pipeline {
    DXGI_FORMAT format;
    std::uint32_t samples;
    std::uint32_t quality;
    bool reversed;
    Ref<ID3D12PipelineState> state;
  };

  // Holds the results of one call. Barriers order its reuse, however many frames are in flight.
  struct Page {
    gpu::Resource results;
    Ref<ID3D12QueryHeap> heap;
    std::uint32_t heapSize = 0;
    std::uint64_t frame = 0;
  };

  void begin(ID3D12GraphicsCommandList* list, const FrameClock& clock, std::size_t boxes) {
    require(boxes <= mostBoxes, "too many boxes for one batch of queries", ErrorKind::limit);
    const std::uint64_t before = context_.clock().current;
    occlusion::beginUnpredicated(context_, list, clock);
    if (clock.current != before) previousFrame_ = before;
  }

  [[nodiscard]] bool isCurrent(const QueryResults& results) const {
    return results.count == 0 || std::ranges::any_of(pages_, [&](const Page& page) {
             return page.results.get() == results.buffer && page.frame == results.frame && page.frame >= previousFrame_;
           });
  }

  Page& takePage(std::uint32_t count, bool forQueries) {
    auto page = std::ranges::find_if(pages_, [&](const Page& old) {
      return old.frame < previousFrame_ && static_cast<bool>(old.heap) == forQueries;
    });
    if (page == pages_.end()) page = pages_.emplace(page);
    const std::uint32_t room = std::max(std::bit_ceil(count), 256U);
    if (forQueries && page->heapSize < count) {
      const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_OCCLUSION, room};
      Ref<ID3D12QueryHeap> larger;
      gpu::check(context_.device()->CreateQueryHeap(&desc, IID_PPV_ARGS(larger.put())), "create a query heap");
      gpu::setName(larger.get(), "occlusion queries");
      context_.retire(Ref<ID3D12Pageable>(page->heap.get()));
      page->heap = larger;
      page->heapSize = room;
    }
    context_.reserve(page->results, std::uint64_t{8} * room, "predicates");
    page->frame = context_.clock().current;
    return *page;
  }

  void bindBoxes(const View& view, float depthStep, std::span<const QueryBox> boxes, QueryKind kind) {
    const gpu::Upload corners = context_.allocate(boxes.size() * sizeof(occlusion::BoxCorners));
    std::ranges::transform(boxes, corners.as<occlusion::BoxCorners>().begin(),
                           [&](const QueryBox& box) { return occlusion::queryCorners(view, depthStep, box, kind); });
    const D3D12_VERTEX_BUFFER_VIEW vertices{corners.address, static_cast<UINT>(corners.bytes.size()),
                                            sizeof(hlsl::float4)};
    const D3D12_INDEX_BUFFER_VIEW indices{context_.constants(occlusion::boxIndices), sizeof occlusion::boxIndices,
                                          DXGI_FORMAT_R16_UINT};
    ID3D12GraphicsCommandList* list = context_.list();
    list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    list->IASetVertexBuffers(0, 1, &vertices);
    list->IASetIndexBuffer(&indices);
  }

  QueryResults publish(Page& page, std::uint32_t count) {
    context_.transition(page.results, resultState);
    context_.list();
    return {page.results.get(), count, page.frame};
  }

  gpu::Context context_;
  Ref<ID3D12RootSignature> root_;
  gpu::Kernel derive_;
  std::vector<Pipeline> pipelines_;
  std::vector<Page> pages_;
  gpu::Resource sources_;
  std::uint64_t previousFrame_ = 0;
};

OcclusionQueries::OcclusionQueries(ID3D12Device* device, const DescriptorRange& descriptors)
    : state_(std::make_unique<State>(device, descriptors)) {}
OcclusionQueries::OcclusionQueries(OcclusionQueries&&) noexcept = default;
OcclusionQueries& OcclusionQueries::operator=(OcclusionQueries&&) noexcept = default;
OcclusionQueries::~OcclusionQueries() = default;

void OcclusionQueries::prepare(const DepthTarget& target, bool reversedDepth) {
  gpu::held(state_).pipelineFor(target, reversedDepth);
}

QueryResults OcclusionQueries::query(ID3D12GraphicsCommandList* list, const FrameClock& clock, const View& view,
                                     const DepthTarget& target, std::span<const QueryBox> boxes, QueryKind kind) {
  return gpu::held(state_).query(list, clock, view, target, boxes, kind);
}

QueryResults OcclusionQueries::atLeast(ID3D12GraphicsCommandList* list, const FrameClock& clock,
                                       const QueryResults& counts, std::uint32_t samples) {
  return gpu::held(state_).derive(list, clock, {.count = counts.count, .leastSamples = samples}, counts, {}, {});
}

QueryResults OcclusionQueries::without(ID3D12GraphicsCommandList* list, const FrameClock& clock,
                                       const QueryResults& results, const QueryResults& excluded) {
  require(results.count == excluded.count, "without() needs two QueryResults of one length");
  return gpu::held(state_).derive(list, clock, {.count = results.count, .leastSamples = 1, .excludes = 1}, results,
                                  excluded, {});
}

QueryResults OcclusionQueries::gather(ID3D12GraphicsCommandList* list, const FrameClock& clock,
                                      const QueryResults& results, std::span<const std::uint32_t> boxes) {
  require(std::ranges::all_of(boxes, [&](std::uint32_t box) { return box < results.count || box >= assumeHidden; }),
          "there is no query result with that index");
  const auto count = static_cast<std::uint32_t>(boxes.size());
  return gpu::held(state_).derive(list, clock, {.count = count, .leastSamples = 1, .gathers = 1}, results, {}, boxes);
}

}  // namespace tessera
