// What Swapchain asks of DXGI or of Vulkan, once it has checked the call.
#pragma once

#include <cstdint>
#include <memory>
#include <tessera/swapchain.hpp>

namespace tessera::gpu {

class PlatformSwapchain {
 public:
  /// Waits for the device's queue.
  virtual ~PlatformSwapchain() = default;

  /// A texture of this size, in the state PRESENT.
  virtual ID3D12Resource* acquire(std::uint32_t width, std::uint32_t height) = 0;
  /// Follows an acquire().
  virtual void present() = 0;
};

/// Throws Error if the device cannot draw in that window.
std::unique_ptr<PlatformSwapchain> createSwapchain(const Device& device, const NativeWindow& window);

}  // namespace tessera::gpu
