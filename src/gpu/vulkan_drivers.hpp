// The Vulkan drivers that vkd3d runs on, each as the function through which vkd3d finds all others.
#pragma once

#ifndef VK_NO_PROTOTYPES
#define VK_NO_PROTOTYPES
#endif
#include <vulkan/vulkan_core.h>

#include <tessera/d3d12.hpp>

// A Vulkan function of one instance, by name.
#define VULKAN(getProc, instance, name) reinterpret_cast<PFN_##name>((getProc)(instance, #name))

namespace tessera::gpu {

/// The system's loader; null if there is none. The validation layers, if installed, report on stdout.
PFN_vkGetInstanceProcAddr systemDrivers(bool validated);

/// The CPU driver that set-up fetched; null if there is none.
PFN_vkGetInstanceProcAddr cpuDriver();

/// The one that a device runs on.
PFN_vkGetInstanceProcAddr driverOf(ID3D12Device* device);

}  // namespace tessera::gpu
