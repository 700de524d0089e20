// What a pass records with: barriers, dispatches, uploads, and memory that outlives the frames that use it.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <tessera/pass.hpp>
#include <vector>

#include "gpu/binding.hpp"
#include "gpu/descriptors.hpp"
#include "gpu/pipeline.hpp"
#include "gpu/upload.hpp"

namespace tessera::gpu {

inline constexpr auto computeRead = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
inline constexpr auto shaderRead = static_cast<D3D12_RESOURCE_STATES>(
    static_cast<int>(computeRead) | static_cast<int>(D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE));

using Bindings = std::initializer_list<Binding>;

struct Groups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

/// The constants in b0 of a dispatch, from Context::constants.
using Constants = D3D12_GPU_VIRTUAL_ADDRESS;

/// The root arguments with which shaders read a pass's results. See Kernel.
struct Borrowed {
  Constants constants = 0;
  D3D12_GPU_DESCRIPTOR_HANDLE table{};
};

class Context {
 public:
  /// Throws Error for a range that is unfit or shorter than `leastDescriptors`.
  Context(ID3D12Device* device, const DescriptorRange& descriptors, std::uint32_t leastDescriptors,
          std::uint32_t mostBindings = DescriptorCache::tableSize);

  /// Starts each call that records. Throws Error for a missing list, a bundle, or a clock that runs backwards.
  void begin(ID3D12GraphicsCommandList* list, const FrameClock& clock);

  [[nodiscard]] ID3D12Device* device() const { return device_.get(); }
  [[nodiscard]] const FrameClock& clock() const { return clock_; }
  [[nodiscard]] bool onComputeList() const { return computeList_; }
  /// The list, once the barriers that wait have been recorded.
  ID3D12GraphicsCommandList* list();

  /// Queues a barrier, unless the resource's state includes `state` already. Between two uses for unordered
  /// access, that is a UAV barrier. A pass ends each call with list(), so that none is left waiting.
  void transition(Resource& resource, D3D12_RESOURCE_STATES state);
  /// Queues a barrier for a resource, or one subresource, whose state the caller keeps track of.
  void transition(ID3D12Resource* resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to,
                  UINT subresource = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES);

  /// Keeps something until the GPU has finished the current frame.
  void retire(Resource resource);
  void retire(Ref<ID3D12Pageable> object);

  enum class Contents { discard, keep, keepAndZeroTheRest };
  /// Makes `buffer` at least `bytes` long, with room to spare if it has to grow. True if it is a new one.
  bool reserve(Resource& buffer, std::uint64_t bytes, std::string_view name, Contents contents = Contents::discard);

  Upload allocate(std::uint64_t bytes) { return uploads_.allocate(bytes); }
  /// Records a copy into `buffer`, and returns the memory that it will read: fill it before the list is submitted.
  template <class Element>
  std::span<Element> write(Resource& buffer, std::uint64_t firstElement, std::uint64_t count) {
    return stage(buffer, firstElement * sizeof(Element), count * sizeof(Element)).template as<Element>();
  }
  /// The same for a record, of whole float4s, at each of `slots`. It takes one dispatch.
  template <class Record>
  std::span<Record> scatter(Resource& buffer, std::span<const std::uint32_t> slots) {
    static_assert(sizeof(Record) % 16 == 0);
    return stageScattered(buffer, slots, sizeof(Record)).template as<Record>();
  }
  template <class Layout>
  Constants constants(const Layout& values) {
    const Upload upload = allocate(sizeof values);
    std::memcpy(upload.bytes.data(), &values, sizeof values);
    return upload.address;
  }
  void copy(Resource& to, std::uint64_t toOffset, Resource& from, std::uint64_t fromOffset, std::uint64_t bytes);
  /// Sets 32-bit words with a dispatch; by default all from `firstWord` on.
  void fill(Resource& buffer, std::uint32_t value, std::uint32_t firstWord = 0, std::uint32_t words = ~0U);

  /// A descriptor table for this frame. Tracked reads go to `readState`, and tracked writes to unordered access.
  D3D12_GPU_DESCRIPTOR_HANDLE table(Bindings reads, Bindings writes = {},
                                    D3D12_RESOURCE_STATES readState = computeRead);

  /// Overwrites the list's pipeline, compute root signature and arguments. Does nothing for no groups.
  void dispatch(const Kernel& kernel, Constants constants, Bindings reads, Bindings writes, Groups groups,
                std::initializer_list<Borrowed> borrowed = {});
  /// The same with D3D12_DISPATCH_ARGUMENTS that the GPU wrote, in a buffer that is in INDIRECT_ARGUMENT.
  void dispatch(const Kernel& kernel, Constants constants, Bindings reads, Bindings writes, ID3D12Resource* arguments,
                std::uint64_t offset);

 private:
  struct Retired {
    std::uint64_t frame = 0;
    Resource resource;
    Ref<ID3D12Pageable> object;
  };

  Upload stage(Resource& buffer, std::uint64_t offset, std::uint64_t bytes);
  Upload stageScattered(Resource& buffer, std::span<const std::uint32_t> slots, std::uint32_t recordBytes);
  void bind(const Kernel& kernel, Constants constants, Bindings reads, Bindings writes);

  DescriptorCache descriptors_;
  Ref<ID3D12Device> device_;
  UploadPool uploads_;
  std::optional<Kernel> fill_, scatter_;
  Resource scatteredSlots_, scatteredRecords_;
  Ref<ID3D12CommandSignature> dispatchSignature_;
  ID3D12GraphicsCommandList* list_ = nullptr;
  bool computeList_ = false;
  FrameClock clock_{0, 0};
  std::vector<D3D12_RESOURCE_BARRIER> barriers_;
  std::vector<Retired> retired_;
};

}  // namespace tessera::gpu
