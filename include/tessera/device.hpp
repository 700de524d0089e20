// A Direct3D 12 device with one direct queue, for programs that have none of their own.
// On Linux it is vkd3d's, on a Vulkan driver.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tessera/d3d12.hpp>
#include <tessera/error.hpp>
#include <vector>

namespace tessera {

/// From fastest to slowest.
enum class AdapterKind { discrete, integrated, other, cpu };

struct Adapter {
  std::string name;
  AdapterKind kind = AdapterKind::other;
  std::uint64_t memoryBytes = 0;
};

/// The machine's adapters, fastest first. A CPU driver comes last.
std::vector<Adapter> listAdapters();

struct DeviceOptions {
  /// An index into listAdapters(), or part of a name. Empty: the fastest that works.
  std::string adapter;
  /// Turns on the debug layer (Windows) or the Vulkan validation layers (Linux), if they are installed.
  /// On Windows, set it before the process has any device: the runtime removes those that exist.
  bool debug = false;
  /// Hears the runtime, on any thread, while the Device lives. Of several that listen, the newest hears all of it.
  MessageCallback onMessage;
};

/// Copies share the device.
class Device {
 public:
  /// Throws Error if the adapter does not exist or cannot run Direct3D 12.
  explicit Device(const DeviceOptions& options = {});
  /// Shares a host's direct queue and its device.
  explicit Device(ID3D12CommandQueue* queue);

  [[nodiscard]] ID3D12Device* get() const { return device_.get(); }
  [[nodiscard]] ID3D12CommandQueue* queue() const { return queue_.get(); }
  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  /// The MSAA levels that a Renderer can use, rising from 1.
  [[nodiscard]] std::vector<std::uint32_t> sampleCounts() const;

 private:
  std::shared_ptr<const MessageCallback> listener_;
  Ref<ID3D12Device> device_;
  Ref<ID3D12CommandQueue> queue_;
  Adapter adapter_;
};

}  // namespace tessera
