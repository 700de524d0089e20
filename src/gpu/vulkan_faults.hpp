// vkd3d only logs a submission or a wait that fails. After a lost device its fences never complete, and after a
// refused submission they complete as if the work had run. These functions stand between it and the driver, so
// that, as on Windows, every fence then completes and the device says why.
#pragma once

#include "gpu/vulkan_drivers.hpp"

namespace tessera::gpu {

/// What `getDeviceProc` gives, or a function that watches it.
PFN_vkVoidFunction watchedDeviceProc(PFN_vkGetDeviceProcAddr getDeviceProc, VkDevice device, const char* name);

/// The first failure on a device that is watched, after which it runs nothing more; else VK_SUCCESS.
VkResult faultOf(VkDevice device);

}  // namespace tessera::gpu
