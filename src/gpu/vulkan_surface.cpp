#include "gpu/vulkan_surface.hpp"
// These must follow tessera/d3d12.hpp and vulkan_core.h.
#include <vkd3d.h>
#include <vulkan/vulkan_wayland.h>

// All that Vulkan's header needs of Xlib's.
using Display = struct _XDisplay;
using Window = unsigned long;
using VisualID = unsigned long;
#include <vulkan/vulkan_xlib.h>

#include <bit>
#include <string>
#include <vector>

namespace tessera::gpu {

VulkanDevice::VulkanDevice(const Device& source)
    : owner(source),
      getProc(driverOf(source.get())),
      instance(vkd3d_instance_get_vk_instance(vkd3d_instance_from_device(source.get()))),
      physical(vkd3d_get_vk_physical_device(source.get())),
      device(vkd3d_get_vk_device(source.get())),
      queueFamily(vkd3d_get_vk_queue_family_index(source.queue())) {}

void checkVulkan(VkResult result, std::string_view action) {
  if (result >= 0) return;
  const auto fail = [&](const std::string& cause, ErrorKind kind) {
    throw Error("cannot " + std::string(action) + ": " + cause, kind);
  };
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    fail("out of memory", ErrorKind::outOfMemory);
  if (result == VK_ERROR_DEVICE_LOST) fail("the device was lost", ErrorKind::deviceLost);
  if (result == VK_ERROR_SURFACE_LOST_KHR) fail("the window is gone", ErrorKind::misuse);
  fail("Vulkan error " + std::to_string(result), ErrorKind::limit);
}

// The driver may have been loaded without Vulkan's loader, so no window library can make the surface for us.
Owned<VkSurfaceKHR> createSurface(const VulkanDevice& vulkan, const NativeWindow& window) {
  const auto require = [&](bool supported) {
    if (!supported)
      throw Error(vulkan.owner.adapter().name + " cannot draw in this window: choose another adapter",
                  ErrorKind::limit);
  };
  VkSurfaceKHR handle = VK_NULL_HANDLE;
  const auto createWith = [&](auto make, const auto& info) {
    require(make != nullptr);
    checkVulkan(make(vulkan.instance, &info, nullptr, &handle), "use the window");
  };
  if (window.system == NativeWindow::System::x11) {
    createWith(VK(vulkan, vkCreateXlibSurfaceKHR),
               VkXlibSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                          .dpy = static_cast<Display*>(window.display),
                                          .window = window.window});
  } else {
    require(window.system == NativeWindow::System::wayland);
    createWith(VK(vulkan, vkCreateWaylandSurfaceKHR),
               VkWaylandSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                             .display = static_cast<wl_display*>(window.display),
                                             .surface = std::bit_cast<wl_surface*>(window.window)});
  }
  Owned<VkSurfaceKHR> surface(
      handle, [vulkan](VkSurfaceKHR object) { VK(vulkan, vkDestroySurfaceKHR)(vulkan.instance, object, nullptr); });

  VkBool32 presents = VK_FALSE;
  checkVulkan(VK(vulkan, vkGetPhysicalDeviceSurfaceSupportKHR)(vulkan.physical, vulkan.queueFamily, handle, &presents),
              "use the window");
  require(presents == VK_TRUE && VK(vulkan, vkGetDeviceProcAddr)(vulkan.device, "vkCreateSwapchainKHR") != nullptr);
  return surface;
}

VkSurfaceFormatKHR chooseFormat(const VulkanDevice& vulkan, VkSurfaceKHR surface) {
  const auto list = VK(vulkan, vkGetPhysicalDeviceSurfaceFormatsKHR);
  std::uint32_t count = 0;
  checkVulkan(list(vulkan.physical, surface, &count, nullptr), "use the window");
  std::vector<VkSurfaceFormatKHR> formats(count);
  checkVulkan(list(vulkan.physical, surface, &count, formats.data()), "use the window");
  for (const VkFormat wanted : {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
                                VK_FORMAT_A2B10G10R10_UNORM_PACK32}) {
    for (const VkSurfaceFormatKHR& format : formats) {
      if (format.format == wanted && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
    }
  }
  throw Error("cannot use the window: it has no format with 8 or 10 bits a channel", ErrorKind::limit);
}

}  // namespace tessera::gpu
