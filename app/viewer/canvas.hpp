// Draws Dear ImGui's lists into the window with Direct3D 12, and holds the texture that the scene is rendered to.
#pragma once

#include <imgui.h>

#include <array>
#include <glm/vec2.hpp>
#include <tessera/swapchain.hpp>

namespace tessera::viewer {

class Canvas {
 public:
  Canvas(const Device& device, const NativeWindow& window);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() { waitFor(submitted_); }

  /// Call it whenever ImGui's font has changed.
  void uploadFont();
  /// A new size makes a new texture, with undefined contents.
  HostTexture picture(const glm::uvec2& size);
  /// That texture, for ImGui.
  [[nodiscard]] ImTextureID pictureId() { return &picture_; }

  void present(const ImDrawData& data);

 private:
  struct Texture {
    Ref<ID3D12Resource> resource;
    UINT descriptor = 0;
    glm::uvec2 size{0};
  };
  struct Frame {
    Ref<ID3D12CommandAllocator> allocator;
    Ref<ID3D12Resource> upload;
    std::byte* mapped = nullptr;
  };

  void replace(Texture& texture, const glm::uvec2& size);
  /// Opens the list, with an upload buffer of at least this size.
  Frame& begin(std::size_t uploadBytes);
  void submit();
  void waitFor(std::uint64_t frame) noexcept;
  void transition(ID3D12Resource* resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to);
  void bindTarget(ID3D12Resource* target, const ImVec2& size);
  void draw(const ImDrawData& data, const Frame& frame);

  Device device_;
  Swapchain swapchain_;
  Ref<ID3D12RootSignature> root_;
  Ref<ID3D12PipelineState> pipeline_;
  Ref<ID3D12DescriptorHeap> textureViews_, targetView_;
  UINT descriptorBytes_;
  Texture font_{.descriptor = 0}, picture_{.descriptor = 1};
  std::array<Frame, 2> frames_;
  Ref<ID3D12GraphicsCommandList> list_;
  Ref<ID3D12Fence> fence_;
  std::uint64_t submitted_ = 0;
};

}  // namespace tessera::viewer
