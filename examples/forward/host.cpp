#include "host.hpp"

#include <cstring>
#include <iostream>
#include <stdexcept>
#include <string>

void check(HRESULT result) {
  if (FAILED(result)) throw std::runtime_error("a Direct3D call failed with " + std::to_string(result));
}

void transition(List* list, ID3D12Resource* resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) {
  if (from == to) return;
  D3D12_RESOURCE_BARRIER barrier{};
  barrier.Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to};
  list->ResourceBarrier(1, &barrier);
}

Host::Host() {
  const auto direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
  check(device()->CreateCommandAllocator(direct, IID_PPV_ARGS(allocator_.put())));
  check(device()->CreateCommandList(0, direct, allocator_.get(), nullptr, IID_PPV_ARGS(list_.put())));
  check(list_->Close());
  check(device()->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence_.put())));
  const D3D12_DESCRIPTOR_HEAP_DESC heap{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 4096,
                                        D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
  check(device()->CreateDescriptorHeap(&heap, IID_PPV_ARGS(heap_.put())));
}

tessera::DescriptorRange Host::descriptors(std::uint32_t count) {
  descriptorsUsed_ += count;
  return {heap_.get(), descriptorsUsed_ - count, count};
}

void Host::frame(const std::function<void(List*, const tessera::FrameClock&)>& record) {
  check(allocator_->Reset());
  check(list_->Reset(allocator_.get(), nullptr));
  ID3D12DescriptorHeap* heap = heap_.get();
  list_->SetDescriptorHeaps(1, &heap);
  record(list_.get(), {.current = ++frame_, .completed = completedFrame()});
  check(list_->Close());

  ID3D12CommandList* list = list_.get();
  device_.queue()->ExecuteCommandLists(1, &list);
  check(device_.queue()->Signal(fence_.get(), frame_));
  check(fence_->SetEventOnCompletion(frame_, nullptr));
}

Ref<ID3D12RootSignature> Host::rootSignature(std::span<const D3D12_ROOT_PARAMETER> parameters) const {
  const D3D12_ROOT_SIGNATURE_DESC desc{static_cast<UINT>(parameters.size()), parameters.data(), 0, nullptr,
                                       D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
  Ref<ID3DBlob> blob;
  check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, blob.put(), nullptr));
  Ref<ID3D12RootSignature> root;
  check(device()->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(root.put())));
  return root;
}

Ref<ID3D12Resource> Host::resource(D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES state,
                                   const D3D12_CLEAR_VALUE* clear) const {
  const D3D12_HEAP_PROPERTIES properties{.Type = heap};
  Ref<ID3D12Resource> created;
  check(device()->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &desc, state, clear,
                                          IID_PPV_ARGS(created.put())));
  return created;
}

Ref<ID3D12Resource> Host::buffer(D3D12_HEAP_TYPE heap, std::uint64_t bytes) const {
  D3D12_RESOURCE_DESC desc{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                           .Width = bytes,
                           .Height = 1,
                           .DepthOrArraySize = 1,
                           .MipLevels = 1,
                           .SampleDesc = {1, 0},
                           .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
  if (heap == D3D12_HEAP_TYPE_UPLOAD) return resource(heap, desc, D3D12_RESOURCE_STATE_GENERIC_READ);
  if (heap == D3D12_HEAP_TYPE_READBACK) return resource(heap, desc, D3D12_RESOURCE_STATE_COPY_DEST);
  desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
  return resource(heap, desc, D3D12_RESOURCE_STATE_COMMON);
}

Ref<ID3D12Resource> Host::uploadBytes(std::span<const std::byte> bytes) {
  const Ref<ID3D12Resource> staging = buffer(D3D12_HEAP_TYPE_UPLOAD, bytes.size());
  void* mapped = nullptr;
  check(staging->Map(0, nullptr, &mapped));
  std::memcpy(mapped, bytes.data(), bytes.size());
  staging->Unmap(0, nullptr);

  Ref<ID3D12Resource> result = buffer(D3D12_HEAP_TYPE_DEFAULT, bytes.size());
  frame([&](List* list, auto&) { list->CopyResource(result.get(), staging.get()); });
  return result;
}

void Host::downloadBytes(ID3D12Resource* source, std::span<std::byte> bytes) {
  const Ref<ID3D12Resource> staging = buffer(D3D12_HEAP_TYPE_READBACK, bytes.size());
  frame([&](List* list, auto&) { list->CopyBufferRegion(staging.get(), 0, source, 0, bytes.size()); });

  const D3D12_RANGE all{0, bytes.size()};
  const D3D12_RANGE none{};
  void* mapped = nullptr;
  check(staging->Map(0, &all, &mapped));
  std::memcpy(bytes.data(), mapped, bytes.size());
  staging->Unmap(0, &none);
}

int runExample(int argc, char** argv, void (*example)(const Options&)) try {
  const bool reference = argc == 3 && std::string(argv[2]) == "--reference";
  if (argc != 2 && !reference) throw std::runtime_error(std::string("usage: ") + argv[0] + " IMAGE.bmp [--reference]");
  example({argv[1], reference});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
