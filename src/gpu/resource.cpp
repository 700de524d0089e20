#include "gpu/resource.hpp"

#include <atomic>
#include <string>

#include "gpu/check.hpp"

namespace tessera::gpu {
namespace {
std::atomic<std::uint64_t> totalBytes{0};
thread_local const MemoryAccount::Total* currentAccount = nullptr;
constexpr GUID swapchainKey{0x51c7b3d2, 0x96ae, 0x4f60, {0x8b, 0x1d, 0x72, 0xe4, 0x0a, 0x5f, 0xc9, 0x38}};
}  // namespace

MemoryAccount::Scope::Scope(const MemoryAccount& account) : outer_(std::exchange(currentAccount, &account.total_)) {}

MemoryAccount::Scope::~Scope() {
  currentAccount = outer_;
}

Resource::Resource(ID3D12Device* device, D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc,
                   D3D12_RESOURCE_STATES first, std::string_view name, const D3D12_CLEAR_VALUE* clear)
    : state(first) {
  const bool buffer = desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
  const D3D12_HEAP_PROPERTIES properties{.Type = heap};
  check(device->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &desc, first, clear,
                                        IID_PPV_ARGS(resource_.put())),
        "allocate " + std::string(name));
  setName(get(), name);
  bytes_ = buffer ? desc.Width : device->GetResourceAllocationInfo(0, 1, &desc).SizeInBytes;
  totalBytes += bytes_;
  if (currentAccount != nullptr) account_ = *currentAccount;
  if (account_) *account_ += bytes_;
}

Resource::~Resource() {
  totalBytes -= bytes_;
  if (account_) *account_ -= bytes_;
}

void Resource::swap(Resource& other) noexcept {
  std::swap(resource_, other.resource_);
  std::swap(bytes_, other.bytes_);
  std::swap(account_, other.account_);
  std::swap(state, other.state);
  std::swap(unorderedWritePending, other.unorderedWritePending);
}

std::span<std::byte> Resource::map() const {
  void* data = nullptr;
  const D3D12_RANGE read{0, state == D3D12_RESOURCE_STATE_COPY_DEST ? static_cast<SIZE_T>(bytes_) : 0};
  check(resource_->Map(0, &read, &data), "map a buffer");
  return {static_cast<std::byte*>(data), static_cast<std::size_t>(bytes_)};
}

Resource createBuffer(ID3D12Device* device, std::uint64_t bytes, std::string_view name, D3D12_HEAP_TYPE heap) {
  const D3D12_RESOURCE_DESC desc{
      .Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
      .Width = alignUp(bytes == 0 ? 1 : bytes, 256),
      .Height = 1,
      .DepthOrArraySize = 1,
      .MipLevels = 1,
      .SampleDesc = {1, 0},
      .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
      .Flags = heap == D3D12_HEAP_TYPE_DEFAULT ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE};
  const D3D12_RESOURCE_STATES state = heap == D3D12_HEAP_TYPE_UPLOAD     ? D3D12_RESOURCE_STATE_GENERIC_READ
                                      : heap == D3D12_HEAP_TYPE_READBACK ? D3D12_RESOURCE_STATE_COPY_DEST
                                                                         : D3D12_RESOURCE_STATE_COMMON;
  return {device, heap, desc, state, name};
}

bool supportsSamples(ID3D12Device* device, DXGI_FORMAT format, std::uint32_t count) {
  D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS levels{format, count};
  return SUCCEEDED(device->CheckFeatureSupport(D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &levels, sizeof levels)) &&
         levels.NumQualityLevels > 0;
}

Resource createTexture(ID3D12Device* device, const TextureDesc& desc, std::string_view name) {
  const D3D12_RESOURCE_DESC full{.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                 .Width = desc.width,
                                 .Height = desc.height,
                                 .DepthOrArraySize = desc.layers,
                                 .MipLevels = desc.mips,
                                 .Format = desc.format,
                                 .SampleDesc = standardSamples(desc.samples),
                                 .Flags = desc.flags};
  const bool depth = (desc.flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL) != 0;
  const bool colour = (desc.flags & D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET) != 0;
  const D3D12_CLEAR_VALUE zero{.Format = desc.format == DXGI_FORMAT_R32_TYPELESS ? DXGI_FORMAT_D32_FLOAT : desc.format};
  const D3D12_RESOURCE_STATES state = depth    ? D3D12_RESOURCE_STATE_DEPTH_WRITE
                                      : colour ? D3D12_RESOURCE_STATE_RENDER_TARGET
                                               : D3D12_RESOURCE_STATE_COPY_DEST;
  const bool clearable = colour || zero.Format == DXGI_FORMAT_D32_FLOAT;
  return {device, D3D12_HEAP_TYPE_DEFAULT, full, state, name, clearable ? &zero : nullptr};
}

void setName(ID3D12Object* object, std::string_view name) {
  const std::basic_string<WCHAR> wide(name.begin(), name.end());
  object->SetName(wide.c_str());
}

void markAsSwapchainBuffer(ID3D12Resource* texture) {
  const bool marked = true;
  check(texture->SetPrivateData(swapchainKey, sizeof marked, &marked), "mark the swapchain's buffer");
}

bool isSwapchainBuffer(ID3D12Resource* texture) {
  bool marked = false;
  UINT size = sizeof marked;
  return SUCCEEDED(texture->GetPrivateData(swapchainKey, &size, &marked));
}

std::uint64_t allocatedBytes() {
  return totalBytes;
}

}  // namespace tessera::gpu
