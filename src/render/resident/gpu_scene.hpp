// A Scene's copy on the GPU.
#pragma once

#include "render/resident/draw_order.hpp"
#include "render/resident/gpu_lights.hpp"
#include "render/resident/gpu_materials.hpp"
#include "render/resident/gpu_meshes.hpp"
#include "render/resident/gpu_objects.hpp"
#include "render/resident/material_layout.h"

namespace tessera::render {

struct GpuScene {
  GpuScene(ID3D12Device* device, Heaps& heaps) : materials(device, heaps), lights(device) {}

  /// Uploads what changed. The lights are left to the lighting stage, as they depend on the view.
  void update(gpu::Context& context, const Scene& scene) {
    meshes.update(context, scene);
    materials.update(context, scene);
    objects.update(context, scene);
    order.update(scene, materials);
  }

  /// Those of its material and its meshes together.
  [[nodiscard]] std::uint32_t featuresOf(const Batch& batch) const {
    const std::uint32_t own = materials.traits(batch.materialClass).features;
    const std::uint32_t withoutNormals = batch.topology == Topology::triangles ? hlsl::featureFlat
                                         : (own & hlsl::featureUnlit) != 0
                                             ? 0
                                             : hlsl::featureUnlit | hlsl::featureUnlitEmission;
    return own | (batch.hasNormals ? 0 : withoutNormals) | (batch.hasColours ? hlsl::featureVertexColours : 0);
  }

  GpuMeshes meshes;
  GpuMaterials materials;
  GpuObjects objects;
  GpuLights lights;
  DrawOrder order;
};

}  // namespace tessera::render
