#include "gpu/vulkan_faults.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <set>
#include <string_view>

namespace tessera::gpu {
namespace {

struct Watched {
  Watched(PFN_vkGetDeviceProcAddr getProc, VkDevice watched)
      : device(watched),
        destroy(VULKAN(getProc, device, vkDestroyDevice)),
        getQueue(VULKAN(getProc, device, vkGetDeviceQueue)),
        submit(VULKAN(getProc, device, vkQueueSubmit)),
        waitIdle(VULKAN(getProc, device, vkQueueWaitIdle)),
        waitForFences(VULKAN(getProc, device, vkWaitForFences)),
        waitForSemaphores(VULKAN(getProc, device, vkWaitSemaphoresKHR)) {}

  // Does `call` unless the device has failed. A failure is kept, and hidden from vkd3d.
  template <class Call>
  VkResult attempt(Call call) {
    const VkResult result = fault == VK_SUCCESS ? call() : VK_SUCCESS;
    if (result >= 0) return result;
    VkResult none = VK_SUCCESS;
    fault.compare_exchange_strong(none, result);
    return VK_SUCCESS;
  }

  VkDevice device;
  PFN_vkDestroyDevice destroy;
  PFN_vkGetDeviceQueue getQueue;
  PFN_vkQueueSubmit submit;
  PFN_vkQueueWaitIdle waitIdle;
  PFN_vkWaitForFences waitForFences;
  PFN_vkWaitSemaphoresKHR waitForSemaphores;
  std::set<VkQueue> queues;  // under `mutex`
  std::atomic<VkResult> fault = VK_SUCCESS;
};

std::mutex mutex;

// Never destroyed, as a host may keep a device in a static of its own.
std::list<Watched>& devices() {
  static auto* const all = new std::list<Watched>;
  return *all;
}

Watched* find(VkDevice device) {
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(devices(), device, &Watched::device);
  return found != devices().end() ? &*found : nullptr;
}

Watched& ownerOf(VkQueue queue) {
  const std::scoped_lock lock(mutex);
  return *std::ranges::find_if(devices(), [&](const Watched& watched) { return watched.queues.contains(queue); });
}

void destroyDevice(VkDevice device, const VkAllocationCallbacks* allocator) {
  const PFN_vkDestroyDevice destroy = find(device)->destroy;
  {
    const std::scoped_lock lock(mutex);
    devices().remove_if([&](const Watched& watched) { return watched.device == device; });
  }
  destroy(device, allocator);
}

void getQueue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  Watched& watched = *find(device);
  watched.getQueue(device, family, index, queue);
  const std::scoped_lock lock(mutex);
  watched.queues.insert(*queue);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  Watched& watched = ownerOf(queue);
  return watched.attempt([&] {
    const VkResult result = watched.submit(queue, count, infos, fence);
    // Earlier work may still be running, and what it uses will be freed once the fences complete.
    if (result < 0) watched.waitIdle(queue);
    return result;
  });
}

VkResult waitForFences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
                       std::uint64_t nanoseconds) {
  Watched& watched = *find(device);
  return watched.attempt([&] { return watched.waitForFences(device, count, fences, all, nanoseconds); });
}

VkResult waitForSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t nanoseconds) {
  Watched& watched = *find(device);
  return watched.attempt([&] { return watched.waitForSemaphores(device, info, nanoseconds); });
}

PFN_vkVoidFunction watcherOf(std::string_view name) {
  if (name == "vkDestroyDevice") return reinterpret_cast<PFN_vkVoidFunction>(destroyDevice);
  if (name == "vkGetDeviceQueue") return reinterpret_cast<PFN_vkVoidFunction>(getQueue);
  if (name == "vkQueueSubmit") return reinterpret_cast<PFN_vkVoidFunction>(submit);
  if (name == "vkWaitForFences") return reinterpret_cast<PFN_vkVoidFunction>(waitForFences);
  if (name == "vkWaitSemaphoresKHR") return reinterpret_cast<PFN_vkVoidFunction>(waitForSemaphores);
  return nullptr;
}

}  // namespace

PFN_vkVoidFunction watchedDeviceProc(PFN_vkGetDeviceProcAddr getDeviceProc, VkDevice device, const char* name) {
  const PFN_vkVoidFunction original = getDeviceProc(device, name);
  const PFN_vkVoidFunction watcher = watcherOf(name);
  if (original == nullptr || watcher == nullptr) return original;
  if (find(device) == nullptr) {
    const std::scoped_lock lock(mutex);
    devices().emplace_back(getDeviceProc, device);
  }
  return watcher;
}

VkResult faultOf(VkDevice device) {
  const Watched* watched = find(device);
  return watched != nullptr ? watched->fault.load() : VK_SUCCESS;
}

}  // namespace tessera::gpu
