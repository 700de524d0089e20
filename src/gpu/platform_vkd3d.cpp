// Direct3D 12 on Vulkan. Adapters are Vulkan's physical devices.
#include "gpu/platform.hpp"
// vkd3d's headers must follow tessera/d3d12.hpp.
#define VK_NO_PROTOTYPES
#include <sys/resource.h>
#include <vkd3d_utils.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

#include "gpu/check.hpp"
#include "gpu/runtime_log.hpp"
#include "gpu/vulkan_drivers.hpp"
#include "gpu/vulkan_faults.hpp"

namespace tessera::gpu {
namespace {

using Instance = std::shared_ptr<vkd3d_instance>;

// Private data on our devices: the vkGetInstanceProcAddr that they were made with.
constexpr GUID driverKey{0x6f1d3c52, 0x8a47, 0x4be0, {0x9d, 0x31, 0x52, 0xc7, 0x0e, 0x64, 0xa9, 0x1b}};

void onLog(const char* format, va_list arguments) {
  std::array<char, 1024> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  reportFromRuntime(Severity::debug, line.data());
}

Instance createInstance(PFN_vkGetInstanceProcAddr getProc) {
  constexpr std::array forWindows{"VK_KHR_surface", "VK_KHR_xlib_surface", "VK_KHR_xcb_surface",
                                  "VK_KHR_wayland_surface"};
  const vkd3d_optional_instance_extensions_info optional{VKD3D_STRUCTURE_TYPE_OPTIONAL_INSTANCE_EXTENSIONS_INFO,
                                                         nullptr, forWindows.data(), forWindows.size()};
  const vkd3d_application_info application{.type = VKD3D_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .next = &optional,
                                           .application_name = "tessera",
                                           .api_version = VKD3D_API_VERSION_2_1};
  const vkd3d_instance_create_info info{.type = VKD3D_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .next = &application,
                                        .pfn_signal_event = vkd3d_signal_event,
                                        .wchar_size = sizeof(WCHAR),
                                        .pfn_vkGetInstanceProcAddr = getProc};
  vkd3d_instance* instance = nullptr;
  if (getProc == nullptr || FAILED(vkd3d_create_instance(&info, &instance))) return {};
  return {instance, vkd3d_instance_decref};
}

Adapter describe(PFN_vkGetInstanceProcAddr getProc, VkInstance instance, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VULKAN(getProc, instance, vkGetPhysicalDeviceProperties)(physical, &properties);
  VULKAN(getProc, instance, vkGetPhysicalDeviceMemoryProperties)(physical, &memory);
  Adapter adapter{.name = properties.deviceName};
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) adapter.kind = AdapterKind::discrete;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) adapter.kind = AdapterKind::integrated;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) adapter.kind = AdapterKind::cpu;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) adapter.memoryBytes += heap.size;
  }
  return adapter;
}

// Mesa 22.3's CPU driver crashes on the first frame; 25.0 is the oldest that is known to work.
bool isOldCpuDriver(PFN_vkGetInstanceProcAddr getProc, VkInstance instance, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties properties{};
  VULKAN(getProc, instance, vkGetPhysicalDeviceProperties)(physical, &properties);
  return properties.vendorID == VK_VENDOR_ID_MESA && properties.apiVersion < VK_MAKE_API_VERSION(0, 1, 4, 0);
}

// Mesa's CPU driver does not check all its allocations, and crashes where we would report them.
void requireAddressSpace() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  require(limit.rlim_cur >= rlim_t{1} << 30U, "the CPU driver needs 1 GiB of address space, and ulimit -v gives less",
          ErrorKind::limit);
}

Ref<ID3D12Device> createDevice(const Instance& instance, PFN_vkGetInstanceProcAddr getProc, VkPhysicalDevice physical,
                               const Adapter& adapter) {
  if (adapter.kind == AdapterKind::cpu) requireAddressSpace();
  const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const vkd3d_optional_device_extensions_info optional{VKD3D_STRUCTURE_TYPE_OPTIONAL_DEVICE_EXTENSIONS_INFO, nullptr,
                                                       &swapchain, 1};
  const vkd3d_device_create_info info{.type = VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .next = &optional,
                                      .minimum_feature_level = D3D_FEATURE_LEVEL_11_0,
                                      .instance = instance.get(),
                                      .vk_physical_device = physical};
  Ref<ID3D12Device> device;
  check(vkd3d_create_device(&info, IID_PPV_ARGS(device.put())), "run Direct3D 12 on " + adapter.name);
  device->SetPrivateData(driverKey, sizeof getProc, &getProc);
  return device;
}

std::vector<AdapterChoice> adaptersOf(PFN_vkGetInstanceProcAddr getProc) {
  const Instance instance = createInstance(getProc);
  if (!instance) return {};
  VkInstance vulkan = vkd3d_instance_get_vk_instance(instance.get());
  std::array<VkPhysicalDevice, 64> physicals{};
  std::uint32_t count = physicals.size();
  if (VULKAN(getProc, vulkan, vkEnumeratePhysicalDevices)(vulkan, &count, physicals.data()) < 0) return {};

  std::vector<AdapterChoice> choices;
  for (VkPhysicalDevice physical : std::span(physicals).first(count)) {
    if (isOldCpuDriver(getProc, vulkan, physical)) continue;
    const Adapter adapter = describe(getProc, vulkan, physical);
    choices.push_back({adapter, [=] { return createDevice(instance, getProc, physical, adapter); }});
  }
  return choices;
}

VkInstance instanceOf(ID3D12Device* device) {
  return vkd3d_instance_get_vk_instance(vkd3d_instance_from_device(device));
}

}  // namespace

PFN_vkGetInstanceProcAddr driverOf(ID3D12Device* device) {
  PFN_vkGetInstanceProcAddr getProc = nullptr;
  UINT size = sizeof getProc;
  return SUCCEEDED(device->GetPrivateData(driverKey, &size, &getProc)) ? getProc : systemDrivers(false);
}

std::vector<AdapterChoice> systemAdapters(bool debug) {
  vkd3d_utils_set_log_callback(onLog);
  return adaptersOf(systemDrivers(debug));
}

std::vector<AdapterChoice> fallbackAdapters(bool /*debug*/) {
  return adaptersOf(cpuDriver());
}

Adapter describeAdapter(ID3D12Device* device) {
  return describe(driverOf(device), instanceOf(device), vkd3d_get_vk_physical_device(device));
}

HRESULT removedReason(ID3D12Device* device) {
  const VkResult fault = faultOf(vkd3d_get_vk_device(device));
  if (fault == VK_SUCCESS) return device->GetDeviceRemovedReason();
  const bool memory = fault == VK_ERROR_OUT_OF_HOST_MEMORY || fault == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return memory ? E_OUTOFMEMORY : static_cast<HRESULT>(0x887A0005);  // DXGI_ERROR_DEVICE_REMOVED
}

bool supportsPredication(ID3D12Device* device) {
  const auto getDeviceProc = VULKAN(driverOf(device), instanceOf(device), vkGetDeviceProcAddr);
  return getDeviceProc(vkd3d_get_vk_device(device), "vkCmdBeginConditionalRenderingEXT") != nullptr;
}

// vkd3d does not implement events.
Marker::Marker(ID3D12GraphicsCommandList* list, std::string_view /*name*/) : list_(list) {}
Marker::~Marker() {}

}  // namespace tessera::gpu
