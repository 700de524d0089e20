// A flip-model swapchain of DXGI.
#include "gpu/platform_swapchain.hpp"
// DXGI must follow tessera/d3d12.hpp.
#include <dxgi1_4.h>

#include "gpu/check.hpp"

namespace tessera::gpu {
namespace {

class DxgiSwapchain final : public PlatformSwapchain {
 public:
  DxgiSwapchain(const Device& device, const NativeWindow& window) : device_(device) {
    require(window.system == NativeWindow::System::win32, "the window is not one of Win32");
    auto* const handle = reinterpret_cast<HWND>(window.window);  // NOLINT(performance-no-int-to-ptr)
    Ref<IDXGIFactory2> factory;
    check(CreateDXGIFactory1(IID_PPV_ARGS(factory.put())), "start DXGI");
    const DXGI_SWAP_CHAIN_DESC1 desc{.Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                     .SampleDesc = {1, 0},
                                     .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                     .BufferCount = 3,
                                     .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    Ref<IDXGISwapChain1> created;
    check(factory->CreateSwapChainForHwnd(device.queue(), handle, &desc, nullptr, nullptr, created.put()),
          "create a swapchain");
    check(created->QueryInterface(IID_PPV_ARGS(swapchain_.put())), "create a swapchain");
    // The window is the host's, and so is the choice to go full screen.
    factory->MakeWindowAssociation(handle, DXGI_MWA_NO_ALT_ENTER);
    check(device.get()->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence_.put())), "create a fence");
  }
  DxgiSwapchain(const DxgiSwapchain&) = delete;
  DxgiSwapchain& operator=(const DxgiSwapchain&) = delete;
  ~DxgiSwapchain() override { drainQueue(); }

  ID3D12Resource* acquire(std::uint32_t width, std::uint32_t height) override {
    buffer_ = {};
    if (width != width_ || height != height_) {
      drainQueue();
      check(swapchain_->ResizeBuffers(0, width, height, DXGI_FORMAT_UNKNOWN, 0), "resize the swapchain");
      width_ = width;
      height_ = height;
    }
    check(swapchain_->GetBuffer(swapchain_->GetCurrentBackBufferIndex(), IID_PPV_ARGS(buffer_.put())),
          "get the swapchain's buffer");
    return buffer_.get();
  }

  void present() override { check(swapchain_->Present(1, 0), "present a frame"); }

 private:
  void drainQueue() noexcept {
    if (SUCCEEDED(device_.queue()->Signal(fence_.get(), ++drains_))) fence_->SetEventOnCompletion(drains_, nullptr);
  }

  Device device_;
  Ref<IDXGISwapChain3> swapchain_;
  Ref<ID3D12Resource> buffer_;
  Ref<ID3D12Fence> fence_;
  std::uint64_t drains_ = 0;
  std::uint32_t width_ = 0, height_ = 0;
};

}  // namespace

std::unique_ptr<PlatformSwapchain> createSwapchain(const Device& device, const NativeWindow& window) {
  return std::make_unique<DxgiSwapchain>(device, window);
}

}  // namespace tessera::gpu
