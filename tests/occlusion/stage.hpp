// A host that draws depth, with any of the conventions that the passes accept.
#pragma once

#include <array>
#include <tessera/triangle_culler.hpp>
#include <vector>

#include "occlusion/conventions.hpp"
#include "occlusion/props.hpp"
#include "support/gpu_host.hpp"
#include "tessera/instance.h"

namespace tessera::test {

class Stage {
 public:
  explicit Stage(const Convention& given = {});

  void setProps(const std::vector<Prop>& given);
  void turnCamera(float yaw);
  /// Registers the shapes as meshes, and the props as objects.
  void describeTo(IndirectCuller& culler, TriangleCulling culling = TriangleCulling::off) const;

  // Within host.frame().
  void clear();
  void beginDrawing();
  void draw(std::uint32_t prop);
  void drawAll();
  void draw(const DrawList& draws);
  void buildPyramid(DepthPyramid& pyramid);
  DepthTarget queryTarget();
  TriangleBuffers triangleBuffers(std::uint32_t poolIndices = poolRoom);

  /// Every sample of the whole target, row by row.
  std::vector<float> readDepth();
  std::vector<D3D12_DRAW_INDEXED_ARGUMENTS> readCommands(const DrawList& draws);
  /// The object of each instance that the GPU would draw, in order.
  Words readObjects(const DrawList& draws);

  static constexpr std::uint32_t poolRoom = 600000;
  Convention convention;
  CullView view;
  std::uint32_t targetWidth;
  std::uint32_t targetHeight;
  std::vector<Prop> props;
  std::array<std::vector<MeshPart>, shapeCount> parts;
  GpuHost host;

 private:
  gpu::Constants constants();

  gpu::DescriptorHeap depthViews_;
  gpu::Resource depth_;
  gpu::Resource positions_;
  gpu::Resource indices_;
  gpu::Resource instances_;
  gpu::Resource ownIds_;
  std::uint32_t meshIndexCount_ = 0;
  std::array<std::int32_t, shapeCount> baseVertices_{};
  Ref<ID3D12RootSignature> root_;
  Ref<ID3D12PipelineState> pipeline_;
  gpu::Kernel readDepth_;
};

}  // namespace tessera::test
