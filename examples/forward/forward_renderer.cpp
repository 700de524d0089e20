#include "forward_renderer.hpp"

#include <array>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <string>

#include "shaders/forwardPixel.hpp"
#include "shaders/forwardShadowedPixel.hpp"
#include "shaders/forwardTracingPixel.hpp"
#include "shaders/forwardVertex.hpp"

namespace {

enum RootParameter : UINT {
  cameraSlot,
  objectsSlot,
  lampsSlot,
  gridConstantsSlot,
  gridTableSlot,
  shadowConstantsSlot,
  shadowTableSlot,
  slotCount
};

constexpr D3D12_CLEAR_VALUE sky{DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, {{0.002F, 0.003F, 0.01F, 1}}};

D3D12_VERTEX_BUFFER_VIEW streamOf(ID3D12Resource* buffer, UINT stride) {
  return {buffer->GetGPUVirtualAddress(), static_cast<UINT>(buffer->GetDesc().Width), stride};
}

}  // namespace

ForwardRenderer::ForwardRenderer(Host& host, const World& world)
    : objects(host.upload(world.objects)),
      // Tessera: lend it the device, and a part of the descriptor heap.
      lightCuller(host.device(), host.descriptors(tessera::LightCuller::descriptorCount)),
      host_(host),
      objectCount_(static_cast<std::uint32_t>(world.objects.size())),
      lamps_(host.upload(world.lamps)) {
  // Tessera: say how far each lamp reaches. The lists will hold indices into this array, and so into ours.
  for (const Lamp& lamp : world.lamps) lampBounds_.push_back({.position = lamp.position, .range = lamp.radius});

  corners_ = host.upload(cubeCorners);
  indices_ = host.upload(cubeIndices);
  std::vector<std::uint32_t> ids(objectCount_);
  std::iota(ids.begin(), ids.end(), 0U);
  objectIds_ = host.upload(ids);
  createTargets();
  createPipelines();
}

void ForwardRenderer::createTargets() {
  D3D12_RESOURCE_DESC desc{.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                           .Width = width,
                           .Height = height,
                           .DepthOrArraySize = 1,
                           .MipLevels = 1,
                           .Format = sky.Format,
                           .SampleDesc = {1, 0},
                           .Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
  colour_ = host_.resource(D3D12_HEAP_TYPE_DEFAULT, desc, D3D12_RESOURCE_STATE_RENDER_TARGET, &sky);

  // Tessera: the depth buffer is typeless, so that shaders may read it.
  desc.Format = DXGI_FORMAT_R32_TYPELESS;
  desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
  D3D12_CLEAR_VALUE farPlane{.Format = DXGI_FORMAT_D32_FLOAT};
  farPlane.DepthStencil = {1, 0};
  depth = host_.resource(D3D12_HEAP_TYPE_DEFAULT, desc, depthState_, &farPlane);

  ID3D12Device* device = host_.device();
  const D3D12_DESCRIPTOR_HEAP_DESC colourHeap{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1};
  const D3D12_DESCRIPTOR_HEAP_DESC depthHeap{D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 2};
  check(device->CreateDescriptorHeap(&colourHeap, IID_PPV_ARGS(colourViews_.put())));
  check(device->CreateDescriptorHeap(&depthHeap, IID_PPV_ARGS(depthViews_.put())));
  device->CreateRenderTargetView(colour_.get(), nullptr, colourViews_->GetCPUDescriptorHandleForHeapStart());
  D3D12_DEPTH_STENCIL_VIEW_DESC depthView{DXGI_FORMAT_D32_FLOAT, D3D12_DSV_DIMENSION_TEXTURE2D};
  device->CreateDepthStencilView(depth.get(), &depthView, depthViews_->GetCPUDescriptorHandleForHeapStart());
  depthView.Flags = D3D12_DSV_FLAG_READ_ONLY_DEPTH;
  device->CreateDepthStencilView(depth.get(), &depthView, readOnlyDepthView());
}

void ForwardRenderer::createPipelines() {
  std::array<D3D12_ROOT_PARAMETER, slotCount> slots{};
  slots[cameraSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
  slots[cameraSlot].Constants = {.ShaderRegister = 0, .Num32BitValues = 32};
  slots[objectsSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_SRV;
  slots[objectsSlot].Descriptor = {.ShaderRegister = 0};
  slots[lampsSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_SRV;
  slots[lampsSlot].Descriptor = {.ShaderRegister = 1};
  // Tessera: two more root parameters, at the registers that forward.hlsl chose.
  const D3D12_DESCRIPTOR_RANGE gridViews{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 2, 2};
  slots[gridConstantsSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV;
  slots[gridConstantsSlot].Descriptor = {.ShaderRegister = 1};
  slots[gridTableSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
  slots[gridTableSlot].DescriptorTable = {1, &gridViews};
  // Tessera: and two more for shadows, in space 2.
  const D3D12_DESCRIPTOR_RANGE shadowViews{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, tessera::ShadowGrid::viewCount, 0, 2};
  slots[shadowConstantsSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV;
  slots[shadowConstantsSlot].Descriptor = {.ShaderRegister = 0, .RegisterSpace = 2};
  slots[shadowTableSlot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
  slots[shadowTableSlot].DescriptorTable = {1, &shadowViews};
  shadowedRoot_ = host_.rootSignature(slots);
  shadeRoot_ = host_.rootSignature(std::span(slots).first(shadowConstantsSlot));
  depthRoot_ = host_.rootSignature(std::span(slots).first(gridConstantsSlot));

  const std::array<D3D12_INPUT_ELEMENT_DESC, 2> inputs{
      {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0},
       {"OBJECT", 0, DXGI_FORMAT_R32_UINT, 1, 0, D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA, 1}}};
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = depthRoot_.get(),
      .VS = {shaders::forwardVertex, sizeof shaders::forwardVertex},
      .SampleMask = ~0U,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_BACK, .DepthClipEnable = TRUE},
      .DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_LESS},
      .InputLayout = {inputs.data(), 2},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .DSVFormat = DXGI_FORMAT_D32_FLOAT,
      .SampleDesc = {1, 0}};
  check(host_.device()->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(depthPipeline_.put())));

  desc.pRootSignature = shadeRoot_.get();
  desc.PS = {shaders::forwardPixel, sizeof shaders::forwardPixel};
  desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ZERO, D3D12_COMPARISON_FUNC_EQUAL};
  desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
  desc.NumRenderTargets = 1;
  desc.RTVFormats[0] = sky.Format;
  check(host_.device()->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(shadePipeline_.put())));

  desc.pRootSignature = shadowedRoot_.get();
  desc.PS = {shaders::forwardShadowedPixel, sizeof shaders::forwardShadowedPixel};
  check(host_.device()->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(shadowedPipeline_.put())));
  desc.PS = {shaders::forwardTracingPixel, sizeof shaders::forwardTracingPixel};
  check(host_.device()->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(tracingPipeline_.put())));
}

