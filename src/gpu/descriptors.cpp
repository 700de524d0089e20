#include "gpu/descriptors.hpp"

#include <algorithm>
#include <mutex>
#include <random>
#include <string>

#include "gpu/check.hpp"

namespace tessera::gpu {
namespace {

// Long enough for a host that cycles through one depth buffer for each frame in flight.
constexpr std::uint64_t idleFramesKept = 8;

// No two resources of this process ever have the same.
std::uint64_t serialOf(ID3D12Resource* resource) {
  constexpr GUID key{0x8e52a1f7, 0x3b0c, 0x4d19, {0xa6, 0x74, 0x1f, 0xd8, 0x29, 0xc3, 0x5b, 0x90}};
  static std::mutex numbering;
  // A plugin has a counter of its own, which must not give the same numbers.
  static std::uint64_t last = std::uint64_t{std::random_device()()} << 32U;
  std::uint64_t serial = 0;
  UINT size = sizeof serial;
  const auto known = [&] { return SUCCEEDED(resource->GetPrivateData(key, &(size = sizeof serial), &serial)); };
  if (resource == nullptr || known()) return serial;
  const std::scoped_lock lock(numbering);
  if (!known()) check(resource->SetPrivateData(key, sizeof serial, &(serial = ++last)), "bind a resource");
  return serial;
}

Ref<ID3D12DescriptorHeap> createHeap(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type, std::uint32_t count) {
  const bool visible = type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV || type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
  const D3D12_DESCRIPTOR_HEAP_DESC desc{
      type, count, visible ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE};
  Ref<ID3D12DescriptorHeap> heap;
  check(device->CreateDescriptorHeap(&desc, IID_PPV_ARGS(heap.put())), "create a descriptor heap");
  return heap;
}

ID3D12DescriptorHeap* checkedHeap(ID3D12Device* device, const DescriptorRange& range, std::uint32_t leastCount) {
  require(device != nullptr && range.heap != nullptr, "a pass needs a device and a descriptor heap");
  const D3D12_DESCRIPTOR_HEAP_DESC desc = range.heap->GetDesc();
  require(desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV &&
              (desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE) != 0,
          "the descriptor heap must be a shader-visible CBV/SRV/UAV heap");
  require(std::uint64_t{range.first} + range.count <= desc.NumDescriptors, "the descriptor range leaves its heap");
  if (range.count < leastCount)
    throw Error("the descriptor range must hold at least " + std::to_string(leastCount), ErrorKind::misuse);
  return range.heap;
}

}  // namespace

DescriptorHeap::DescriptorHeap(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type, std::uint32_t count)
    : DescriptorHeap(device, createHeap(device, type, count).get()) {}

DescriptorHeap::DescriptorHeap(ID3D12Device* device, ID3D12DescriptorHeap* heap)
    : heap_(heap), cpuStart_(heap->GetCPUDescriptorHandleForHeapStart()) {
  const D3D12_DESCRIPTOR_HEAP_DESC desc = heap->GetDesc();
  increment_ = device->GetDescriptorHandleIncrementSize(desc.Type);
  if (desc.Flags != D3D12_DESCRIPTOR_HEAP_FLAG_NONE) gpuStart_ = heap->GetGPUDescriptorHandleForHeapStart();
}

DescriptorCache::DescriptorCache(ID3D12Device* device, const DescriptorRange& range, std::uint32_t leastCount,
                                 std::uint32_t stride)
    : device_(device),
      heap_(device, checkedHeap(device, range, leastCount)),
      first_(range.first),
      stride_(stride),
      capacity_(range.count / stride) {}

D3D12_GPU_DESCRIPTOR_HANDLE DescriptorCache::table(std::span<const Binding> reads, std::span<const Binding> writes) {
  const std::size_t count = reads.size() + writes.size();
  require(count <= stride_, "too many bindings for one descriptor table");
  std::array<ViewDesc, tableSize> views{};
  std::ranges::transform(writes, std::ranges::transform(reads, views.begin(), &Binding::view).out, &Binding::view);
  std::array<std::uint64_t, tableSize> resources{};
  for (std::size_t i = 0; i < count; ++i) resources[i] = serialOf(views[i].resource);
  const auto start = [&](auto table) { return first_ + static_cast<std::uint32_t>(table - tables_.begin()) * stride_; };

  auto table = std::ranges::find_if(tables_, [&](const Table& known) {
    return known.count == count && known.readCount == reads.size() && known.resources == resources &&
           std::equal(views.begin(), views.begin() + count, known.views.begin());
  });
  if (table == tables_.end()) {
    table = std::ranges::min_element(tables_, {}, &Table::lastFrame);
    if (tables_.size() < capacity_ &&
        (table == tables_.end() || table->lastFrame + idleFramesKept > clock_.completed)) {
      table = tables_.emplace(tables_.end());
    }
    require(table->lastFrame <= clock_.completed,
            "the frames in flight use all of the pass's descriptors: give it a longer range, "
            "and check that FrameClock::completed advances");
    *table = {.readCount = reads.size(), .count = count, .views = views, .resources = resources};
    for (std::uint32_t i = 0; i < count; ++i) {
      (i < reads.size() ? writeReadView : writeWriteView)(device_, views[i], heap_.cpu(start(table) + i));
    }
  }
  table->lastFrame = clock_.current;
  return heap_.gpu(start(table));
}

}  // namespace tessera::gpu
