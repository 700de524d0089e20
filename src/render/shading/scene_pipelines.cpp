#include "render/shading/scene_pipelines.hpp"

#include <tessera/shadow_tracer.hpp>

#include "render/gpu_meshes.hpp"
#include "render/shading/shading_layout.h"
#include "shaders/alphaTest1.hpp"
#include "shaders/alphaTest2.hpp"
#include "shaders/alphaTest3.hpp"
#include "shaders/alphaTest4.hpp"
#include "shaders/ghost.hpp"
#include "shaders/receivers.hpp"
#include "shaders/shade_variants.hpp"
#include "shaders/vertex0.hpp"
#include "shaders/vertex1.hpp"
#include "shaders/vertex2.hpp"
#include "shaders/vertex3.hpp"
#include "shaders/vertex4.hpp"

namespace tessera::render {
namespace {

using namespace shaders;
using ByTier = std::array<gpu::Bytecode, hlsl::generalTier + 1>;
constexpr ByTier vertexShaders{vertex0, vertex1, vertex2, vertex3, vertex4};
constexpr ByTier depthShaders{{{}, alphaTest1, alphaTest2, alphaTest3, alphaTest4}};

gpu::Bytecode materialShader(std::uint32_t tier, bool transparent, ShadingExtras extras) {
  static const std::map<std::array<std::uint32_t, 4>, gpu::Bytecode> variants{TESSERA_SHADE_VARIANTS};
  const auto bit = [](bool set) { return set ? 1U : 0U; };
  return variants.at({tier, bit(transparent), bit(extras.ambient), static_cast<std::uint32_t>(extras.shadows)});
}

gpu::RootLayout depthLayout() {
  gpu::RootLayout layout;
  layout.constantBuffer(0).constants(1, 1).table(3, 0).table(textureSlotCount, 0, 2).samplerTable(textureSlotCount, 2);
  return layout;
}

std::uint32_t tierOf(std::uint32_t features) {
  if ((features & hlsl::extendedFeatures) != 0) return hlsl::generalTier;
  return (features & ~hlsl::plainFeatures) == 0 ? 1 : (features & ~hlsl::texturedFeatures) == 0 ? 2 : 3;
}

}  // namespace

std::uint32_t featuresOf(const Batch& batch, const MaterialTraits& traits) {
  const std::uint32_t withoutNormals = batch.topology == Topology::triangles ? hlsl::featureFlat : hlsl::featureUnlit;
  return traits.features | (batch.hasNormals ? 0 : withoutNormals) |
         (batch.hasColours ? hlsl::featureVertexColours : 0);
}

bool isSolidGlass(const MaterialTraits& traits) {
  return (traits.features & (hlsl::featureRefraction | hlsl::featureBlend | hlsl::featureMask)) ==
         hlsl::featureRefraction;
}

ScenePipelines::ScenePipelines(ID3D12Device* device)
    : device_(device),
      depthRoot_(depthLayout().create(device)),
      receiverRoot_(depthLayout().constantBuffer(0, 5).table(1, 3, 5).create(device)),
      shadeRoot_(depthLayout()
                     .constantBuffer(0, 5)
                     .table(ShadowGrid::viewCount, 0, 5)
                     .constantBuffer(0, 1)
                     .table(2, 0, 1)
                     .table(4, 0, 4)
                     .sampler(D3D12_FILTER_MIN_MAG_MIP_LINEAR, 0, 4)
                     .create(device)) {}

ID3D12PipelineState* ScenePipelines::get(ScenePass pass, const Batch& batch, const MaterialTraits& traits,
                                         const TargetDesc& targets, ShadingExtras extras) {
  const bool readsMaterial = pass == ScenePass::shade || (pass == ScenePass::depth && traits.masked);
  const std::uint32_t tier = readsMaterial ? tierOf(featuresOf(batch, traits)) : pass == ScenePass::receivers ? 1 : 0;
  const bool hasColour = pass == ScenePass::shade || pass == ScenePass::ghost;
  extras.ambient = extras.ambient || tier == hlsl::generalTier;
  const Key key{pass,
                tier,
                batch.topology,
                batch.mirrored,
                traits.doubleSided,
                traits.transparent,
                pass == ScenePass::shade && isSolidGlass(traits),
                pass == ScenePass::shade ? extras : ShadingExtras{},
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
  if (key.pass == ScenePass::ghost) return ghost;
  if (key.pass == ScenePass::receivers) return receivers;
  if (key.pass == ScenePass::depth) return custom != nullptr ? custom->alphaTest : depthShaders[key.tier];
  if (custom == nullptr) return materialShader(key.tier, key.transparent, key.extras);
  return custom->shading(key.transparent, key.extras.shadows);
}

Ref<ID3D12PipelineState> ScenePipelines::create(const Key& key) const {
  auto desc = gpu::graphicsDesc(root(key.pass), vertexShaders[key.tier], pixelShader(key));
  const auto inputs = inputLayout(std::min(static_cast<VertexInputs>(key.tier), VertexInputs::everything));
  desc.InputLayout = {inputs.data(), static_cast<UINT>(inputs.size())};
  desc.PrimitiveTopologyType = key.topology == Topology::triangles ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE
                               : key.topology == Topology::lines   ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE
                                                                   : D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
  desc.RasterizerState.CullMode = key.doubleSided ? D3D12_CULL_MODE_NONE : D3D12_CULL_MODE_BACK;
  desc.RasterizerState.FrontCounterClockwise = key.mirrored ? FALSE : TRUE;
  desc.RasterizerState.MultisampleEnable = key.samples > 1 ? TRUE : FALSE;
  desc.SampleDesc.Count = key.samples;
  desc.DSVFormat = DXGI_FORMAT_D32_FLOAT;
  if (key.pass == ScenePass::depth) {
    desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_GREATER};
    return gpu::createPipeline(device_, desc, "draw depth");
  }

  desc.DepthStencilState = {TRUE, key.writesDepth ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
                            key.pass == ScenePass::ghost ? D3D12_COMPARISON_FUNC_ALWAYS
                            : key.transparent            ? D3D12_COMPARISON_FUNC_GREATER_EQUAL
                                                         : D3D12_COMPARISON_FUNC_EQUAL};
  if (key.pass == ScenePass::receivers) return gpu::createPipeline(device_, desc, "announce transparent surfaces");

  desc.NumRenderTargets = 1;
  desc.RTVFormats[0] = key.colourFormat;
  if (key.transparent || key.pass == ScenePass::ghost) {
    D3D12_RENDER_TARGET_BLEND_DESC& blend = desc.BlendState.RenderTarget[0];
    blend.BlendEnable = TRUE;
    blend.DestBlend = blend.DestBlendAlpha = D3D12_BLEND_INV_SRC_ALPHA;
    if (key.tier == hlsl::generalTier) {
      // Glass tints what lies behind it, so each channel has its own factor.
      blend.DestBlend = D3D12_BLEND_SRC1_COLOR;
      blend.DestBlendAlpha = D3D12_BLEND_SRC1_ALPHA;
    }
  }
  return gpu::createPipeline(device_, desc, "shade");
}

}  // namespace tessera::render
