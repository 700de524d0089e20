#include "support/gpu_host.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "gpu/check.hpp"
#include "support/dxc_shaders.hpp"

namespace tessera::test {
namespace {

constexpr std::uint32_t heapSize = 16384;

Ref<ID3D12CommandQueue> queueOf(D3D12_COMMAND_LIST_TYPE type) {
  if (type == D3D12_COMMAND_LIST_TYPE_DIRECT) return Ref(device().queue());
  const D3D12_COMMAND_QUEUE_DESC desc{.Type = type};
  Ref<ID3D12CommandQueue> queue;
  gpu::check(device().get()->CreateCommandQueue(&desc, IID_PPV_ARGS(queue.put())), "create a queue");
  return queue;
}

}  // namespace

const Device& device() {
  // Never destroyed: at exit, the driver's own statics may be gone already.
  static const Device* const shared = [] {
    const char* adapter = std::getenv("TESSERA_TEST_ADAPTER");
    const bool debug = std::getenv("TESSERA_TEST_DEBUG") != nullptr;
    const auto print = [debug](Severity severity, std::string_view text) {
      if (debug || severity != Severity::debug) std::printf("%.*s\n", static_cast<int>(text.size()), text.data());
    };
    const auto* const made = new Device(DeviceOptions{adapter != nullptr ? adapter : "", debug, print});
#ifdef __linux__
    if (const char* folder = std::getenv("TESSERA_TEST_DXC_SHADERS")) substituteDxcShaders(made->get(), folder);
#endif
    return made;
  }();
  return *shared;
}

GpuHost::GpuHost(D3D12_COMMAND_LIST_TYPE type)
    : heap_(device().get(), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, heapSize),
      queue_(device().get(), queueOf(type).get(), 2),
      context(device().get(), descriptors(1024), 0) {}

DescriptorRange GpuHost::descriptors(std::uint32_t count) {
  return {heap_.get(), std::exchange(descriptorsUsed_, descriptorsUsed_ + count), count};
}

void GpuHost::frame(const std::function<void(ID3D12GraphicsCommandList*, const FrameClock&)>& record) {
  ID3D12GraphicsCommandList* list = queue_.begin();
  ID3D12DescriptorHeap* heap = heap_.get();
  list->SetDescriptorHeaps(1, &heap);
  context.begin(list, queue_.clock());
  record(list, queue_.clock());
  context.list();
  queue_.submit();
  queue_.finish();
}

gpu::Resource GpuHost::uploadBytes(std::span<const std::byte> bytes, D3D12_RESOURCE_STATES state) {
  gpu::Resource buffer = gpu::createBuffer(device().get(), bytes.size(), "test data");
  frame([&](auto*, auto&) {
    std::ranges::copy(bytes, context.write<std::byte>(buffer, 0, bytes.size()).begin());
    context.transition(buffer, state);
  });
  return buffer;
}

void GpuHost::readBytes(ID3D12Resource* buffer, D3D12_RESOURCE_STATES state, std::uint64_t offset,
                        std::span<std::byte> out) {
  if (out.empty()) return;
  const gpu::Resource readback = gpu::createBuffer(device().get(), out.size(), "test result", D3D12_HEAP_TYPE_READBACK);
  frame([&](auto*, auto&) {
    context.transition(buffer, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
    context.list()->CopyBufferRegion(readback.get(), 0, buffer, offset, out.size());
    context.transition(buffer, D3D12_RESOURCE_STATE_COPY_SOURCE, state);
  });
  std::ranges::copy(readback.map().first(out.size()), out.begin());
}

}  // namespace tessera::test
