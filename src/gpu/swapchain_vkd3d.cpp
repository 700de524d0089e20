// A Vulkan swapchain. Its images are usually BGRA and have whatever size the window has just now, so the host
// draws into a texture of ours, which is blitted to them.
#include "gpu/vulkan_surface.hpp"
// vkd3d's header must follow tessera/d3d12.hpp.
#include <vkd3d.h>

#include <array>
#include <bit>
#include <vector>

#include "gpu/check.hpp"
#include "gpu/platform_swapchain.hpp"

namespace tessera::gpu {
namespace {

constexpr std::uint64_t forever = ~std::uint64_t{0};

/// Keeps vkd3d from submitting while we do.
class QueueLock {
 public:
  explicit QueueLock(ID3D12CommandQueue* queue) : owner_(queue), queue_(vkd3d_acquire_vk_queue(queue)) {}
  QueueLock(const QueueLock&) = delete;
  QueueLock& operator=(const QueueLock&) = delete;
  ~QueueLock() { vkd3d_release_vk_queue(owner_); }

  [[nodiscard]] VkQueue get() const { return queue_; }

 private:
  ID3D12CommandQueue* owner_;
  VkQueue queue_;
};

/// A Vulkan image that is also a Direct3D texture. In the state PRESENT, its layout is TRANSFER_SRC.
struct SharedTexture {
  SharedTexture() = default;
  SharedTexture(const VulkanDevice& vulkan, std::uint32_t width, std::uint32_t height) : size{width, height} {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = VK_FORMAT_R8G8B8A8_UNORM,
                                 .extent = {width, height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    image = create(vulkan.device, info, VK(vulkan, vkCreateImage), VK(vulkan, vkDestroyImage));

    VkMemoryRequirements needs{};
    VkPhysicalDeviceMemoryProperties memories{};
    VK(vulkan, vkGetImageMemoryRequirements)(vulkan.device, image.get(), &needs);
    VK(vulkan, vkGetPhysicalDeviceMemoryProperties)(vulkan.physical, &memories);
    // Vulkan promises that an image can live in some local memory.
    VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    for (std::uint32_t type = memories.memoryTypeCount; type-- > 0;) {
      const bool local = (memories.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
      if (local && (needs.memoryTypeBits >> type & 1U) != 0) allocation.memoryTypeIndex = type;
    }
    memory = create(vulkan.device, allocation, VK(vulkan, vkAllocateMemory), VK(vulkan, vkFreeMemory));
    checkVulkan(VK(vulkan, vkBindImageMemory)(vulkan.device, image.get(), memory.get(), 0), "create a swapchain");

    const vkd3d_image_resource_create_info wrapper{
        .type = VKD3D_STRUCTURE_TYPE_IMAGE_RESOURCE_CREATE_INFO,
        .vk_image = image.get(),
        .desc = {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                 .Width = width,
                 .Height = height,
                 .DepthOrArraySize = 1,
                 .MipLevels = 1,
                 .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                 .SampleDesc = {1, 0},
                 .Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET},
        .flags = VKD3D_RESOURCE_INITIAL_STATE_TRANSITION | VKD3D_RESOURCE_PRESENT_STATE_TRANSITION,
        .present_state = D3D12_RESOURCE_STATE_COPY_SOURCE};
    check(vkd3d_create_image_resource(vulkan.owner.get(), &wrapper, texture.put()), "create a swapchain");
  }

  VkExtent2D size{};
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> image;
  Ref<ID3D12Resource> texture;
};

class VulkanSwapchain final : public PlatformSwapchain {
 public:
  VulkanSwapchain(const Device& device, const NativeWindow& window)
      : vulkan_(device), surface_(createSurface(vulkan_, window)), format_(chooseFormat(vulkan_, surface_.get())) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = vulkan_.queueFamily};
    pool_ = create(vulkan_.device, pool, VK(vulkan_, vkCreateCommandPool), VK(vulkan_, vkDestroyCommandPool));
    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_.get(), .commandBufferCount = 1};
    const VkFenceCreateInfo signalled{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                      .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (Blit& blit : blits_) {
      checkVulkan(VK(vulkan_, vkAllocateCommandBuffers)(vulkan_.device, &one, &blit.commands), "create a swapchain");
      blit.acquired = createSemaphore();
      blit.done = create(vulkan_.device, signalled, VK(vulkan_, vkCreateFence), VK(vulkan_, vkDestroyFence));
    }
    check(device.get()->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(flushed_.put())), "create a fence");
  }
  VulkanSwapchain(const VulkanSwapchain&) = delete;
  VulkanSwapchain& operator=(const VulkanSwapchain&) = delete;
  ~VulkanSwapchain() override { drainQueue(); }

  ID3D12Resource* acquire(std::uint32_t width, std::uint32_t height) override {
    if (width != source_.size.width || height != source_.size.height) {
      drainQueue();
      source_ = SharedTexture(vulkan_, width, height);
      outOfDate_ = true;
    }
    return source_.texture.get();
  }

  void present() override {
    flushQueue();
    // A window that changes again meanwhile loses this frame. Its host is about to hear of that, and draws another.
    for (int attempt = 0; attempt < 2; ++attempt) {
      if (outOfDate_ && !recreate()) return;
      const VkResult result = blitAndPresent();
      outOfDate_ = result == VK_ERROR_OUT_OF_DATE_KHR;
      if (!outOfDate_) return checkVulkan(result, "present a frame");
    }
  }

 private:
  struct Blit {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkSemaphore> acquired;
    Owned<VkFence> done;
  };

  [[nodiscard]] Owned<VkSemaphore> createSemaphore() const {
    return create(vulkan_.device, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                  VK(vulkan_, vkCreateSemaphore), VK(vulkan_, vkDestroySemaphore));
  }

