#include "render/shading/scene_pipelines.hpp"

#include <algorithm>
#include <tessera/shadow_tracer.hpp>

#include "render/resident/gpu_meshes.hpp"
#include "render/shading/shading_layout.h"
#include "shaders/alphaTest1.hpp"
#include "shaders/alphaTest2.hpp"
#include "shaders/alphaTest3.hpp"
#include "shaders/alphaTest4.hpp"
#include "shaders/receivers.hpp"
#include "shaders/vertex0.hpp"
#include "shaders/vertex1.hpp"
#include "shaders/vertex2.hpp"
#include "shaders/vertex3.hpp"
#include "shaders/vertex4.hpp"

namespace tessera::render {
namespace {

using namespace shaders;
using Kind = ScenePass::Kind;
using ByTier = std::array<gpu::Bytecode, hlsl::generalTier + 1>;
constexpr ByTier vertexShaders{vertex0, vertex1, vertex2, vertex3, vertex4};
constexpr ByTier depthShaders{{{}, alphaTest1, alphaTest2, alphaTest3, alphaTest4}};

const ShaderVariant& variantFor(const ScenePass& pass, std::uint32_t tier, bool transparent) {
  return *std::ranges::find_if(pass.program->variants, [&](const ShaderVariant& variant) {
    return variant.tier >= tier && variant.transparent == transparent && (variant.ambient || !pass.ambient) &&
           variant.shadows == pass.shadows;
  });
}

gpu::RootLayout depthLayout() {
  gpu::RootLayout layout;
  layout.constantBuffer(0).constants(2, 1).table(3, 0).table(textureSlotCount, 0, 2).samplerTable(textureSlotCount, 2);
  return layout;
}

gpu::RootLayout shadeLayout() {
  gpu::RootLayout layout = depthLayout();
  layout.constantBuffer(0, 5).table(ShadowGrid::viewCount, 0, 5).constantBuffer(0, 1).table(2, 0, 1);
  layout.table(3, 0, 4).sampler(D3D12_FILTER_MIN_MAG_MIP_LINEAR, 0, 4);
  return layout;
}

std::uint32_t tierOf(std::uint32_t features, std::uint32_t textures) {
  if ((features & hlsl::extendedFeatures) != 0) return hlsl::generalTier;
  if ((features & ~hlsl::plainFeatures) != 0 || (textures & ~hlsl::tesseraCoreTextures) != 0) return 3;
  return textures != 0 ? 2 : 1;
}

}  // namespace

ScenePipelines::ScenePipelines(ID3D12Device* device, const GpuScene& scene)
    : device_(device),
      scene_(scene),
      depthRoot_(depthLayout().create(device)),
      receiverRoot_(depthLayout().constantBuffer(0, 5).table(1, 3, 5).create(device)),
      shadeRoot_(shadeLayout().create(device)),
      layerRoot_(shadeLayout().constantBuffer(0, 6).table(0, 2, 6).create(device)) {}

ID3D12RootSignature* ScenePipelines::root(Kind kind) const {
  if (kind == Kind::layers) return layerRoot_.get();
  return (kind == Kind::shade ? shadeRoot_ : kind == Kind::receivers ? receiverRoot_ : depthRoot_).get();
}

ID3D12PipelineState* ScenePipelines::get(ScenePass pass, const Batch& batch, const TargetDesc& targets) {
  const MaterialTraits& traits = scene_.materials.traits(batch.materialClass);
  const bool readsMaterial = pass.program != nullptr || (pass.kind == Kind::depth && traits.masked);
  std::uint32_t tier = readsMaterial                  ? tierOf(scene_.featuresOf(batch), traits.textures)
                       : pass.kind == Kind::receivers ? 1
                                                      : 0;
  if (pass.program != nullptr) {
    const ShaderVariant& variant = variantFor(pass, tier, traits.transparent);
    tier = variant.tier;
    pass.ambient = variant.ambient;
  }
  const bool hasColour = pass.kind == Kind::shade || pass.kind == Kind::overlay;
  const Key key{pass,
                tier,
                batch.topology,
                batch.mirrored,
                traits.doubleSided,
                traits.transparent,
                targets.samples,
                hasColour ? targets.colourFormat : DXGI_FORMAT_UNKNOWN,
                readsMaterial ? traits.shader.get() : nullptr};
  if (key.shader != nullptr) shaders_.try_emplace(key.shader, traits.shader);
  Ref<ID3D12PipelineState>& pipeline = pipelines_[key];
  if (!pipeline) pipeline = create(key);
  return pipeline.get();
}

void ScenePipelines::dropUnused(gpu::Context& context) {
  std::erase_if(shaders_, [&](const auto& shader) {
    if (!shader.second.expired()) return false;
    std::erase_if(pipelines_, [&](const auto& entry) {
      if (entry.first.shader == shader.first) context.retire(Ref<ID3D12Pageable>(entry.second.get()));
      return entry.first.shader == shader.first;
    });
    return true;
  });
}

gpu::Bytecode ScenePipelines::pixelShader(const Key& key) {
  const MaterialShader* custom = key.shader;
  const ScenePass& pass = key.pass;
  if (pass.kind == Kind::overlay) return pass.overlay->pixelShader;
  if (pass.kind == Kind::receivers) return receivers;
  if (pass.kind == Kind::depth) return custom != nullptr ? custom->alphaTest : depthShaders[key.tier];
  if (custom == nullptr) return variantFor(pass, key.tier, key.transparent).code;
  return custom->shading(pass.program->file, key.transparent, pass.shadows);
}

Ref<ID3D12PipelineState> ScenePipelines::create(const Key& key) const {
  auto desc = gpu::graphicsDesc(root(key.pass.kind), vertexShaders[key.tier], pixelShader(key));
  const auto inputs = inputLayout(std::min(static_cast<VertexInputs>(key.tier), VertexInputs::everything));
  desc.InputLayout = {inputs.data(), static_cast<UINT>(inputs.size())};
  desc.PrimitiveTopologyType = key.topology == Topology::triangles ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE
                               : key.topology == Topology::lines   ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE
                                                                   : D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
  desc.RasterizerState.CullMode = key.doubleSided ? D3D12_CULL_MODE_NONE : D3D12_CULL_MODE_BACK;
  desc.RasterizerState.FrontCounterClockwise = key.mirrored ? FALSE : TRUE;
  desc.RasterizerState.MultisampleEnable = key.samples > 1 ? TRUE : FALSE;
  desc.SampleDesc = gpu::standardSamples(key.samples);
  desc.DSVFormat = DXGI_FORMAT_D32_FLOAT;
  if (key.pass.kind == Kind::depth) {
    desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_GREATER};
    return gpu::createPipeline(device_, desc, "draw depth");
  }

  const bool throughWalls = key.pass.kind == Kind::overlay && key.pass.overlay->throughWalls;
  const bool writesDepth = key.pass.kind == Kind::shade && key.transparent;
  desc.DepthStencilState = {TRUE, writesDepth ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
                            throughWalls      ? D3D12_COMPARISON_FUNC_ALWAYS
                            : key.transparent ? D3D12_COMPARISON_FUNC_GREATER_EQUAL
                                              : D3D12_COMPARISON_FUNC_EQUAL};
  if (key.colourFormat == DXGI_FORMAT_UNKNOWN) return gpu::createPipeline(device_, desc, "list transparent surfaces");

  desc.NumRenderTargets = 1;
  desc.RTVFormats[0] = key.colourFormat;
  if (throughWalls) {
    D3D12_RENDER_TARGET_BLEND_DESC& blend = desc.BlendState.RenderTarget[0];
    blend.BlendEnable = TRUE;
    blend.DestBlend = blend.DestBlendAlpha = D3D12_BLEND_INV_SRC_ALPHA;
  }
  return gpu::createPipeline(device_, desc, "shade");
}

}  // namespace tessera::render
