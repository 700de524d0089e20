// Root signatures and pipelines.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <tessera/pass.hpp>
#include <vector>

namespace tessera::gpu {

using Bytecode = std::span<const std::uint8_t>;

/// Builds a root signature, one parameter for each call, in order.
class RootLayout {
 public:
  RootLayout& constantBuffer(UINT shaderRegister, UINT space = 0);
  RootLayout& constants(UINT words, UINT shaderRegister, UINT space = 0);
  /// t0.. followed by u0.., as DescriptorCache lays them out.
  RootLayout& table(UINT reads, UINT writes, UINT space = 0);
  RootLayout& samplerTable(UINT count, UINT space = 0);
  /// A static sampler that clamps.
  RootLayout& sampler(D3D12_FILTER filter, UINT shaderRegister, UINT space = 0);

  /// Throws Error if it has more samplers than the device's resource binding tier allows.
  [[nodiscard]] Ref<ID3D12RootSignature> create(ID3D12Device* device) const;

 private:
  struct Parameter {
    D3D12_ROOT_PARAMETER desc;
    std::vector<D3D12_DESCRIPTOR_RANGE> ranges;
  };
  std::vector<Parameter> parameters_;
  std::vector<D3D12_STATIC_SAMPLER_DESC> samplers_;
  UINT samplersInTables_ = 0;
};

/// A compute shader with constants in b0, `reads` resources from t0, `writes` from u0, and a trilinear
/// clamping sampler in s0. Context::dispatch runs it.
///
/// For each of `borrowedReads` it takes the results of a pass as a host's shader would, in space 1 and onwards:
/// constants in b0, and a table of that many resources from t0.
struct Kernel {
  Kernel(ID3D12Device* device, Bytecode code, UINT readCount, UINT writeCount, std::string_view name,
         std::initializer_list<UINT> borrowedReads = {});

  Ref<ID3D12RootSignature> root;
  Ref<ID3D12PipelineState> pipeline;
  UINT reads;
  UINT writes;
};

/// Solid triangles with counter-clockwise fronts; no culling, depth test or blending; one sample; no targets.
D3D12_GRAPHICS_PIPELINE_STATE_DESC graphicsDesc(ID3D12RootSignature* root, Bytecode vertex, Bytecode pixel = {});

Ref<ID3D12PipelineState> createPipeline(ID3D12Device* device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc,
                                        std::string_view name);

/// For ExecuteIndirect with tightly packed draw, indexed draw or dispatch arguments.
Ref<ID3D12CommandSignature> createCommandSignature(ID3D12Device* device, D3D12_INDIRECT_ARGUMENT_TYPE type);

void setScissor(ID3D12GraphicsCommandList* list, const Viewport& area);
/// Sets the viewport and the scissor rectangle.
void setViewport(ID3D12GraphicsCommandList* list, const Viewport& viewport);

}  // namespace tessera::gpu