  /// Waits until vkd3d has handed all the host's lists to Vulkan.
  void flushQueue() noexcept {
    if (SUCCEEDED(vkd3d_queue_signal_on_cpu(vulkan_.owner.queue(), flushed_.get(), ++flushes_))) {
      flushed_->SetEventOnCompletion(flushes_, nullptr);
    }
  }

  void drainQueue() noexcept {
    flushQueue();
    VK(vulkan_, vkQueueWaitIdle)(QueueLock(vulkan_.owner.queue()).get());
  }

  /// False while the window has no area.
  bool recreate() {
    drainQueue();
    VkSurfaceCapabilitiesKHR limits{};
    checkVulkan(VK(vulkan_, vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(vulkan_.physical, surface_.get(), &limits),
                "resize the swapchain");
    // Under Wayland the swapchain gives the window its size.
    size_ = limits.currentExtent.width == ~0U ? source_.size : limits.currentExtent;
    if (size_.width == 0 || size_.height == 0) return false;

    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_.get(),
                                        .minImageCount = limits.minImageCount,
                                        .imageFormat = format_.format,
                                        .imageColorSpace = format_.colorSpace,
                                        .imageExtent = size_,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = limits.currentTransform,
                                        // The lowest bit is the opaque mode.
                                        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(
                                            1U << std::countr_zero(limits.supportedCompositeAlpha)),
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_.get()};
    swapchain_ = create(vulkan_.device, info, VK(vulkan_, vkCreateSwapchainKHR), VK(vulkan_, vkDestroySwapchainKHR));

    const auto listImages = VK(vulkan_, vkGetSwapchainImagesKHR);
    std::uint32_t count = 0;
    checkVulkan(listImages(vulkan_.device, swapchain_.get(), &count, nullptr), "resize the swapchain");
    images_.resize(count);
    checkVulkan(listImages(vulkan_.device, swapchain_.get(), &count, images_.data()), "resize the swapchain");
    while (blitted_.size() < count) blitted_.push_back(createSemaphore());
    return true;
  }

  VkResult blitAndPresent() {
    const Blit& blit = blits_[flushes_ % blits_.size()];
    VkFence done = blit.done.get();
    VkSemaphore acquired = blit.acquired.get();
    VkSwapchainKHR swapchain = swapchain_.get();
    checkVulkan(VK(vulkan_, vkWaitForFences)(vulkan_.device, 1, &done, VK_TRUE, forever), "present a frame");
    std::uint32_t index = 0;
    const VkResult result =
        VK(vulkan_, vkAcquireNextImageKHR)(vulkan_.device, swapchain, forever, acquired, VK_NULL_HANDLE, &index);
    if (result < 0) return result;
    record(blit.commands, images_[index]);

    VkSemaphore blitted = blitted_[index].get();
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo submit{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &acquired, &stage, 1, &blit.commands, 1, &blitted};
    const VkPresentInfoKHR info{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &blitted, 1, &swapchain, &index};
    checkVulkan(VK(vulkan_, vkResetFences)(vulkan_.device, 1, &done), "present a frame");
    const QueueLock queue(vulkan_.owner.queue());
    checkVulkan(VK(vulkan_, vkQueueSubmit)(queue.get(), 1, &submit, done), "present a frame");
    return VK(vulkan_, vkQueuePresentKHR)(queue.get(), &info);
  }

  void record(VkCommandBuffer commands, VkImage target) const {
    const auto transition = [&](VkImageLayout from, VkAccessFlags written, VkImageLayout to, VkAccessFlags wanted) {
      const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .srcAccessMask = written,
                                         .dstAccessMask = wanted,
                                         .oldLayout = from,
                                         .newLayout = to,
                                         .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .image = target,
                                         .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
      VK(vulkan_, vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                        nullptr, 0, nullptr, 1, &barrier);
    };
    const auto corner = [](VkExtent2D size) {
      return VkOffset3D{static_cast<std::int32_t>(size.width), static_cast<std::int32_t>(size.height), 1};
    };
    constexpr VkImageSubresourceLayers colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit whole{colour, {{}, corner(source_.size)}, colour, {{}, corner(size_)}};
    const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

    checkVulkan(VK(vulkan_, vkBeginCommandBuffer)(commands, &once), "present a frame");
    transition(VK_IMAGE_LAYOUT_UNDEFINED, 0, writable, VK_ACCESS_TRANSFER_WRITE_BIT);
    VK(vulkan_, vkCmdBlitImage)(commands, source_.image.get(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target, writable,
                                1, &whole, VK_FILTER_NEAREST);
    transition(writable, VK_ACCESS_TRANSFER_WRITE_BIT, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, 0);
    checkVulkan(VK(vulkan_, vkEndCommandBuffer)(commands), "present a frame");
  }

  VulkanDevice vulkan_;
  Owned<VkSurfaceKHR> surface_;
  VkSurfaceFormatKHR format_;
  Owned<VkCommandPool> pool_;
  std::array<Blit, 2> blits_;
  std::vector<Owned<VkSemaphore>> blitted_;  // one for each image
  Owned<VkSwapchainKHR> swapchain_;
  std::vector<VkImage> images_;
  VkExtent2D size_{};
  bool outOfDate_ = true;
  SharedTexture source_;
  Ref<ID3D12Fence> flushed_;
  std::uint64_t flushes_ = 0;
};

}  // namespace

std::unique_ptr<PlatformSwapchain> createSwapchain(const Device& device, const NativeWindow& window) {
  return std::make_unique<VulkanSwapchain>(device, window);
}

}  // namespace tessera::gpu
