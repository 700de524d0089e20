// Shows frames in a window: through DXGI on Windows, and a Vulkan swapchain on Linux. Link tessera::swapchain,
// which needs no window library.
//
//   renderer.render(scene, camera, settings, swapchain.acquire(settings.width, settings.height));
//   swapchain.present();
//
// One thread at a time may call a Swapchain. Calls throw Error for device faults.
#pragma once

#include <cstdint>
#include <memory>
#include <tessera/device.hpp>
#include <tessera/renderer.hpp>

namespace tessera {

namespace gpu {
class PlatformSwapchain;
}

/// A window, as its system names it.
struct NativeWindow {
  enum class System { win32, x11, wayland };

  System system = System::win32;
  void* display = nullptr;    ///< Xlib's Display or a wl_display. Unused on Windows.
  std::uintptr_t window = 0;  ///< An HWND, Xlib's Window or the address of a wl_surface.
};

class Swapchain {
 public:
  /// The window must outlive it. Throws Error if the device cannot draw in that window.
  Swapchain(const Device& device, const NativeWindow& window);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  /// Waits for the device's queue.
  ~Swapchain();

  /// The R8G8B8A8_UNORM texture, holding sRGB, to draw or copy the next frame into. Its contents are undefined.
  /// Give the window's size in pixels: any other is stretched. A new size waits for the device's queue.
  /// Keep no reference to the texture after present().
  HostTexture acquire(std::uint32_t width, std::uint32_t height);

  /// Shows that texture after all that was submitted to the device's queue, in step with the display.
  /// Blocks while earlier frames still wait to be shown.
  void present();

 private:
  std::unique_ptr<gpu::PlatformSwapchain> platform_;
  bool hasTexture_ = false;
};

}  // namespace tessera