void ForwardRenderer::drawEverything() {
  host_.frame([&](List* list, const tessera::FrameClock& clock) {
    beginFrame(list);
    beginDepth(list);
    draw(list, 0, objectCount_);
    const tessera::Predicate raysLeft = beginShading(list, clock);
    if (raysLeft.buffer == nullptr) return draw(list, 0, objectCount_);

    // Tessera: in the rare frame whose pools run out, a slower pixel shader traces the missing rays.
    {
      const auto scope = tessera::Predication::ifHidden(list, raysLeft);
      draw(list, 0, objectCount_);
    }
    list->SetPipelineState(tracingPipeline_.get());
    const auto scope = tessera::Predication::ifVisible(list, raysLeft);
    draw(list, 0, objectCount_);
  });
}

void ForwardRenderer::beginFrame(List* list) {
  setDepthState(list, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  list->ClearDepthStencilView(depthViews_->GetCPUDescriptorHandleForHeapStart(), D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0,
                              nullptr);
  list->ClearRenderTargetView(colourViews_->GetCPUDescriptorHandleForHeapStart(), sky.Color, 0, nullptr);
}

void ForwardRenderer::beginDepth(List* list) {
  setDepthState(list, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  bind(list, depthRoot_.get(), depthPipeline_.get());
  const D3D12_CPU_DESCRIPTOR_HANDLE depthView = depthViews_->GetCPUDescriptorHandleForHeapStart();
  list->OMSetRenderTargets(0, nullptr, FALSE, &depthView);
}

tessera::Predicate ForwardRenderer::beginShading(List* list, const tessera::FrameClock& clock) {
  // Tessera: build the lists, and bind them.
  setDepthState(list, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
  const tessera::LightCullInput lights{
      .view = view, .depth = depth.get(), .lights = lampBounds_, .everyLight = everyLight};
  const auto [grid, shadowGrid] = shadows ? shadows->cullAndTrace(list, clock, lightCuller, lights)
                                          : std::pair(lightCuller.cull(list, clock, lights), tessera::ShadowGrid{});
  if (shadows) {
    bind(list, shadowedRoot_.get(), shadowedPipeline_.get());
    list->SetGraphicsRootConstantBufferView(shadowConstantsSlot, shadowGrid.constants);
    list->SetGraphicsRootDescriptorTable(shadowTableSlot, shadowGrid.table);
  } else {
    bind(list, shadeRoot_.get(), shadePipeline_.get());
  }
  list->SetGraphicsRootConstantBufferView(gridConstantsSlot, grid.constants);
  list->SetGraphicsRootDescriptorTable(gridTableSlot, grid.table);

  setDepthState(list, D3D12_RESOURCE_STATE_DEPTH_READ);
  const D3D12_CPU_DESCRIPTOR_HANDLE colourView = colourViews_->GetCPUDescriptorHandleForHeapStart();
  const D3D12_CPU_DESCRIPTOR_HANDLE depthView = readOnlyDepthView();
  list->OMSetRenderTargets(1, &colourView, FALSE, &depthView);
  return shadowGrid.raysLeft;
}

void ForwardRenderer::draw(List* list, std::uint32_t firstObject, std::uint32_t count) {
  list->DrawIndexedInstanced(cubeIndexCount, count, 0, 0, firstObject);
}

void ForwardRenderer::bind(List* list, ID3D12RootSignature* root, ID3D12PipelineState* pipeline) {
  list->SetPipelineState(pipeline);
  list->SetGraphicsRootSignature(root);
  list->SetGraphicsRoot32BitConstants(cameraSlot, 16, view.viewFromWorld.data(), 0);
  list->SetGraphicsRoot32BitConstants(cameraSlot, 16, view.clipFromView.data(), 16);
  list->SetGraphicsRootShaderResourceView(objectsSlot, objects->GetGPUVirtualAddress());
  list->SetGraphicsRootShaderResourceView(lampsSlot, lamps_->GetGPUVirtualAddress());

  const std::array streams{streamOf(corners_.get(), 12), streamOf(objectIds_.get(), 4)};
  const D3D12_INDEX_BUFFER_VIEW indices{indices_->GetGPUVirtualAddress(), 4 * cubeIndexCount, DXGI_FORMAT_R32_UINT};
  list->IASetVertexBuffers(0, 2, streams.data());
  list->IASetIndexBuffer(&indices);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);

  const D3D12_VIEWPORT viewport{0, 0, width, height, 0, 1};
  const D3D12_RECT scissor{0, 0, width, height};
  list->RSSetViewports(1, &viewport);
  list->RSSetScissorRects(1, &scissor);
}

void ForwardRenderer::setDepthState(List* list, D3D12_RESOURCE_STATES state) {
  transition(list, depth.get(), depthState_, state);
  depthState_ = state;
}

D3D12_CPU_DESCRIPTOR_HANDLE ForwardRenderer::readOnlyDepthView() const {
  return {depthViews_->GetCPUDescriptorHandleForHeapStart().ptr +
          host_.device()->GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_DSV)};
}

void ForwardRenderer::save(const char* file) {
  constexpr std::uint32_t bytes = 4 * width * height;
  static_assert(4 * width % D3D12_TEXTURE_DATA_PITCH_ALIGNMENT == 0);
  const Ref<ID3D12Resource> buffer = host_.buffer(D3D12_HEAP_TYPE_DEFAULT, bytes);
  const D3D12_TEXTURE_COPY_LOCATION from{colour_.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  D3D12_TEXTURE_COPY_LOCATION to{buffer.get(), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
  to.PlacedFootprint = {0, {sky.Format, width, height, 1, 4 * width}};
  host_.frame([&](List* list, auto&) {
    transition(list, colour_.get(), D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE);
    list->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
    transition(list, colour_.get(), D3D12_RESOURCE_STATE_COPY_SOURCE, D3D12_RESOURCE_STATE_RENDER_TARGET);
  });

  // One plane of 32 bits. A negative height puts the top row first.
  const std::array<std::int32_t, 13> header{54 + bytes, 0, 54, 40, width, -std::int32_t{height}, 1 | 32 << 16};
  std::ofstream out(file, std::ios::binary);
  out.write("BM", 2).write(reinterpret_cast<const char*>(header.data()), sizeof header);
  out.write(host_.download<char>(buffer.get()).data(), bytes).flush();
  if (!out) throw std::runtime_error(std::string("cannot write ") + file);
}
