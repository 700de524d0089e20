#include "gpu/context.hpp"

#include <algorithm>
#include <array>

#include "gpu/check.hpp"
#include "shaders/fillWords.hpp"
#include "shaders/scatterRecords.hpp"

namespace tessera::gpu {
namespace {

// The states that a compute list may name in a barrier.
const D3D12_RESOURCE_STATES computeStates =
    D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | D3D12_RESOURCE_STATE_UNORDERED_ACCESS | computeRead |
    D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT | D3D12_RESOURCE_STATE_COPY_DEST | D3D12_RESOURCE_STATE_COPY_SOURCE;

// D3D12_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION, which MinGW lacks.
constexpr std::uint32_t mostGroups = 65535;

// Retiring must not be what runs out of memory: unwinding would free something that the GPU still reads.
template <class Item>
void keepRoomForOneMore(std::vector<Item>& items) {
  if (items.size() == items.capacity()) items.reserve(2 * items.size() + 16);
}

}  // namespace

Context::Context(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t leastDescriptors,
                 std::uint32_t mostBindings)
    : descriptors_(device, descriptors, leastDescriptors, mostBindings), device_(device), uploads_(device) {}

void Context::begin(ID3D12GraphicsCommandList* list, const FrameClock& clock) {
  require(list != nullptr, "a pass needs a command list");
  const D3D12_COMMAND_LIST_TYPE type = list->GetType();
  require(type == D3D12_COMMAND_LIST_TYPE_DIRECT || type == D3D12_COMMAND_LIST_TYPE_COMPUTE,
          "a pass records into direct and compute lists only");
  require(clock.completed < clock.current, "FrameClock::completed must be below FrameClock::current");
  require(clock.current >= clock_.current, "FrameClock::current must never fall");
  list_ = list;
  computeList_ = type == D3D12_COMMAND_LIST_TYPE_COMPUTE;
  barriers_.clear();
  keepRoomForOneMore(retired_);
  if (clock.current == clock_.current && clock.completed <= clock_.completed) return;

  clock_ = {clock.current, std::max(clock.completed, clock_.completed)};
  descriptors_.advance(clock_);
  uploads_.advance(clock_);
  std::erase_if(retired_, [&](const Retired& retired) { return retired.frame <= clock_.completed; });
}

ID3D12GraphicsCommandList* Context::list() {
  if (!barriers_.empty()) list_->ResourceBarrier(static_cast<UINT>(barriers_.size()), barriers_.data());
  barriers_.clear();
  return list_;
}

void Context::transition(Resource& resource, D3D12_RESOURCE_STATES state) {
  const bool unordered = state == D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
  const bool included = state == resource.state || (state != 0 && (resource.state & state) == state);
  if (!included) {
    transition(resource.get(), std::exchange(resource.state, state), state);
  } else if (unordered && resource.unorderedWritePending) {
    D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV};
    barrier.UAV = {resource.get()};
    barriers_.push_back(barrier);
  }
  resource.unorderedWritePending = unordered;
}

void Context::transition(ID3D12Resource* resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to,
                         UINT subresource) {
  if (computeList_) {
    // A buffer decays to COMMON between queues. A barrier may then start from any state, and a direct list
    // promotes it to the rest of `to`, so the tracked state keeps those parts for that list's next barrier.
    from &= computeStates;
    to &= computeStates;
  }
  if (from == to) return;
  D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION};
  barrier.Transition = {resource, subresource, from, to};
  barriers_.push_back(barrier);
}

void Context::retire(Resource resource) {
  if (resource) retired_.push_back({clock_.current, std::move(resource), {}});
  keepRoomForOneMore(retired_);
}

void Context::retire(Ref<ID3D12Pageable> object) {
  if (object) retired_.push_back({clock_.current, {}, std::move(object)});
  keepRoomForOneMore(retired_);
}

bool Context::reserve(Resource& buffer, std::uint64_t bytes, std::string_view name, Contents contents) {
  if (buffer && buffer.bytes() >= bytes) return false;
  const std::uint64_t oldBytes = buffer.bytes();
  Resource larger = createBuffer(device(), std::max(bytes, oldBytes + oldBytes / 2), name);
  if (contents == Contents::keepAndZeroTheRest) fill(larger, 0, static_cast<std::uint32_t>(oldBytes / 4));
  if (contents != Contents::discard && buffer) {
    copy(larger, 0, buffer, 0, oldBytes);
    // Only a barrier orders two copies, and the caller's next may overlap this one.
    transition(larger, D3D12_RESOURCE_STATE_COPY_SOURCE);
    list();
  }
  retire(std::exchange(buffer, std::move(larger)));
  return true;
}

