#include "viewer/canvas.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "shaders/canvasPixel.hpp"
#include "shaders/canvasVertex.hpp"
#include "viewer/theme.hpp"

namespace tessera::viewer {
namespace {

constexpr DXGI_FORMAT colourFormat = DXGI_FORMAT_R8G8B8A8_UNORM;
constexpr D3D12_RESOURCE_STATES sampled = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;

void check(HRESULT result) {
  if (FAILED(result)) {
    throw Error(std::string("cannot draw the window: ") +
                (result == E_OUTOFMEMORY ? "out of memory" : "the device failed"));
  }
}

Ref<ID3D12RootSignature> createRoot(ID3D12Device* device) {
  const D3D12_DESCRIPTOR_RANGE image{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1};
  std::array<D3D12_ROOT_PARAMETER, 2> parameters{
      {{D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS}, {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE}}};
  parameters[0].Constants = {0, 0, 2};
  parameters[1].DescriptorTable = {1, &image};
  constexpr auto clamp = D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
  const D3D12_STATIC_SAMPLER_DESC bilinear{D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT, clamp, clamp, clamp};
  const D3D12_ROOT_SIGNATURE_DESC desc{2, parameters.data(), 1, &bilinear,
                                       D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
  Ref<ID3DBlob> blob;
  check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, blob.put(), nullptr));
  Ref<ID3D12RootSignature> root;
  check(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(root.put())));
  return root;
}

Ref<ID3D12PipelineState> createPipeline(ID3D12Device* device, ID3D12RootSignature* root) {
  const std::array<D3D12_INPUT_ELEMENT_DESC, 3> inputs{
      {{"POSITION", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(ImDrawVert, pos)},
       {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(ImDrawVert, uv)},
       {"COLOUR", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(ImDrawVert, col)}}};
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = root,
      .VS = {shaders::canvasVertex, sizeof shaders::canvasVertex},
      .PS = {shaders::canvasPixel, sizeof shaders::canvasPixel},
      .SampleMask = ~0U,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
      .InputLayout = {inputs.data(), static_cast<UINT>(inputs.size())},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .NumRenderTargets = 1,
      .RTVFormats = {colourFormat},
      .SampleDesc = {1, 0}};
  desc.BlendState.RenderTarget[0] = {.BlendEnable = TRUE,
                                     .SrcBlend = D3D12_BLEND_SRC_ALPHA,
                                     .DestBlend = D3D12_BLEND_INV_SRC_ALPHA,
                                     .BlendOp = D3D12_BLEND_OP_ADD,
                                     .SrcBlendAlpha = D3D12_BLEND_ZERO,
                                     .DestBlendAlpha = D3D12_BLEND_ONE,
                                     .BlendOpAlpha = D3D12_BLEND_OP_ADD,
                                     .LogicOp = D3D12_LOGIC_OP_NOOP,
                                     .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL};
  Ref<ID3D12PipelineState> pipeline;
  check(device->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(pipeline.put())));
  return pipeline;
}

Ref<ID3D12DescriptorHeap> createHeap(ID3D12Device* device, const D3D12_DESCRIPTOR_HEAP_DESC& desc) {
  Ref<ID3D12DescriptorHeap> heap;
  check(device->CreateDescriptorHeap(&desc, IID_PPV_ARGS(heap.put())));
  return heap;
}

Ref<ID3D12Resource> createResource(ID3D12Device* device, D3D12_HEAP_TYPE type, const D3D12_RESOURCE_DESC& desc,
                                   D3D12_RESOURCE_STATES state) {
  const D3D12_HEAP_PROPERTIES heap{type};
  Ref<ID3D12Resource> resource;
  check(device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr,
                                        IID_PPV_ARGS(resource.put())));
  return resource;
}

}  // namespace

