// A host that draws depth, with any of the conventions that the passes accept.
#pragma once

#include <array>
#include <ostream>
#include <tessera/triangle_culler.hpp>
#include <vector>

#include "support/gpu_host.hpp"
#include "support/random.hpp"
#include "tessera/instance.h"

namespace tessera::test {

using Words = std::vector<std::uint32_t>;

struct Convention {
  const char* name = "Plain";
  bool reversed = true;
  bool infinite = true;
  bool leftHanded = false;
  bool orthographic = false;
  float shift = 0;  ///< Of the picture, in clip space: jitter, or an off-centre frustum.
  DXGI_FORMAT format = DXGI_FORMAT_D32_FLOAT;
  std::uint32_t samples = 1;
  Viewport viewport{0, 0, 96, 64};
  double distanceFromOrigin = 0;
};
std::ostream& operator<<(std::ostream& out, const Convention& convention);
std::vector<Convention> conventions();

enum Shape : std::uint32_t { cube, ball, sheet, shapeCount };

/// A shape from -1 to 1, scaled, turned about y and x, and moved. The camera is at 0 and looks along -z.
struct Prop {
  Shape shape = cube;
  Float3 position{};
  Float3 scale{1, 1, 1};
  float yaw = 0;
  float pitch = 0;

  [[nodiscard]] Float4x4 matrix() const;
};

/// A few walls, and many small things of each shape: some flat, some mirrored, some around the camera.
std::vector<Prop> randomProps(Random& random, std::uint32_t count);

class Stage {
 public:
  explicit Stage(const Convention& given = {});

  void setProps(const std::vector<Prop>& given);
  void turnCamera(float yaw);
  /// Registers the shapes as meshes, and the props as objects.
  void describeTo(IndirectCuller& culler, TriangleCulling culling = TriangleCulling::off) const;
  static QueryBox boxOf(const Prop& prop);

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
