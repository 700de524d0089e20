// The pipelines that draw the scene's objects, made when a batch first needs one.
#pragma once

#include <map>
#include <memory>

#include "gpu/pipeline.hpp"
#include "render/batch.hpp"
#include "render/gpu_materials.hpp"
#include "render/targets.hpp"

namespace tessera::render {

enum class ScenePass { depth, cascade, localShadow, shade, ghost };

/// The root parameters, in order. The depth pass has those before the light grid's.
enum RootParameter : UINT {
  rootFrame,
  rootBatchFeatures,
  rootSceneTable,
  rootTextures,
  rootSamplers,
  rootGridConstants,
  rootGridTable,
  rootAmbientTable,
  rootShadowConstants,
  rootShadowTable,
};

/// The features of a batch's material and meshes together.
std::uint32_t featuresOf(const Batch& batch, const MaterialTraits& traits);

/// Whether a transparent material hides what lies behind it in the same mesh, which no sorting could put right.
bool isSolidGlass(const MaterialTraits& traits);

class ScenePipelines {
 public:
  explicit ScenePipelines(ID3D12Device* device);

  [[nodiscard]] ID3D12RootSignature* root(ScenePass pass) const {
    return (pass == ScenePass::shade ? shadeRoot_ : depthRoot_).get();
  }
  /// `full` asks for a shader that has shadows and the environment.
  ID3D12PipelineState* get(ScenePass pass, const Batch& batch, const MaterialTraits& traits, const TargetDesc& targets,
                           bool full);
  /// Lets go of the pipelines of custom shaders that are gone. Call it in each frame before get().
  void dropUnused(gpu::Context& context);

 private:
  struct Key {
    ScenePass pass;
    std::uint32_t tier;  // see scene_bindings.hlsli
    Topology topology;
    bool mirrored;
    bool doubleSided;
    bool transparent;
    bool writesDepth;
    bool full;
    std::uint32_t samples;
    DXGI_FORMAT colourFormat;
    const MaterialShader* shader;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  static gpu::Bytecode pixelShader(const Key& key);
  [[nodiscard]] Ref<ID3D12PipelineState> create(const Key& key) const;

  ID3D12Device* device_;
  Ref<ID3D12RootSignature> depthRoot_, shadeRoot_;
  std::map<Key, Ref<ID3D12PipelineState>> pipelines_;
  std::map<const MaterialShader*, std::weak_ptr<const MaterialShader>> shaders_;  // that the keys point to
};

}  // namespace tessera::render
