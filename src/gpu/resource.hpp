// Buffers and textures that remember their state.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <tessera/d3d12.hpp>

namespace tessera::gpu {

/// Counts the memory of the Resources that were made under one of its scopes, for as long as they live.
class MemoryAccount {
 public:
  using Total = std::shared_ptr<std::atomic<std::uint64_t>>;

  /// Takes in what this thread creates while it lives.
  class Scope {
   public:
    explicit Scope(const MemoryAccount& account);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    const Total* outer_;
  };

  [[nodiscard]] std::uint64_t bytes() const { return *total_; }

 private:
  Total total_ = std::make_shared<std::atomic<std::uint64_t>>(0);
};

/// A committed resource. All its subresources share one state, which Context::transition keeps up to date.
/// Its first contents are undefined: vkd3d does not zero memory.
class Resource {
 public:
  Resource() = default;
  Resource(ID3D12Device* device, D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES first,
           std::string_view name, const D3D12_CLEAR_VALUE* clear = nullptr);
  Resource(Resource&& other) noexcept { swap(other); }
  Resource& operator=(Resource&& other) noexcept {
    Resource(std::move(other)).swap(*this);
    return *this;
  }
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  ~Resource();

  [[nodiscard]] ID3D12Resource* get() const { return resource_.get(); }
  explicit operator bool() const { return static_cast<bool>(resource_); }
  /// A buffer's length, or the memory that a texture takes.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] D3D12_GPU_VIRTUAL_ADDRESS address() const { return resource_->GetGPUVirtualAddress(); }
  /// The contents of an upload or readback buffer. It stays mapped until it is destroyed.
  [[nodiscard]] std::span<std::byte> map() const;

  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  bool unorderedWritePending = false;

 private:
  void swap(Resource& other) noexcept;

  Ref<ID3D12Resource> resource_;
  std::uint64_t bytes_ = 0;
  MemoryAccount::Total account_;
};

/// In video memory it allows unordered access. An upload or readback buffer is in its one legal state.
Resource createBuffer(ID3D12Device* device, std::uint64_t bytes, std::string_view name,
                      D3D12_HEAP_TYPE heap = D3D12_HEAP_TYPE_DEFAULT);

/// Asks for the standard sample pattern, which culling and shadows count on. Quality 0 may be a vendor's own.
inline DXGI_SAMPLE_DESC standardSamples(std::uint32_t count) {
  return {count, count > 1 ? 0xFFFFFFFFU : 0};
}

bool supportsSamples(ID3D12Device* device, DXGI_FORMAT format, std::uint32_t count);

struct TextureDesc {
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM;
  D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_NONE;
  std::uint32_t samples = 1;
  std::uint16_t mips = 1;
  std::uint16_t layers = 1;
};

/// Render targets and depth buffers are made for clearing to zero, and start in their writing state.
/// Other textures start in COPY_DEST.
Resource createTexture(ID3D12Device* device, const TextureDesc& desc, std::string_view name);

/// Shows in debuggers and in the debug layer's messages. `name` is ASCII.
void setName(ID3D12Object* object, std::string_view name);

/// A swapchain keeps its buffers until the queue is done with them, and cannot be resized while anyone else does.
void markAsSwapchainBuffer(ID3D12Resource* texture);
bool isSwapchainBuffer(ID3D12Resource* texture);

/// What all Resources of this process hold. Tests find leaks by it.
std::uint64_t allocatedBytes();

}  // namespace tessera::gpu
