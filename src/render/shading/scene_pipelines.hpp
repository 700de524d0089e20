// The pipelines that draw the scene's objects, made when a batch first needs one.
#pragma once

#include <map>
#include <memory>

#include "gpu/pipeline.hpp"
#include "render/batch.hpp"
#include "render/gpu_materials.hpp"
#include "render/shading/material_shader.hpp"
#include "render/targets.hpp"

namespace tessera::render {

enum class ScenePass { depth, receivers, shade, ghost };

/// What a frame's shading needs beside the lights. A shader without one is faster, and faster to compile.
struct ShadingExtras {
  bool ambient = false;
  ShadowCode shadows = ShadowCode::none;

  friend auto operator<=>(const ShadingExtras&, const ShadingExtras&) = default;
};

/// The root parameters, in order. The depth pass has those before the shadows', and the receivers' pass those too.
enum RootParameter : UINT {
  rootFrame,
  rootBatchFeatures,
  rootSceneTable,
  rootTextures,
  rootSamplers,
  rootShadowConstants,
  rootShadowTable,
  rootGridConstants,
  rootGridTable,
  rootAmbientTable,
};

/// The features of a batch's material and meshes together.
std::uint32_t featuresOf(const Batch& batch, const MaterialTraits& traits);

/// Whether a transparent material hides what lies behind it in the same mesh, which no sorting could put right.
bool isSolidGlass(const MaterialTraits& traits);

class ScenePipelines {
 public:
  explicit ScenePipelines(ID3D12Device* device);

  [[nodiscard]] ID3D12RootSignature* root(ScenePass pass) const {
    return (pass == ScenePass::shade ? shadeRoot_ : pass == ScenePass::receivers ? receiverRoot_ : depthRoot_).get();
  }
  ID3D12PipelineState* get(ScenePass pass, const Batch& batch, const MaterialTraits& traits, const TargetDesc& targets,
                           ShadingExtras extras);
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
    ShadingExtras extras;
    std::uint32_t samples;
    DXGI_FORMAT colourFormat;
    const MaterialShader* shader;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  static gpu::Bytecode pixelShader(const Key& key);
  [[nodiscard]] Ref<ID3D12PipelineState> create(const Key& key) const;

  ID3D12Device* device_;
  Ref<ID3D12RootSignature> depthRoot_, receiverRoot_, shadeRoot_;
  std::map<Key, Ref<ID3D12PipelineState>> pipelines_;
  std::map<const MaterialShader*, std::weak_ptr<const MaterialShader>> shaders_;  // that the keys point to
};

}  // namespace tessera::render
