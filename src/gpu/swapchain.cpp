#include <algorithm>
#include <tessera/swapchain.hpp>

#include "gpu/check.hpp"
#include "gpu/platform_swapchain.hpp"
#include "gpu/resource.hpp"

namespace tessera {

Swapchain::Swapchain(const Device& device, const NativeWindow& window)
    : platform_(gpu::createSwapchain(device, window)) {}
Swapchain::~Swapchain() = default;

HostTexture Swapchain::acquire(std::uint32_t width, std::uint32_t height) {
  gpu::require(std::min(width, height) >= 1 && std::max(width, height) <= maxImageSize,
               "a swapchain's width and height must be from 1 to 16,384");
  hasTexture_ = false;
  ID3D12Resource* texture = platform_->acquire(width, height);
  gpu::markAsSwapchainBuffer(texture);
  hasTexture_ = true;
  return {texture, D3D12_RESOURCE_STATE_PRESENT};
}

void Swapchain::present() {
  gpu::require(hasTexture_, "acquire a texture before presenting it");
  platform_->present();
}

}  // namespace tessera