Canvas::Canvas(const Device& device, const NativeWindow& window)
    : device_(device),
      swapchain_(device, window),
      root_(createRoot(device.get())),
      pipeline_(createPipeline(device.get(), root_.get())),
      textureViews_(createHeap(device.get(),
                               {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 2, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE})),
      targetView_(createHeap(device.get(), {D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1})),
      descriptorBytes_(device.get()->GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV)) {
  constexpr auto direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
  for (Frame& frame : frames_) check(device.get()->CreateCommandAllocator(direct, IID_PPV_ARGS(frame.allocator.put())));
  check(device.get()->CreateCommandList(0, direct, frames_[0].allocator.get(), nullptr, IID_PPV_ARGS(list_.put())));
  check(list_->Close());
  check(device.get()->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence_.put())));
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

void Canvas::waitFor(std::uint64_t frame) noexcept {
  if (fence_->GetCompletedValue() < frame) fence_->SetEventOnCompletion(frame, nullptr);
}

// Whatever renders into the picture is followed by a frame of ours, so our fence covers that too.
void Canvas::replace(Texture& texture, const glm::uvec2& size) {
  waitFor(submitted_);
  texture.resource =
      createResource(device_.get(), D3D12_HEAP_TYPE_DEFAULT,
                     {D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, size.x, size.y, 1, 1, colourFormat, {1, 0}}, sampled);
  texture.size = size;
  D3D12_CPU_DESCRIPTOR_HANDLE view = textureViews_->GetCPUDescriptorHandleForHeapStart();
  view.ptr += texture.descriptor * descriptorBytes_;
  device_.get()->CreateShaderResourceView(texture.resource.get(), nullptr, view);
}

HostTexture Canvas::picture(const glm::uvec2& size) {
  if (size != picture_.size) replace(picture_, size);
  return {picture_.resource.get(), sampled};
}

void Canvas::uploadFont() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  unsigned char* texels = nullptr;
  glm::ivec2 size{};
  atlas.GetTexDataAsRGBA32(&texels, &size.x, &size.y);
  atlas.SetTexID(&font_);
  replace(font_, size);

  // The atlas is a power of two wide, from 512, so its rows are aligned as a copy needs.
  const UINT rowBytes = 4 * font_.size.x;
  const Frame& frame = begin(rowBytes * font_.size.y);
  std::memcpy(frame.mapped, texels, rowBytes * font_.size.y);
  D3D12_TEXTURE_COPY_LOCATION from{frame.upload.get(), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
  from.PlacedFootprint = {0, {colourFormat, font_.size.x, font_.size.y, 1, rowBytes}};
  const D3D12_TEXTURE_COPY_LOCATION to{font_.resource.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  transition(to.pResource, sampled, D3D12_RESOURCE_STATE_COPY_DEST);
  list_->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  transition(to.pResource, D3D12_RESOURCE_STATE_COPY_DEST, sampled);
  submit();
}

Canvas::Frame& Canvas::begin(std::size_t uploadBytes) {
  if (submitted_ >= frames_.size()) waitFor(submitted_ + 1 - frames_.size());
  Frame& frame = frames_[submitted_ % frames_.size()];
  if (!frame.upload || frame.upload->GetDesc().Width < uploadBytes) {
    const D3D12_RESOURCE_DESC desc{
        D3D12_RESOURCE_DIMENSION_BUFFER, 0, uploadBytes + (1U << 18U), 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
        D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    frame.upload = createResource(device_.get(), D3D12_HEAP_TYPE_UPLOAD, desc, D3D12_RESOURCE_STATE_GENERIC_READ);
    check(frame.upload->Map(0, nullptr, reinterpret_cast<void**>(&frame.mapped)));
  }
  check(frame.allocator->Reset());
  check(list_->Reset(frame.allocator.get(), pipeline_.get()));
  return frame;
}

void Canvas::submit() {
  check(list_->Close());
  ID3D12CommandList* list = list_.get();
  device_.queue()->ExecuteCommandLists(1, &list);
  check(device_.queue()->Signal(fence_.get(), submitted_ + 1));
  ++submitted_;
}

void Canvas::transition(ID3D12Resource* resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) {
  D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_TRANSITION};
  barrier.Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to};
  list_->ResourceBarrier(1, &barrier);
}

