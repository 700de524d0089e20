#include <algorithm>
#include <cmath>
#include <tessera/indirect_culler.hpp>
#include <vector>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "gpu/readback.hpp"
#include "gpu/view_math.hpp"
#include "occlusion/cull_camera.hpp"
#include "occlusion/draw_tables.hpp"
#include "occlusion/recording.hpp"
#include "shaders/chooseEarly.hpp"
#include "shaders/chooseVisible.hpp"
#include "shaders/emitDraws.hpp"
#include "shaders/scanDraws.hpp"
#include "shaders/scanEntries.hpp"
#include "tessera/instance.h"

namespace tessera {
namespace {

using gpu::require;
using gpu::uints;
using Counters = std::array<std::uint64_t, hlsl::counterCount>;

constexpr std::uint32_t mostViews = 1024;
constexpr std::uint64_t listsInView = 2;

// Which frame recorded a step, and with which tables.
struct Stamp {
  std::uint64_t frame = 0;
  std::uint64_t revision = 0;

  friend bool operator==(const Stamp&, const Stamp&) = default;
};

struct ViewState {
  gpu::Resource history;
  gpu::Resource masks;
  gpu::Resource objectIds;
  gpu::Resource commands;
  gpu::Resource counts;
  gpu::Readback statistics{sizeof(Counters)};
  bool hasHistory = false;
  View earlyView;
  Stamp early;
  Stamp visible;
  std::array<std::shared_ptr<const void>, listsInView> leases;  // see DrawList::isStale
};

// What can hide an object; any may be missing.
struct Occluders {
  const DepthPyramid* pyramid = nullptr;
  QueryResults results;
  ID3D12Resource* boxOfObject = nullptr;
};

// About the near plane's distance, or a small part of an orthographic view's depth.
float bandUnitOf(const Float4x4& clipFromView) {
  return std::abs(gpu::isPerspective(clipFromView) ? clipFromView[14] : 1 / (1024 * clipFromView[10]));
}

gpu::Groups groupsFor(std::uint32_t threads, std::uint32_t lists = 1) {
  const std::uint32_t groups = gpu::divideUp(threads, hlsl::cullGroupSize);
  return {std::min(groups, hlsl::groupsInRow), gpu::divideUp(groups, hlsl::groupsInRow), lists};
}

}  // namespace

void DrawList::draw(ID3D12GraphicsCommandList* list, std::uint32_t batch) const {
  occlusion::requireFresh(*this);
  if (batch >= batches.size() || batches[batch].mostCommands == 0) return;
  list->ExecuteIndirect(signature, batches[batch].mostCommands, commands,
                        sizeof(D3D12_DRAW_INDEXED_ARGUMENTS) * (firstCommand + batches[batch].firstCommand), counts,
                        sizeof(std::uint32_t) * (firstCount + batch));
}

class IndirectCuller::State {
 public:
  State(ID3D12Device* device, const DescriptorRange& descriptors)
      : context_(device, descriptors, descriptorCount),
        chooseEarly_(device, shaders::chooseEarly, 4, 3, "choose early objects"),
        chooseVisible_(device, shaders::chooseVisible, 7, 2, "choose visible objects"),
        scanEntries_(device, shaders::scanEntries, 1, 1, "rank chosen objects"),
        scanDraws_(device, shaders::scanDraws, 3, 1, "count draws"),
        emitDraws_(device, shaders::emitDraws, 7, 3, "write draws"),
        signature_(gpu::createCommandSignature(device, D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED)) {}

