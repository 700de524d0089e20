// The pipelines that draw the scene's objects, made when a batch first needs one.
#pragma once

#include <map>
#include <memory>

#include "render/common/targets.hpp"
#include "render/resident/gpu_scene.hpp"
#include "render/shading/surface_program.hpp"

namespace tessera::render {

/// A pass over the scene's objects.
struct ScenePass {
  enum class Kind { depth, receivers, shade, layers, overlay };

  Kind kind;
  const Overlay* overlay = nullptr;
  /// These three are for `shade` and `layers`. A shader without ambient light or shadows is faster, and faster to
  /// compile.
  const SurfaceProgram* program = nullptr;
  bool ambient = false;
  ShadowCode shadows = ShadowCode::none;

  friend auto operator<=>(const ScenePass&, const ScenePass&) = default;
};

/// The root parameters, in order. The depth pass has those before the shadows', and the receivers' pass those too.
/// Only the layers' pass has the last two.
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
  rootLayerConstants,
  rootLayerTable,
};

class ScenePipelines {
 public:
  ScenePipelines(ID3D12Device* device, const GpuScene& scene);

  [[nodiscard]] ID3D12RootSignature* root(ScenePass::Kind kind) const;
  ID3D12PipelineState* get(ScenePass pass, const Batch& batch, const TargetDesc& targets);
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
    std::uint32_t samples;
    DXGI_FORMAT colourFormat;
    const MaterialShader* shader;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  static gpu::Bytecode pixelShader(const Key& key);
  [[nodiscard]] Ref<ID3D12PipelineState> create(const Key& key) const;

  ID3D12Device* device_;
  const GpuScene& scene_;
  Ref<ID3D12RootSignature> depthRoot_, receiverRoot_, shadeRoot_, layerRoot_;
  std::map<Key, Ref<ID3D12PipelineState>> pipelines_;
  std::map<const MaterialShader*, std::weak_ptr<const MaterialShader>> shaders_;  // that the keys point to
};

}  // namespace tessera::render