void Canvas::present(const ImDrawData& data) {
  const HostTexture target = swapchain_.acquire(static_cast<std::uint32_t>(data.DisplaySize.x),
                                                static_cast<std::uint32_t>(data.DisplaySize.y));
  const Frame& frame = begin(sizeof(ImDrawVert) * data.TotalVtxCount + sizeof(ImDrawIdx) * data.TotalIdxCount);
  transition(target.resource, target.state, D3D12_RESOURCE_STATE_RENDER_TARGET);
  bindTarget(target.resource, data.DisplaySize);
  if (data.TotalIdxCount != 0) draw(data, frame);
  transition(target.resource, D3D12_RESOURCE_STATE_RENDER_TARGET, target.state);
  submit();
  swapchain_.present();
}

void Canvas::bindTarget(ID3D12Resource* target, const ImVec2& size) {
  const D3D12_CPU_DESCRIPTOR_HANDLE view = targetView_->GetCPUDescriptorHandleForHeapStart();
  device_.get()->CreateRenderTargetView(target, nullptr, view);
  const ImVec4 backdrop = ImColor(colour::backdrop);
  list_->ClearRenderTargetView(view, &backdrop.x, 0, nullptr);
  list_->OMSetRenderTargets(1, &view, FALSE, nullptr);
  const D3D12_VIEWPORT viewport{0.0F, 0.0F, size.x, size.y, 0.0F, 1.0F};
  list_->RSSetViewports(1, &viewport);
  ID3D12DescriptorHeap* heap = textureViews_.get();
  list_->SetDescriptorHeaps(1, &heap);
  list_->SetGraphicsRootSignature(root_.get());
  list_->SetGraphicsRoot32BitConstants(0, 2, &size, 0);
}

void Canvas::draw(const ImDrawData& data, const Frame& frame) {
  const D3D12_VERTEX_BUFFER_VIEW vertices{frame.upload->GetGPUVirtualAddress(),
                                          static_cast<UINT>(sizeof(ImDrawVert) * data.TotalVtxCount),
                                          sizeof(ImDrawVert)};
  const D3D12_INDEX_BUFFER_VIEW indices{vertices.BufferLocation + vertices.SizeInBytes,
                                        static_cast<UINT>(sizeof(ImDrawIdx) * data.TotalIdxCount),
                                        DXGI_FORMAT_R16_UINT};
  list_->IASetVertexBuffers(0, 1, &vertices);
  list_->IASetIndexBuffer(&indices);
  list_->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);

  UINT firstVertex = 0;
  UINT firstIndex = 0;
  for (const ImDrawList* source : std::span(data.CmdLists, data.CmdListsCount)) {
    std::ranges::copy(source->VtxBuffer, reinterpret_cast<ImDrawVert*>(frame.mapped) + firstVertex);
    std::ranges::copy(source->IdxBuffer,
                      reinterpret_cast<ImDrawIdx*>(frame.mapped + vertices.SizeInBytes) + firstIndex);
    for (const ImDrawCmd& command : source->CmdBuffer) {
      const auto edge = [](float place) { return static_cast<LONG>(std::max(place, 0.0F)); };
      const ImVec4& clip = command.ClipRect;
      const D3D12_RECT scissor{edge(clip.x), edge(clip.y), edge(clip.z), edge(clip.w)};
      if (scissor.right <= scissor.left || scissor.bottom <= scissor.top) continue;
      D3D12_GPU_DESCRIPTOR_HANDLE image = textureViews_->GetGPUDescriptorHandleForHeapStart();
      image.ptr += static_cast<const Texture*>(command.TextureId)->descriptor * descriptorBytes_;
      list_->SetGraphicsRootDescriptorTable(1, image);
      list_->RSSetScissorRects(1, &scissor);
      list_->DrawIndexedInstanced(command.ElemCount, 1, firstIndex + command.IdxOffset,
                                  static_cast<INT>(firstVertex + command.VtxOffset), 0);
    }
    firstVertex += source->VtxBuffer.Size;
    firstIndex += source->IdxBuffer.Size;
  }
}

}  // namespace tessera::viewer
