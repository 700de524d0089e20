// All that differs between Windows' Direct3D 12 and vkd3d's.
#pragma once

#include <functional>
#include <string_view>
#include <tessera/device.hpp>
#include <vector>

namespace tessera::gpu {

struct AdapterChoice {
  Adapter adapter;
  /// Throws Error if the adapter cannot run Direct3D 12.
  std::function<Ref<ID3D12Device>()> createDevice;
};

/// The adapters of the system's drivers. `debug` is that of DeviceOptions.
std::vector<AdapterChoice> systemAdapters(bool debug);
/// The adapter that needs no GPU, if there is one: WARP, or the CPU driver that set-up fetched.
std::vector<AdapterChoice> fallbackAdapters(bool debug);

Adapter describeAdapter(ID3D12Device* device);

/// As GetDeviceRemovedReason, which on vkd3d knows nothing of the driver's failures.
HRESULT removedReason(ID3D12Device* device);

/// False where SetPredication would be ignored.
bool supportsPredication(ID3D12Device* device);

/// Names the commands recorded while it lives, for PIX and RenderDoc. `name` is an ASCII literal.
class Marker {
 public:
  Marker(ID3D12GraphicsCommandList* list, std::string_view name);
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker();

 private:
  [[maybe_unused]] ID3D12GraphicsCommandList* list_;
};

}  // namespace tessera::gpu