  DrawList cullEarly(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view) {
    const hlsl::CullCamera camera = begin(list, clock, view, {}, tables.objectIdCount());
    arrange();
    const gpu::Marker marker(list, "Tessera: cull early");
    ViewState& state = upload(view.id);
    hlsl::CullConstants constants = constantsFor(camera);
    if (tables.layout().jobCount != 0) {
      constants.bandUnit = bandUnitOf(view.view.clipFromView);
      context_.fill(bands_, 0, 0, constants.batchCount * hlsl::distanceBands);
    }
    const auto choose = [&](std::uint32_t rule) {
      constants.earlyRule = rule;
      context_.dispatch(chooseEarly_, context_.constants(constants),
                        {tables.entries(), tables.parts(), gpu::float4s(view.instances), tables.draws()},
                        {uints(state.masks), uints(state.history), uints(bands_)}, groupsFor(32 * constants.maskWords));
    };
    if (!state.hasHistory) {
      context_.fill(state.history, 0, hlsl::firstSizeClass, hlsl::sizeClasses);
      choose(hlsl::earlyMeasure);
    }
    choose(state.hasHistory ? hlsl::earlyByHistory : hlsl::earlyBySize);
    state.early = now();
    state.earlyView = view.view;
    compact(state, hlsl::maskPhase, 1, hlsl::maskPhase, constants.bandUnit);
    return listOf(state, hlsl::maskPhase);
  }

  LateDraws cullLate(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                     const DepthPyramid& pyramid) {
    const hlsl::CullCamera camera = begin(list, clock, view, {&pyramid}, tables.layout().objectIdCount);
    require(view.id < views.size() && views[view.id].early == now() &&
                occlusion::isSameView(views[view.id].earlyView, view.view),
            "cullLate needs this frame's cullEarly for the same view, with no edit uploaded since");
    const gpu::Marker marker(list, "Tessera: cull late");
    ViewState& state = views[view.id];
    chooseVisible(state, view, camera, {&pyramid});
    compact(state, hlsl::maskPhase, 2, hlsl::maskPhase);
    return {listOf(state, hlsl::maskPhase), listOf(state, hlsl::maskVisible)};
  }

  DrawList cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                const Occluders& occluders) {
    const hlsl::CullCamera camera = begin(list, clock, view, occluders, tables.objectIdCount());
    arrange();
    const gpu::Marker marker(list, "Tessera: cull");
    ViewState& state = upload(view.id);
    chooseVisible(state, view, camera, occluders);
    compact(state, hlsl::maskVisible, 1, hlsl::maskVisible);
    return listOf(state, hlsl::maskVisible);
  }

  DrawList listHidden(ID3D12GraphicsCommandList* list, const FrameClock& clock, std::uint32_t viewId) {
    occlusion::beginUnpredicated(context_, list, clock);
    require(viewId < views.size() && views[viewId].visible == now(),
            "listHidden needs this frame's visible set for the same view, with no edit uploaded since");
    const gpu::Marker marker(list, "Tessera: list hidden objects");
    compact(views[viewId], hlsl::maskPhase, 1, hlsl::maskHidden);
    return listOf(views[viewId], hlsl::maskPhase);
  }

  occlusion::DrawTables tables;
  std::vector<ViewState> views;

 private:
  [[nodiscard]] Stamp now() const { return {context_.clock().current, tables.layout().revision}; }

  hlsl::CullCamera begin(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                         const Occluders& occluders, std::uint32_t objectIds) {
    const hlsl::CullCamera camera = occlusion::cullCamera(view, occluders.pyramid);
    require(view.id < mostViews, "number views densely, from 0");
    require(occlusion::bufferBytes(view.instances) >= objectIds * sizeof(hlsl::TesseraInstance),
            "CullView::instances must hold a TesseraInstance for each object id");
    require(occlusion::bufferBytes(occluders.results.buffer) / 8 >= occluders.results.count,
            "QueryResults::buffer must hold all of the results");
    require(
        occluders.results.count == 0 || occlusion::bufferBytes(occluders.boxOfObject) / 4 >= std::max(objectIds, 1U),
        "boxOfObject must hold an index for each object id");
    occlusion::beginUnpredicated(context_, list, clock);
    return camera;
  }

  void arrange() {
    if (tables.edited()) {
      for (ViewState& view : views) view.leases = {};
    }
    tables.arrange();
  }

