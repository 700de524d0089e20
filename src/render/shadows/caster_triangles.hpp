// Drops, in compute, the casters' triangles that lie between a cascade's texels. In a far cascade, that is most.
#pragma once

#include <optional>
#include <tessera/triangle_culler.hpp>

#include "render/gpu_scene.hpp"
#include "render/shadows/shadow_map.hpp"

namespace tessera::render {

class CasterTriangles {
 public:
  /// A draw of one object, with at most mostTrianglesInPart.
  struct Job {
    std::uint32_t draw;
    std::uint32_t object;
  };

  CasterTriangles(Heaps& heaps, GpuScene& gpuScene);

  /// Whether an object has more triangles than it covers texels.
  static bool isDense(std::uint64_t triangles, const Bounds<double>& box, const ShadowMap& map);
  /// With fewer dense triangles than this in a map, drawing them is quicker.
  static constexpr std::uint64_t leastWorthCulling = 100'000;

  /// Each part takes memory for its draw.
  static constexpr std::uint64_t mostCulled = 1'000'000'000;

  /// Creates the pipeline if any view of such a scene could need it, so that no later frame waits for that.
  void expect(ID3D12Device* device, std::uint64_t trianglesInScene);

  /// Rewrites the jobs' arguments in `draws`, which is in INDIRECT_ARGUMENT. They then hold for this frame only.
  void cull(gpu::Context& context, const ShadowMap& cascade, gpu::Resource& draws, std::span<const Job> jobs);

 private:
  TriangleCuller& cullerOn(ID3D12Device* device);
  void upload(gpu::Context& context, std::span<const Job> jobs);

  GpuScene& gpuScene_;
  DescriptorRange descriptors_;
  std::optional<TriangleCuller> culler_;
  gpu::Resource jobs_;
  std::uint64_t poolIndices_ = 1'500'000;
};

}  // namespace tessera::render
