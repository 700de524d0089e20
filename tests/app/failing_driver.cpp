// Stands in for the CPU driver, passes every call on to it, and fails at its 30th submission. TESSERA_TEST_FAULT
// says how: `submit` and `wait` lose the device and first tell of it in that call, and `memory` refuses one submission.
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <atomic>
#include <cstdlib>
#include <string_view>

namespace {

constexpr int failingSubmission = 30;
const std::string_view fault = std::getenv("TESSERA_TEST_FAULT");
void* const driver = dlopen(TESSERA_CPU_DRIVER, RTLD_NOW | RTLD_LOCAL);
std::atomic<int> submissions;
std::atomic<bool> lost;

PFN_vkGetDeviceProcAddr realGetDeviceProc;
PFN_vkQueueSubmit realSubmit;
PFN_vkQueueWaitIdle realWaitIdle;
PFN_vkWaitSemaphores realWait;

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  if (++submissions == failingSubmission) {
    if (fault == "memory") return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    realWaitIdle(queue);  // a lost device touches no more memory
    lost = true;
  }
  if (lost) return fault == "submit" ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
  return realSubmit(queue, count, infos, fence);
}

VkResult wait(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t nanoseconds) {
  return lost ? VK_ERROR_DEVICE_LOST : realWait(device, info, nanoseconds);
}

template <class Function>
PFN_vkVoidFunction intercept(PFN_vkVoidFunction original, Function& kept, Function replacement) {
  kept = reinterpret_cast<Function>(original);
  return reinterpret_cast<PFN_vkVoidFunction>(replacement);
}

PFN_vkVoidFunction getDeviceProc(VkDevice device, const char* name) {
  const PFN_vkVoidFunction original = realGetDeviceProc(device, name);
  const std::string_view wanted = name;
  if (wanted == "vkQueueWaitIdle") realWaitIdle = reinterpret_cast<PFN_vkQueueWaitIdle>(original);
  if (wanted == "vkQueueSubmit") return intercept(original, realSubmit, submit);
  return wanted == "vkWaitSemaphoresKHR" ? intercept(original, realWait, wait) : original;
}

}  // namespace

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  return reinterpret_cast<VkResult (*)(std::uint32_t*)>(dlsym(driver, __func__))(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction original =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(driver, __func__))(instance, name);
  return std::string_view(name) == "vkGetDeviceProcAddr" ? intercept(original, realGetDeviceProc, getDeviceProc)
                                                         : original;
}
