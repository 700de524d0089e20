#include "gpu/pipeline.hpp"

#include <string>

#include "gpu/check.hpp"
#include "gpu/resource.hpp"

namespace tessera::gpu {
namespace {

// vkd3d's pipelines use their root signature's layout and static samplers without holding on to it.
// With this, whoever keeps a pipeline alive keeps all that it needs.
void adopt(ID3D12PipelineState* pipeline, ID3D12RootSignature* root, std::string_view name) {
  constexpr GUID rootKey{0x1c9b7e04, 0x52d3, 0x4f6a, {0xb8, 0x27, 0x6e, 0x90, 0x4d, 0xa1, 0x35, 0xcf}};
  check(pipeline->SetPrivateDataInterface(rootKey, root), "create a pipeline");
  setName(pipeline, name);
}

// The runtime would only call the root signature an invalid argument.
void requireSamplers(ID3D12Device* device, std::size_t count) {
  constexpr std::size_t samplersInTier1 = 16;  // D3D12_COMMONSHADER_SAMPLER_SLOT_COUNT, which MinGW lacks
  if (count <= samplersInTier1) return;
  D3D12_FEATURE_DATA_D3D12_OPTIONS options{};
  check(device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof options), "describe the device");
  require(options.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_2,
          "the adapter has resource binding tier 1, and shaders with more than 16 samplers need tier 2: "
          "choose another adapter",
          ErrorKind::limit);
}

}  // namespace

RootLayout& RootLayout::constantBuffer(UINT shaderRegister, UINT space) {
  D3D12_ROOT_PARAMETER desc{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV};
  desc.Descriptor = {shaderRegister, space};
  parameters_.push_back({desc, {}});
  return *this;
}

RootLayout& RootLayout::constants(UINT words, UINT shaderRegister, UINT space) {
  D3D12_ROOT_PARAMETER desc{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS};
  desc.Constants = {shaderRegister, space, words};
  parameters_.push_back({desc, {}});
  return *this;
}

RootLayout& RootLayout::table(UINT reads, UINT writes, UINT space) {
  Parameter& table = parameters_.emplace_back(Parameter{{D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE}, {}});
  if (reads != 0) table.ranges.push_back({D3D12_DESCRIPTOR_RANGE_TYPE_SRV, reads, 0, space, 0});
  if (writes != 0) table.ranges.push_back({D3D12_DESCRIPTOR_RANGE_TYPE_UAV, writes, 0, space, reads});
  return *this;
}

RootLayout& RootLayout::samplerTable(UINT count, UINT space) {
  samplersInTables_ += count;
  parameters_.push_back(
      {{D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE}, {{D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, count, 0, space, 0}}});
  return *this;
}

RootLayout& RootLayout::sampler(D3D12_FILTER filter, UINT shaderRegister, UINT space) {
  const auto clamp = D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
  samplers_.push_back({.Filter = filter,
                       .AddressU = clamp,
                       .AddressV = clamp,
                       .AddressW = clamp,
                       .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
                       .MaxLOD = D3D12_FLOAT32_MAX,
                       .ShaderRegister = shaderRegister,
                       .RegisterSpace = space});
  return *this;
}

Ref<ID3D12RootSignature> RootLayout::create(ID3D12Device* device) const {
  requireSamplers(device, samplersInTables_ + samplers_.size());
  std::vector<D3D12_ROOT_PARAMETER> descs;
  for (const auto& [desc, ranges] : parameters_) {
    descs.push_back(desc);
    if (!ranges.empty()) descs.back().DescriptorTable = {static_cast<UINT>(ranges.size()), ranges.data()};
  }
  const D3D12_ROOT_SIGNATURE_DESC whole{static_cast<UINT>(descs.size()), descs.data(),
                                        static_cast<UINT>(samplers_.size()), samplers_.data(),
                                        D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
  Ref<ID3DBlob> blob;
  check(D3D12SerializeRootSignature(&whole, D3D_ROOT_SIGNATURE_VERSION_1, blob.put(), nullptr),
        "serialize a root signature");
  Ref<ID3D12RootSignature> root;
  check(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(root.put())),
        "create a root signature");
  return root;
}

