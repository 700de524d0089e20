// A Scene's copy on the GPU.
#pragma once

#include "render/gpu_lights.hpp"
#include "render/gpu_materials.hpp"
#include "render/gpu_meshes.hpp"
#include "render/gpu_objects.hpp"

namespace tessera::render {

struct GpuScene {
  GpuScene(ID3D12Device* device, Heaps& heaps) : materials(device, heaps), lights(device) {}

  GpuMeshes meshes;
  GpuMaterials materials;
  GpuObjects objects;
  GpuLights lights;
};

}  // namespace tessera::render