Upload Context::stage(Resource& buffer, std::uint64_t offset, std::uint64_t bytes) {
  if (bytes == 0) return {};
  const Upload upload = allocate(bytes);
  transition(buffer, D3D12_RESOURCE_STATE_COPY_DEST);
  list()->CopyBufferRegion(buffer.get(), offset, upload.buffer, upload.offset, bytes);
  return upload;
}

Upload Context::stageScattered(Resource& buffer, std::span<const std::uint32_t> slots, std::uint32_t recordBytes) {
  if (slots.empty()) return {};
  if (!scatter_) scatter_.emplace(device(), shaders::scatterRecords, 2, 1, "scatter records");
  const auto count = static_cast<std::uint32_t>(slots.size());
  const std::uint64_t bytes = std::uint64_t{count} * recordBytes;
  reserve(scatteredSlots_, slots.size_bytes(), "changed slots");
  reserve(scatteredRecords_, bytes, "changed records");
  std::ranges::copy(slots, write<std::uint32_t>(scatteredSlots_, 0, count).begin());
  const Upload records = stage(scatteredRecords_, 0, bytes);
  dispatch(*scatter_, constants(std::array{count, recordBytes / 16}),
           {uints(scatteredSlots_), uint4s(scatteredRecords_)}, {uint4s(buffer)}, {divideUp(count, 256)});
  return records;
}

void Context::copy(Resource& to, std::uint64_t toOffset, Resource& from, std::uint64_t fromOffset,
                   std::uint64_t bytes) {
  if (bytes == 0) return;
  transition(from, D3D12_RESOURCE_STATE_COPY_SOURCE);
  transition(to, D3D12_RESOURCE_STATE_COPY_DEST);
  list()->CopyBufferRegion(to.get(), toOffset, from.get(), fromOffset, bytes);
}

void Context::fill(Resource& buffer, std::uint32_t value, std::uint32_t firstWord, std::uint32_t words) {
  if (!fill_) fill_.emplace(device(), shaders::fillWords, 0, 1, "fill a buffer");
  words = std::min(words, static_cast<std::uint32_t>(buffer.bytes() / 4) - firstWord);
  const std::uint32_t groups = std::min(divideUp(words, 256), 4096U);
  dispatch(*fill_, constants(std::array{value, firstWord, firstWord + words, groups * 256}), {}, {uints(buffer)},
           {groups});
}

D3D12_GPU_DESCRIPTOR_HANDLE Context::table(Bindings reads, Bindings writes, D3D12_RESOURCE_STATES readState) {
  const D3D12_GPU_DESCRIPTOR_HANDLE handle = descriptors_.table(reads, writes);
  for (const Binding& read : reads) {
    if (read.tracked != nullptr) transition(*read.tracked, readState);
  }
  for (const Binding& write : writes) {
    if (write.tracked != nullptr) transition(*write.tracked, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
  }
  return handle;
}

void Context::bind(const Kernel& kernel, Constants constants, Bindings reads, Bindings writes) {
  require(reads.size() == kernel.reads && writes.size() == kernel.writes, "a kernel was given the wrong bindings");
  const D3D12_GPU_DESCRIPTOR_HANDLE handle = table(reads, writes);
  list()->SetComputeRootSignature(kernel.root.get());
  list_->SetPipelineState(kernel.pipeline.get());
  list_->SetComputeRootConstantBufferView(0, constants);
  list_->SetComputeRootDescriptorTable(1, handle);
}

void Context::dispatch(const Kernel& kernel, Constants constants, Bindings reads, Bindings writes, Groups groups,
                       std::initializer_list<Borrowed> borrowed) {
  if (groups.x == 0 || groups.y == 0 || groups.z == 0) return;
  require(std::max({groups.x, groups.y, groups.z}) <= mostGroups, "too much work for one dispatch", ErrorKind::limit);
  bind(kernel, constants, reads, writes);
  for (UINT parameter = 2; const Borrowed& results : borrowed) {
    list_->SetComputeRootConstantBufferView(parameter++, results.constants);
    list_->SetComputeRootDescriptorTable(parameter++, results.table);
  }
  list_->Dispatch(groups.x, groups.y, groups.z);
}

void Context::dispatch(const Kernel& kernel, Constants constants, Bindings reads, Bindings writes,
                       ID3D12Resource* arguments, std::uint64_t offset) {
  if (!dispatchSignature_) dispatchSignature_ = createCommandSignature(device(), D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH);
  bind(kernel, constants, reads, writes);
  list_->ExecuteIndirect(dispatchSignature_.get(), 1, arguments, offset, nullptr, 0);
}

}  // namespace tessera::gpu
