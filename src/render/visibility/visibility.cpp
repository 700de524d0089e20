#include "render/visibility/visibility.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace tessera::render {

Visibility::Visibility(const Device& /*device*/, Heaps& /*heaps*/, GpuScene& gpuScene) : gpuScene_(gpuScene) {}

void Visibility::update(gpu::Context& /*context*/, const Scene& /*scene*/) {}

void Visibility::cullEarly(gpu::Context& context, gpu::Timer& /*timer*/, const Scene& scene, const FrameView& view,
                           const RenderSettings& /*settings*/) {
  struct Item {
    float depthOrder;
    Batch batch;
    std::uint32_t mesh;
    std::uint64_t serial;
    std::uint32_t slot;
    auto operator<=>(const Item&) const = default;
  };
  const glm::mat4 rows = glm::transpose(view.clipFromEye);
  const std::array planes{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                          rows[3] - rows[1], rows[2],           rows[3] - rows[2]};
  std::vector<Item> items;
  transparentBoxes_.clear();
  for (std::uint32_t slot = 0; slot < scene.objects().slotCount(); ++slot) {
    if (!scene.objects().alive(slot)) continue;
    const Object& object = scene.objects()[slot];
    const Mesh& mesh = scene.meshes()[object.mesh];
    const Bounds<double> bounds = scene.bounds(object);
    const glm::vec3 low = bounds.low - view.camera.position;
    const glm::vec3 high = bounds.high - view.camera.position;
    const auto outside = [&](const glm::vec4& plane) {
      return glm::dot(plane, glm::vec4(glm::mix(low, high, glm::greaterThan(glm::vec3(plane), glm::vec3(0))), 1)) < 0;
    };
    if (bounds.empty() || std::ranges::any_of(planes, outside)) continue;
    const bool transparent = gpuScene_.materials.traits(object.material.slot).transparent;
    if (transparent) transparentBoxes_.push_back({plain(low), plain(high)});
    items.push_back(
        {transparent ? -glm::dot(view.forward, low + high) : -std::numeric_limits<float>::infinity(),
         {gpuScene_.materials.classOf(object.material.slot), mesh.topology,
          glm::determinant(object.worldFromObject.linear) < 0, !mesh.normals.empty(), !mesh.colours.empty()},
         object.mesh.slot,
         object.serial,
         slot});
  }
  std::sort(items.begin(), items.end());

  const gpu::Upload upload = context.allocate(4 * items.size() + 4);
  objects_ = {upload.address, static_cast<UINT>(upload.bytes.size()), 4};
  opaque_.clear();
  transparent_.clear();
  inFrustum_ = items.size();
  triangles_ = 0;
  for (UINT i = 0; i < items.size(); ++i) {
    upload.as<std::uint32_t>()[i] = items[i].slot;
    const GpuMeshes::Placement& mesh = gpuScene_.meshes[items[i].mesh];
    auto& draws = gpuScene_.materials.traits(items[i].batch.materialClass).transparent ? transparent_ : opaque_;
    triangles_ += mesh.indices.count / 3;
    if (!draws.empty() && items[i - 1].batch == items[i].batch && items[i - 1].mesh == items[i].mesh) {
      ++draws.back().arguments.InstanceCount;
    } else {
      draws.push_back(
          {items[i].batch, {mesh.indices.count, 1, mesh.indices.first, static_cast<INT>(mesh.vertices.first), i}});
    }
  }
}

void Visibility::cullLate(gpu::Context& /*context*/, gpu::Timer& /*timer*/, const FrameView& /*view*/,
                          Targets& /*targets*/) {}

bool Visibility::mayHave(DrawSet set) const {
  return set != DrawSet::late && set != DrawSet::culled &&
         !(set == DrawSet::transparent ? transparent_ : opaque_).empty();
}

void Visibility::draw(gpu::Context& context, DrawSet set, const BindBatch& bindBatch) {
  gpuScene_.meshes.bind(context);
  context.list()->IASetVertexBuffers(objectStream, 1, &objects_);
  const Batch* bound = nullptr;
  for (const auto& [batch, draw] : set == DrawSet::transparent ? transparent_ : opaque_) {
    if (bound == nullptr || *bound != batch) bindBatch(batch);
    bound = &batch;
    context.list()->DrawIndexedInstanced(draw.IndexCountPerInstance, draw.InstanceCount, draw.StartIndexLocation,
                                         draw.BaseVertexLocation, draw.StartInstanceLocation);
  }
}

void Visibility::report(FrameStatistics& statistics) const {
  statistics.objectsInFrustum = statistics.objectsDrawn = inFrustum_;
  statistics.trianglesDrawn = triangles_;
}

}  // namespace tessera::render
