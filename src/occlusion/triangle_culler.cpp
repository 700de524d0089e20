#include <algorithm>
#include <tessera/triangle_culler.hpp>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "gpu/readback.hpp"
#include "gpu/view_math.hpp"
#include "occlusion/cull_camera.hpp"
#include "occlusion/recording.hpp"
#include "shaders/cullTriangles.hpp"
#include "shaders/cullTrianglesOnCpu.hpp"

namespace tessera {
namespace {

using gpu::require;
using occlusion::bufferBytes;
using Counters = std::array<std::uint32_t, 2>;

static_assert(mostTrianglesInPart == hlsl::partTriangles);

gpu::Bytecode shaderFor(ID3D12Device* device) {
  if (gpu::describeAdapter(device).kind == AdapterKind::cpu) return shaders::cullTrianglesOnCpu;
  return shaders::cullTriangles;
}

void validate(const TriangleBuffers& buffers) {
  const std::uint64_t positionWords = bufferBytes(buffers.positions) / 4;
  const std::uint64_t indexCount = bufferBytes(buffers.indices) / 4;
  require(positionWords != 0 && buffers.vertexStrideBytes >= 12 && buffers.vertexStrideBytes % 4 == 0,
          "TriangleBuffers::positions must be a buffer of vertices that are whole 32-bit words, at least three");
  require(indexCount != 0 && occlusion::allowsUnorderedAccess(buffers.indices),
          "TriangleBuffers::indices must be a buffer that allows unordered access");
  require(std::max(positionWords, indexCount) <= occlusion::mostElements,
          "the TriangleCuller's buffers may be at most 512 MiB long", ErrorKind::limit);
  require(std::uint64_t{buffers.firstPoolIndex} + buffers.poolIndexCount <= indexCount,
          "the triangle pool leaves the index buffer");
}

}  // namespace

std::vector<MeshPart> splitIntoParts(std::span<const std::uint32_t> indices, std::span<const float> positions,
                                     std::uint32_t firstIndex) {
  const auto positionOf = [&](std::size_t vertex) {
    require(vertex < positions.size() / 3, "an index names a vertex that does not exist", ErrorKind::input);
    return Float3{positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]};
  };
  const std::uint64_t triangles = indices.size() / 3;
  std::vector<MeshPart> parts(gpu::divideUp(triangles, mostTrianglesInPart));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto first = static_cast<std::uint32_t>(3 * (triangles * i / parts.size()));
    const auto end = static_cast<std::uint32_t>(3 * (triangles * (i + 1) / parts.size()));
    Box bounds{positionOf(indices[first]), positionOf(indices[first])};
    for (std::uint32_t index = first; index < end; ++index) gpu::include(bounds, positionOf(indices[index]));
    parts[i] = {firstIndex + first, end - first, bounds};
  }
  return parts;
}

struct TriangleCuller::State {
  State(ID3D12Device* device, const DescriptorRange& descriptors)
      : context(device, descriptors, descriptorCount),
        kernel(device, shaderFor(device), 4, 3, "cull triangles"),
        counters(gpu::createBuffer(device, sizeof(Counters), "triangle counters")) {}

  gpu::Context context;
  gpu::Kernel kernel;
  gpu::Resource counters;
  gpu::Readback statistics{sizeof(Counters)};
  std::uint64_t countedFrame = 0;
};

TriangleCuller::TriangleCuller(ID3D12Device* device, const DescriptorRange& descriptors)
    : state_(std::make_unique<State>(device, descriptors)) {}
TriangleCuller::TriangleCuller(TriangleCuller&&) noexcept = default;
TriangleCuller& TriangleCuller::operator=(TriangleCuller&&) noexcept = default;
TriangleCuller::~TriangleCuller() = default;

void TriangleCuller::cull(ID3D12GraphicsCommandList* list, const FrameClock& clock, const CullView& view,
                          const DrawList& draws, const TriangleBuffers& buffers, const DepthPyramid* pyramid) {
  hlsl::TriangleConstants constants{.camera = occlusion::cullCamera(view, pyramid),
                                    .samples = view.samples,
                                    .vertexWords = buffers.vertexStrideBytes / 4,
                                    .firstPoolIndex = buffers.firstPoolIndex,
                                    .poolTriangles = buffers.poolIndexCount / 3,
                                    .headerWord = draws.firstCount - hlsl::headerWords,
                                    .firstJobWord = draws.firstCount + static_cast<std::uint32_t>(draws.batches.size()),
                                    .countsDropped = draws.isVisibleSet ? 1U : 0U};
  for (std::uint32_t i = 0; i < view.samples; ++i) {
    std::ranges::copy(gpu::samplePosition(view.samples, i), constants.samplePositions[i].begin());
  }
  validate(buffers);
  occlusion::requireFresh(draws);
  gpu::Context& context = gpu::held(state_).context;
  occlusion::beginUnpredicated(context, list, clock);
  require(!context.onComputeList() || (buffers.indexState & D3D12_RESOURCE_STATE_INDEX_BUFFER) == 0,
          "a compute list cannot use INDEX_BUFFER: give TriangleBuffers::indexState as COMMON");
  if (!draws.hasTriangleWork) return;

  const gpu::Marker marker(list, "Tessera: cull triangles");
  if (std::exchange(gpu::held(state_).countedFrame, clock.current) != clock.current) {
    context.write<Counters>(gpu::held(state_).counters, 0, 1)[0] = {};
  }
  const auto unordered = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
  const auto arguments = D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
  context.transition(draws.counts, arguments, arguments | gpu::computeRead);
  context.transition(draws.commands, arguments, unordered);
  context.transition(buffers.indices, buffers.indexState, unordered);
  context.dispatch(gpu::held(state_).kernel, context.constants(constants),
                   {gpu::uints(draws.counts), gpu::float4s(view.instances), gpu::floats(buffers.positions),
                    gpu::floats(pyramid != nullptr ? pyramid->contents().buffer : buffers.positions)},
                   {gpu::uints(draws.commands), gpu::uints(buffers.indices), gpu::uints(gpu::held(state_).counters)},
                   draws.counts, std::uint64_t{4} * constants.headerWord);
  context.transition(draws.counts, arguments | gpu::computeRead, arguments);
  context.transition(draws.commands, unordered, arguments);
  context.transition(buffers.indices, unordered, buffers.indexState);
  if (draws.isVisibleSet) gpu::held(state_).statistics.record(context, gpu::held(state_).counters);
  context.list();
}

TriangleStatistics TriangleCuller::statistics(std::uint64_t completedFrame) const {
  Counters counters{};
  const std::uint64_t frame = gpu::held(state_).statistics.newest(completedFrame, counters);
  return {frame, counters[hlsl::counterDropped], std::uint64_t{3} * counters[hlsl::counterPoolTriangles]};
}

}  // namespace tessera