  // Brings the tables up to date, and makes the view's buffers fit them.
  ViewState& upload(std::uint32_t viewId) {
    tables.upload(context_);
    if (viewId >= views.size()) views.resize(viewId + 1);
    ViewState& state = views[viewId];
    const hlsl::CullConstants sizes = constantsFor({});
    const auto reserve = [&](gpu::Resource& buffer, std::uint64_t words, std::string_view name) {
      context_.reserve(buffer, 4 * words, name);
    };
    context_.reserve(state.history, 4 * (hlsl::firstHistoryWord + tables.objectIdCount()), "visibility history",
                     gpu::Context::Contents::keepAndZeroTheRest);
    reserve(state.masks, hlsl::maskCount * sizes.maskWords, "visibility masks");
    reserve(state.objectIds, listsInView * 32 * sizes.maskWords, "visible object ids");
    reserve(state.commands, listsInView * 5 * sizes.commandsInList, "indirect draws");
    reserve(state.counts, listsInView * sizes.countWordsInList, "indirect draw counts");
    reserve(bands_, sizes.batchCount * hlsl::distanceBands + 32 * sizes.maskWords, "distance bands");
    reserve(ranks_, listsInView * sizes.maskWords, "visibility ranks");
    reserve(drawSums_, listsInView * 2 * (sizes.drawCount + 1), "draw sums");
    return state;
  }

  [[nodiscard]] hlsl::CullConstants constantsFor(const hlsl::CullCamera& camera) const {
    const occlusion::DrawTables::Layout& layout = tables.layout();
    const auto batchCount = static_cast<std::uint32_t>(layout.batches.size());
    return {.camera = camera,
            .maskWords = layout.maskWords,
            .drawCount = layout.drawCount,
            .batchCount = batchCount,
            .firstBatch = layout.drawCount,
            .firstMesh = layout.drawCount + batchCount,
            .commandsInList = layout.commandCount,
            .countWordsInList = hlsl::headerWords + batchCount + 2 * layout.jobCount};
  }

  void chooseVisible(ViewState& state, const CullView& view, const hlsl::CullCamera& camera,
                     const Occluders& occluders) {
    hlsl::CullConstants constants = constantsFor(camera);
    constants.queryCount = occluders.results.count;
    // The instances stand in for what the shader will not read.
    ID3D12Resource* pyramid = occluders.pyramid != nullptr ? occluders.pyramid->contents().buffer : view.instances;
    const bool queried = constants.queryCount != 0;
    context_.fill(state.history, 0);
    context_.dispatch(chooseVisible_, context_.constants(constants),
                      {tables.entries(), tables.parts(), gpu::float4s(view.instances), tables.draws(),
                       gpu::floats(pyramid), uints(queried ? occluders.results.buffer : view.instances),
                       uints(queried ? occluders.boxOfObject : view.instances)},
                      {uints(state.masks), uints(state.history)}, groupsFor(32 * constants.maskWords));
    state.statistics.record(context_, state.history);
    state.hasHistory = true;
    state.visible = now();
  }

