// How a shader sees a resource. Whether it reads or writes follows from the list that a Binding is given in.
//
// All buffers are typed, as vkd3d reads a structured buffer one word at a time.
#pragma once

#include <cstdint>
#include <tessera/d3d12.hpp>

#include "gpu/resource.hpp"

namespace tessera::gpu {

/// That a view of a typed buffer may have.
inline constexpr std::uint64_t mostBufferElements = 1U << 27U;

/// One of our resources, whose state is tracked, or a host's, which must be in the right state already.
struct Bindable {
  Bindable(Resource& own) : resource(own.get()), tracked(&own) {}
  Bindable(ID3D12Resource* hosts) : resource(hosts) {}

  ID3D12Resource* resource = nullptr;
  Resource* tracked = nullptr;
};

struct ViewDesc {
  enum class Kind : std::uint32_t { buffer, texture, multisampled, cube, array };

  ID3D12Resource* resource = nullptr;
  Kind kind = Kind::buffer;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  std::uint32_t stride = 0;  ///< Bytes in a buffer's element.
  std::uint32_t first = 0;   ///< Element or mip.
  std::uint32_t count = 0;   ///< Elements or mips; 0 for all that follow.

  friend bool operator==(const ViewDesc&, const ViewDesc&) = default;
};

struct Binding {
  ViewDesc view;
  Resource* tracked = nullptr;
};

/// Buffer<uint>, which also has atomics.
inline Binding uints(Bindable buffer, std::uint32_t first = 0) {
  return {{buffer.resource, ViewDesc::Kind::buffer, DXGI_FORMAT_R32_UINT, 4, first}, buffer.tracked};
}

/// Buffer<float>.
inline Binding floats(Bindable buffer, std::uint32_t first = 0) {
  return {{buffer.resource, ViewDesc::Kind::buffer, DXGI_FORMAT_R32_FLOAT, 4, first}, buffer.tracked};
}

/// Buffer<uint4>. As an RWBuffer it may be written but not read: only one-word formats load everywhere.
inline Binding uint4s(Bindable buffer, std::uint32_t first = 0) {
  return {{buffer.resource, ViewDesc::Kind::buffer, DXGI_FORMAT_R32G32B32A32_UINT, 16, first}, buffer.tracked};
}

/// Buffer<float4>, on the same terms.
inline Binding float4s(Bindable buffer, std::uint32_t first = 0) {
  return {{buffer.resource, ViewDesc::Kind::buffer, DXGI_FORMAT_R32G32B32A32_FLOAT, 16, first}, buffer.tracked};
}

/// Texture2D or Texture2DMS, as the resource is; a null one reads as zero. A typeless depth buffer gives its depth.
Binding texture(Bindable texture, std::uint32_t firstMip = 0, std::uint32_t mips = 0);
/// As a Texture2DArray, even if it has one layer.
Binding layers(Resource& texture);

void writeReadView(ID3D12Device* device, const ViewDesc& view, D3D12_CPU_DESCRIPTOR_HANDLE where);
void writeWriteView(ID3D12Device* device, const ViewDesc& view, D3D12_CPU_DESCRIPTOR_HANDLE where);

}  // namespace tessera::gpu
