// The Vulkan objects behind a Direct3D device, and a window as Vulkan sees it.
#pragma once

#include <memory>
#include <string_view>
#include <tessera/swapchain.hpp>
#include <type_traits>

#include "gpu/vulkan_drivers.hpp"

// A Vulkan function of a VulkanDevice.
#define VK(vulkan, name) VULKAN((vulkan).getProc, (vulkan).instance, name)

namespace tessera::gpu {

struct VulkanDevice {
  explicit VulkanDevice(const Device& source);

  Device owner;
  PFN_vkGetInstanceProcAddr getProc;
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  std::uint32_t queueFamily;
};

/// Throws "cannot <action>: <cause>" for a failure.
void checkVulkan(VkResult result, std::string_view action);

/// Destroys a Vulkan object with its last copy.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Makes an object of a device with a vkCreate or vkAllocate function, and ends it with `destroy`.
template <class Info, class Handle>
Owned<Handle> create(VkDevice device, const Info& info,
                     VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
  Handle handle{};
  checkVulkan(make(device, &info, nullptr, &handle), "create a swapchain");
  return {handle, [=](Handle object) { destroy(device, object, nullptr); }};
}

/// Throws Error if the device cannot present to the window.
Owned<VkSurfaceKHR> createSurface(const VulkanDevice& vulkan, const NativeWindow& window);

/// One that shows the bytes of an sRGB picture as they are.
VkSurfaceFormatKHR chooseFormat(const VulkanDevice& vulkan, VkSurfaceKHR surface);

}  // namespace tessera::gpu
