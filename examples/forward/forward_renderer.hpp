// A small forward renderer in plain Direct3D 12, with a depth pre-pass. Comments that start with "Tessera:"
// mark all that it took to adopt the light culler, and with shadows.cpp the shadow tracer.
#pragma once

#include <optional>
#include <tessera/light_culler.hpp>

#include "host.hpp"
#include "shadows.hpp"
#include "world.hpp"

class ForwardRenderer {
 public:
  static constexpr std::uint32_t width = 512;
  static constexpr std::uint32_t height = 288;
  static constexpr std::uint32_t cubeIndexCount = 36;

  ForwardRenderer(Host& host, const World& world);

  /// A whole frame, made of the steps below.
  void drawEverything();

  /// Clears the targets.
  void beginFrame(List* list);
  /// Draws that follow write depth alone.
  void beginDepth(List* list);
  /// vkd3d cannot have a depth buffer in DEPTH_READ and a shader's state at once, so each use asks for its own.
  void setDepthState(List* list, D3D12_RESOURCE_STATES state);
  /// Culls the lamps against the depth buffer. Draws that follow are lit. Returns ShadowGrid::raysLeft.
  tessera::Predicate beginShading(List* list, const tessera::FrameClock& clock);
  static void draw(List* list, std::uint32_t firstObject, std::uint32_t count);

  /// Writes the last frame as a BMP file.
  void save(const char* file);

  [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE readOnlyDepthView() const;

  const tessera::View view = makeView(width, height);
  Ref<ID3D12Resource> depth;
  Ref<ID3D12Resource> objects;
  tessera::LightCuller lightCuller;
  std::optional<Shadows> shadows;
  bool everyLight = false;  ///< Gives every pixel every lamp, to compare with.

 private:
  void createTargets();
  void createPipelines();
  void bind(List* list, ID3D12RootSignature* root, ID3D12PipelineState* pipeline);

  Host& host_;
  std::uint32_t objectCount_;
  std::vector<tessera::LightBounds> lampBounds_;
  Ref<ID3D12Resource> lamps_, corners_, indices_, objectIds_, colour_;
  Ref<ID3D12DescriptorHeap> colourViews_, depthViews_;
  Ref<ID3D12RootSignature> depthRoot_, shadeRoot_, shadowedRoot_;
  Ref<ID3D12PipelineState> depthPipeline_, shadePipeline_, shadowedPipeline_, tracingPipeline_;
  D3D12_RESOURCE_STATES depthState_ = D3D12_RESOURCE_STATE_DEPTH_WRITE;
};
