#include "render/visibility/draw_runs.hpp"

#include <algorithm>

namespace tessera::render {
namespace {

bool sharesBinding(const DrawOrder::Bucket& a, const DrawOrder::Bucket& b, Sharing sharing) {
  if (sharing == Sharing::batch || a.masked || b.masked) return a.batch == b.batch;
  return a.batch.topology == b.batch.topology && a.batch.mirrored == b.batch.mirrored && a.doubleSided == b.doubleSided;
}

}  // namespace

DrawRuns::DrawRuns(ID3D12Device* device, const GpuScene& gpuScene)
    : gpuScene_(gpuScene), signature_(gpu::createCommandSignature(device, D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED)) {}

void DrawRuns::clear() {
  slots_.clear();
  commands_.clear();
  runs_.clear();
  triangles_ = 0;
}

Range DrawRuns::add(std::span<const std::uint32_t> slots, Sharing sharing) {
  const auto firstRun = static_cast<std::uint32_t>(runs_.size());
  const DrawOrder::Bucket* previous = nullptr;
  for (const std::uint32_t slot : slots) {
    const DrawOrder::Bucket& bucket = gpuScene_.order.bucketOf(slot);
    if (previous == nullptr || !sharesBinding(*previous, bucket, sharing)) {
      runs_.push_back({bucket.batch, {static_cast<std::uint32_t>(commands_.size()), 0}});
    }
    if (std::exchange(previous, &bucket) != &bucket) {
      const GpuMeshes::Placement& mesh = gpuScene_.meshes[bucket.mesh];
      commands_.push_back({mesh.indices.count, 0, mesh.indices.first, static_cast<INT>(mesh.vertices.first),
                           static_cast<UINT>(slots_.size())});
      ++runs_.back().commands.count;
    }
    ++commands_.back().InstanceCount;
    slots_.push_back(slot);
    triangles_ += bucket.triangles;
  }
  return {firstRun, static_cast<std::uint32_t>(runs_.size()) - firstRun};
}

// Recording this many draws takes the CPU longer than uploading them.
bool DrawRuns::isIndirect() const {
  return commands_.size() > 64 + 2 * runs_.size();
}

void DrawRuns::upload(gpu::Context& context) {
  const gpu::Upload upload = context.allocate(sizeof(std::uint32_t) * (slots_.size() + 1));
  std::ranges::copy(slots_, upload.as<std::uint32_t>().begin());
  objectStream_ = {upload.address, static_cast<UINT>(upload.bytes.size()), sizeof(std::uint32_t)};
  if (!isIndirect()) return;
  context.reserve(commandBuffer_, std::span(commands_).size_bytes(), "draws");
  std::ranges::copy(commands_,
                    context.write<D3D12_DRAW_INDEXED_ARGUMENTS>(commandBuffer_, 0, commands_.size()).begin());
  context.transition(commandBuffer_, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
}

void DrawRuns::appendTo(Draws& draws, Range range, const Predicate& visible) const {
  if (range.count == 0) return;
  DrawGroup& group = draws.emplace_back(objectStream_, visible);
  for (const auto& [batch, commands] : std::span(runs_).subspan(range.first, range.count)) {
    if (isIndirect()) {
      group.draws.push_back(
          {batch, Draw::InBuffer{signature_.get(), commandBuffer_.get(), commands.first, commands.count}});
    } else {
      group.draws.push_back({batch, Draw::OnCpu(commands_).subspan(commands.first, commands.count)});
    }
  }
}

}  // namespace tessera::render
