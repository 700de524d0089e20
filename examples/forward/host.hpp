// What any engine has already: a device, a command list, a fence, a descriptor heap and buffers.
// Plain Direct3D 12, except that tessera::Device picks the adapter, as Linux has no DXGI.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <tessera/device.hpp>
#include <tessera/pass.hpp>
#include <vector>

using tessera::Ref;
using List = ID3D12GraphicsCommandList;

/// Throws if a Direct3D call failed.
void check(HRESULT result);

void transition(List* list, ID3D12Resource* resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to);

class Host {
 public:
  Host();

  [[nodiscard]] ID3D12Device* device() const { return device_.get(); }

  /// Hands out a part of the one shader-visible heap.
  tessera::DescriptorRange descriptors(std::uint32_t count);

  /// Records a frame, submits it and waits. An engine would not wait: the clock lets any number be in flight.
  void frame(const std::function<void(List*, const tessera::FrameClock&)>& record);
  [[nodiscard]] std::uint64_t completedFrame() const { return fence_->GetCompletedValue(); }

  [[nodiscard]] Ref<ID3D12RootSignature> rootSignature(std::span<const D3D12_ROOT_PARAMETER> parameters) const;
  [[nodiscard]] Ref<ID3D12Resource> resource(D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc,
                                             D3D12_RESOURCE_STATES state,
                                             const D3D12_CLEAR_VALUE* clear = nullptr) const;
  [[nodiscard]] Ref<ID3D12Resource> buffer(D3D12_HEAP_TYPE heap, std::uint64_t bytes) const;

  /// A buffer in video memory. Like every buffer, it begins each frame in COMMON.
  template <class Element>
  Ref<ID3D12Resource> upload(const std::vector<Element>& elements) {
    return uploadBytes(std::as_bytes(std::span(elements)));
  }
  template <class Element>
  std::vector<Element> download(ID3D12Resource* source) {
    std::vector<Element> elements(source->GetDesc().Width / sizeof(Element));
    downloadBytes(source, std::as_writable_bytes(std::span(elements)));
    return elements;
  }

 private:
  Ref<ID3D12Resource> uploadBytes(std::span<const std::byte> bytes);
  void downloadBytes(ID3D12Resource* source, std::span<std::byte> bytes);

  tessera::Device device_;
  Ref<ID3D12CommandAllocator> allocator_;
  Ref<List> list_;
  Ref<ID3D12Fence> fence_;
  Ref<ID3D12DescriptorHeap> heap_;
  std::uint32_t descriptorsUsed_ = 0;
  std::uint64_t frame_ = 0;
};

struct Options {
  const char* image = nullptr;
  bool reference = false;  ///< Cull nothing. The picture must be the same.
};

/// The body of main(), for `PROGRAM IMAGE.bmp [--reference]`.
int runExample(int argc, char** argv, void (*example)(const Options&));
