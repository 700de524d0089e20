#include "render/shadows/caster_triangles.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "gpu/check.hpp"
#include "occlusion/layouts.h"

namespace tessera::render {
namespace {

// A draw of its own costs as much as a dozen or two.
constexpr std::uint64_t leastTriangles = 64;

View viewOf(const ShadowMap& cascade) {
  const glm::dmat3& scaled = cascade.faces[0].faceFromWorld;
  const double scale = glm::length(scaled[0]);
  glm::dmat4 clipFromView = cascade.clipFromFace();
  for (int axis = 0; axis < 3; ++axis) clipFromView[axis] *= scale;
  return {plain(glm::mat4(scaled / scale)), plain(glm::mat4(clipFromView)), cascade.viewport(0), true};
}

}  // namespace

// Each cascade has its own buffer of draws, and so its own descriptors.
CasterTriangles::CasterTriangles(Heaps& heaps, GpuScene& gpuScene)
    : gpuScene_(gpuScene), descriptors_(heaps.takeRange(8 * TriangleCuller::descriptorCount)) {}

TriangleCuller& CasterTriangles::cullerOn(ID3D12Device* device) {
  return culler_ ? *culler_ : culler_.emplace(device, descriptors_);
}

void CasterTriangles::expect(ID3D12Device* device, std::uint64_t trianglesInScene) {
  if (trianglesInScene >= leastWorthCulling) cullerOn(device);
}

bool CasterTriangles::isDense(std::uint64_t triangles, const Bounds<double>& box, const ShadowMap& map) {
  if (!map.isCascade() || triangles < leastTriangles) return false;
  const glm::dvec3 diagonal = map.faces[0].faceFromWorld * (box.high - box.low) * (0.5 * map.faceTexels);
  return static_cast<double>(triangles) > glm::dot(diagonal, diagonal);
}

void CasterTriangles::cull(gpu::Context& context, const ShadowMap& cascade, gpu::Resource& draws,
                           std::span<const Job> jobs) {
  TriangleCuller& culler = cullerOn(context.device());
  const std::uint64_t wanted = culler.statistics(context.clock().completed).poolIndicesWanted;
  if (wanted > poolIndices_) poolIndices_ = wanted + wanted / 4;
  const auto buffers = gpuScene_.meshes.triangleBuffers(context, TrianglePool::casters, poolIndices_);
  if (!buffers) return;

  upload(context, jobs);

  gpu::Resource& instances = gpuScene_.objects.instances();
  context.transition(instances, gpu::shaderRead);
  const glm::dvec3& origin = cascade.origin;
  // Only a visible set has statistics.
  const DrawList list{.commands = draws.get(),
                      .counts = jobs_.get(),
                      .firstCount = hlsl::headerWords,
                      .hasTriangleWork = true,
                      .isVisibleSet = true};
  culler.cull(context.list(), context.clock(), {viewOf(cascade), 1, instances.get(), {origin.x, origin.y, origin.z}},
              list, *buffers);
}

// As IndirectCuller writes them; see occlusion/layouts.h.
void CasterTriangles::upload(gpu::Context& context, std::span<const Job> jobs) {
  const auto count = static_cast<std::uint32_t>(jobs.size());
  const std::size_t words = hlsl::headerWords + 2 * jobs.size();
  context.reserve(jobs_, sizeof(std::uint32_t) * words, "the casters to cull");
  const std::array header{std::min(count, hlsl::groupsInRow), gpu::divideUp(count, hlsl::groupsInRow), 1U, count};
  auto word = std::ranges::copy(header, context.write<std::uint32_t>(jobs_, 0, words).begin()).out;
  for (const auto& [draw, object] : jobs) {
    *word++ = draw | (static_cast<std::uint32_t>(TriangleCulling::keepBothSides) << hlsl::jobCullingShift);
    *word++ = object;
  }
  context.transition(jobs_, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT | gpu::computeRead);
}

}  // namespace tessera::render