Kernel::Kernel(ID3D12Device* device, Bytecode code, UINT readCount, UINT writeCount, std::string_view name,
               std::initializer_list<UINT> borrowedReads)
    : reads(readCount), writes(writeCount) {
  RootLayout layout;
  layout.constantBuffer(0).table(readCount, writeCount).sampler(D3D12_FILTER_MIN_MAG_MIP_LINEAR, 0);
  for (UINT space = 1; const UINT count : borrowedReads) {
    layout.constantBuffer(0, space).table(count, 0, space);
    ++space;
  }
  root = layout.create(device);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root.get(), {code.data(), code.size()}};
  check(device->CreateComputePipelineState(&desc, IID_PPV_ARGS(pipeline.put())),
        "create the pipeline to " + std::string(name));
  adopt(pipeline.get(), root.get(), name);
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC graphicsDesc(ID3D12RootSignature* root, Bytecode vertex, Bytecode pixel) {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{root, {vertex.data(), vertex.size()}, {pixel.data(), pixel.size()}};
  desc.BlendState.RenderTarget[0] = {.SrcBlend = D3D12_BLEND_ONE,
                                     .DestBlend = D3D12_BLEND_ZERO,
                                     .BlendOp = D3D12_BLEND_OP_ADD,
                                     .SrcBlendAlpha = D3D12_BLEND_ONE,
                                     .DestBlendAlpha = D3D12_BLEND_ZERO,
                                     .BlendOpAlpha = D3D12_BLEND_OP_ADD,
                                     .LogicOp = D3D12_LOGIC_OP_NOOP,
                                     .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL};
  desc.SampleMask = ~0U;
  desc.RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                          .CullMode = D3D12_CULL_MODE_NONE,
                          .FrontCounterClockwise = TRUE,
                          .DepthClipEnable = TRUE};
  desc.DepthStencilState.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS;
  desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
  desc.SampleDesc.Count = 1;
  return desc;
}

Ref<ID3D12PipelineState> createPipeline(ID3D12Device* device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc,
                                        std::string_view name) {
  Ref<ID3D12PipelineState> pipeline;
  check(device->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(pipeline.put())),
        "create the pipeline to " + std::string(name));
  adopt(pipeline.get(), desc.pRootSignature, name);
  return pipeline;
}

Ref<ID3D12CommandSignature> createCommandSignature(ID3D12Device* device, D3D12_INDIRECT_ARGUMENT_TYPE type) {
  const std::size_t stride = type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH ? sizeof(D3D12_DISPATCH_ARGUMENTS)
                             : type == D3D12_INDIRECT_ARGUMENT_TYPE_DRAW   ? sizeof(D3D12_DRAW_ARGUMENTS)
                                                                           : sizeof(D3D12_DRAW_INDEXED_ARGUMENTS);
  const D3D12_INDIRECT_ARGUMENT_DESC argument{.Type = type};
  const D3D12_COMMAND_SIGNATURE_DESC desc{static_cast<UINT>(stride), 1, &argument};
  Ref<ID3D12CommandSignature> signature;
  check(device->CreateCommandSignature(&desc, nullptr, IID_PPV_ARGS(signature.put())), "create a command signature");
  return signature;
}

void setScissor(ID3D12GraphicsCommandList* list, const Viewport& area) {
  const auto [x, y, width, height] = area;
  const D3D12_RECT scissor{static_cast<LONG>(x), static_cast<LONG>(y), static_cast<LONG>(x + width),
                           static_cast<LONG>(y + height)};
  list->RSSetScissorRects(1, &scissor);
}

void setViewport(ID3D12GraphicsCommandList* list, const Viewport& viewport) {
  const auto [x, y, width, height] = viewport;
  const D3D12_VIEWPORT area{
      static_cast<float>(x), static_cast<float>(y), static_cast<float>(width), static_cast<float>(height), 0.0F, 1.0F};
  list->RSSetViewports(1, &area);
  setScissor(list, viewport);
}

}  // namespace tessera::gpu
