// A library must not change its process's environment, which is how layers, drivers and vkd3d's options
// are usually chosen. So these functions stand between vkd3d and the driver.
#include "gpu/vulkan_drivers.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "gpu/vulkan_faults.hpp"

namespace tessera::gpu {
namespace {

enum class Route { system, validated, cpu };

PFN_vkGetInstanceProcAddr loadSystemLoader() {
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

PFN_vkGetInstanceProcAddr loadCpuDriver() {
  std::error_code ignored;
  const std::filesystem::path name = "libtessera_cpu_driver.so";
  const auto beside = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "../lib/tessera" / name;
  // The bare name is looked for on the program's run path, to which linking tessera::gpu adds our folder.
  for (const std::filesystem::path& file : {beside, name}) {
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) continue;
    using Negotiate = VkResult (*)(std::uint32_t*);
    std::uint32_t interfaceVersion = 5;
    reinterpret_cast<Negotiate>(dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion"))(&interfaceVersion);
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vk_icdGetInstanceProcAddr"));
  }
  return nullptr;
}

template <Route route>
struct Driver {
  static PFN_vkGetInstanceProcAddr real() {
    static const PFN_vkGetInstanceProcAddr loaded = route == Route::cpu ? loadCpuDriver() : loadSystemLoader();
    return loaded;
  }

  static PFN_vkGetInstanceProcAddr entry() { return real() != nullptr ? getProc : nullptr; }

  static PFN_vkVoidFunction getProc(VkInstance instance, const char* name) {
    const std::string_view wanted = name;
    if (route == Route::validated && wanted == "vkCreateInstance") {
      return reinterpret_cast<PFN_vkVoidFunction>(createValidatedInstance);
    }
    if (wanted == "vkEnumerateDeviceExtensionProperties") {
      getExtensions = VULKAN(real(), instance, vkEnumerateDeviceExtensionProperties);
      return reinterpret_cast<PFN_vkVoidFunction>(enumerateExtensions);
    }
    if (wanted == "vkGetDeviceProcAddr") {
      realGetDeviceProc = VULKAN(real(), instance, vkGetDeviceProcAddr);
      return reinterpret_cast<PFN_vkVoidFunction>(getDeviceProc);
    }
    return real()(instance, name);
  }

  static PFN_vkVoidFunction getDeviceProc(VkDevice device, const char* name) {
    return watchedDeviceProc(realGetDeviceProc, device, name);
  }

  static VkResult createValidatedInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                          VkInstance* instance) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    VkInstanceCreateInfo layered = *info;
    layered.enabledLayerCount = 1;
    layered.ppEnabledLayerNames = &layer;
    const auto create = VULKAN(real(), nullptr, vkCreateInstance);
    const VkResult result = create(&layered, allocator, instance);
    return result == VK_ERROR_LAYER_NOT_PRESENT ? create(info, allocator, instance) : result;
  }

  // With descriptor indexing, vkd3d makes each heap one Vulkan descriptor set, which shaders index at run
  // time. That nearly doubles the shading pass on NVIDIA, and Mesa's CPU driver takes 0.3 s and 500 MB for
  // each heap. Without the extension, vkd3d binds small sets, as VKD3D_CONFIG=virtual_heaps would have it.
  static VkResult enumerateExtensions(VkPhysicalDevice physical, const char* layer, std::uint32_t* count,
                                      VkExtensionProperties* extensions) {
    const VkResult result = getExtensions.load()(physical, layer, count, extensions);

    if (result < 0 || extensions == nullptr) return result;
    for (VkExtensionProperties& extension : std::span(extensions, *count)) {
      if (std::string_view(extension.extensionName) == VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME) extension = {};
    }
    return result;
  }

  static inline std::atomic<PFN_vkEnumerateDeviceExtensionProperties> getExtensions;
  static inline std::atomic<PFN_vkGetDeviceProcAddr> realGetDeviceProc;
};

}  // namespace

PFN_vkGetInstanceProcAddr systemDrivers(bool validated) {
  return validated ? Driver<Route::validated>::entry() : Driver<Route::system>::entry();
}

PFN_vkGetInstanceProcAddr cpuDriver() {
  return Driver<Route::cpu>::entry();
}

}  // namespace tessera::gpu