  // Turns masks into lists.
  void compact(ViewState& state, std::uint32_t firstList, std::uint32_t lists, std::uint32_t firstMask,
               float bandUnit = 0) {
    hlsl::CullConstants values = constantsFor({});
    for (auto& lease : std::span(state.leases).subspan(firstList, lists)) lease = std::make_shared<char>();
    values.firstList = firstList;
    values.firstMask = firstMask;
    values.bandUnit = bandUnit;
    const gpu::Constants constants = context_.constants(values);
    context_.dispatch(scanEntries_, constants, {uints(state.masks)}, {uints(ranks_)}, {1, 1, lists});
    context_.dispatch(scanDraws_, constants, {uints(state.masks), uints(ranks_), tables.draws()}, {uints(drawSums_)},
                      {1, 1, lists});
    context_.dispatch(emitDraws_, constants,
                      {tables.entries(), tables.parts(), tables.draws(), uints(state.masks), uints(ranks_),
                       uints(drawSums_), uints(bands_)},
                      {uints(state.objectIds), uints(state.commands), uints(state.counts)},
                      groupsFor(std::max(32 * values.maskWords, values.batchCount), lists));
    context_.transition(state.objectIds, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER);
    context_.transition(state.commands, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
    // One state alone. If the host submits, the buffer decays, and its draws promote it to no more than this.
    context_.transition(state.counts, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
    context_.list();
  }

  [[nodiscard]] DrawList listOf(const ViewState& state, std::uint32_t list) const {
    const hlsl::CullConstants sizes = constantsFor({});
    return {.objectIds = {state.objectIds.address(), static_cast<UINT>(state.objectIds.bytes()), sizeof(std::uint32_t)},
            .lease = state.leases[list],
            .batches = tables.layout().batches,
            .objectIdBuffer = state.objectIds.get(),
            .signature = signature_.get(),
            .commands = state.commands.get(),
            .firstCommand = list * sizes.commandsInList,
            .counts = state.counts.get(),
            .firstCount = list * sizes.countWordsInList + hlsl::headerWords,
            .hasTriangleWork = tables.layout().jobCount != 0,
            .isVisibleSet = list == hlsl::maskVisible};
  }

  gpu::Context context_;
  gpu::Kernel chooseEarly_;
  gpu::Kernel chooseVisible_;
  gpu::Kernel scanEntries_;
  gpu::Kernel scanDraws_;
  gpu::Kernel emitDraws_;
  Ref<ID3D12CommandSignature> signature_;
  gpu::Resource bands_;
  gpu::Resource ranks_;
  gpu::Resource drawSums_;
};

IndirectCuller::IndirectCuller(ID3D12Device* device, const DescriptorRange& descriptors)
    : state_(std::make_unique<State>(device, descriptors)) {}
IndirectCuller::IndirectCuller(IndirectCuller&&) noexcept = default;
IndirectCuller& IndirectCuller::operator=(IndirectCuller&&) noexcept = default;
IndirectCuller::~IndirectCuller() = default;

void IndirectCuller::setMesh(std::uint32_t id, const IndirectMesh& mesh) {
  gpu::held(state_).tables.setMesh(id, mesh);
}

void IndirectCuller::removeMesh(std::uint32_t id) {
  gpu::held(state_).tables.removeMesh(id);
}

void IndirectCuller::setObject(std::uint32_t id, std::uint32_t mesh, std::uint64_t order) {
  gpu::held(state_).tables.setObject(id, mesh, order);
}

void IndirectCuller::removeObject(std::uint32_t id) {
  gpu::held(state_).tables.removeObject(id);
}

void IndirectCuller::clear() {
  gpu::held(state_).tables.clear();
  for (ViewState& view : gpu::held(state_).views) view.hasHistory = false;
}

void IndirectCuller::forgetHistory(std::uint32_t viewId) {
  if (viewId < gpu::held(state_).views.size()) gpu::held(state_).views[viewId].hasHistory = false;
}

DrawList IndirectCuller::cullEarly(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view) {
  return gpu::held(state_).cullEarly(list, clock, view);
}

IndirectCuller::LateDraws IndirectCuller::cullLate(ID3D12GraphicsCommandList* list, const FrameClock& clock,
                                                   const CullView& view, const DepthPyramid& pyramid) {
  return gpu::held(state_).cullLate(list, clock, view, pyramid);
}

DrawList IndirectCuller::cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                              const DepthPyramid* pyramid) {
  return gpu::held(state_).cull(list, clock, view, {pyramid});
}

DrawList IndirectCuller::cullByQueries(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                                       const QueryResults& results, ID3D12Resource* boxOfObject) {
  return gpu::held(state_).cull(list, clock, view, {nullptr, results, boxOfObject});
}

DrawList IndirectCuller::listHidden(ID3D12GraphicsCommandList* list, const FrameClock& clock, std::uint32_t viewId) {
  return gpu::held(state_).listHidden(list, clock, viewId);
}

CullStatistics IndirectCuller::statistics(std::uint64_t completedFrame, std::uint32_t viewId) const {
  if (viewId >= gpu::held(state_).views.size()) return {};
  Counters counters{};
  const std::uint64_t frame = gpu::held(state_).views[viewId].statistics.newest(completedFrame, counters);
  return {frame,
          counters[hlsl::counterInFrustum],
          counters[hlsl::counterVisible],
          counters[hlsl::counterTrianglesInFrustum],
          counters[hlsl::counterTrianglesVisible],
          static_cast<double>(counters[hlsl::counterAreaHidden]) / hlsl::areaOfViewport};
}

}  // namespace tessera
