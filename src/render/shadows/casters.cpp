#include "render/shadows/casters.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "gpu/check.hpp"
#include "gpu/draw_indirect.hpp"
#include "render/watchdog.hpp"

namespace tessera::render {
namespace {

using Arguments = D3D12_DRAW_INDEXED_ARGUMENTS;

// Generous, as a light is often placed just behind the panel or lens that stands for it.
bool holds(const Bounds<double>& box, const glm::dvec3& point) {
  const double slack = 0.1 * glm::distance(box.low, box.high);
  return glm::distance(point, glm::clamp(point, box.low, box.high)) <= slack;
}

std::uint64_t orderOf(const CasterList::Run& run, std::uint32_t mesh) {
  std::uint64_t order = run.face;
  for (const bool bit : {run.frontsOnly, run.batch.mirrored, run.batch.hasNormals, run.batch.hasColours}) {
    order = 2 * order + (bit ? 1 : 0);
  }
  return (order << 57U) | (std::uint64_t{run.batch.materialClass} << 32U) | mesh;
}

}  // namespace

Casters::Casters(ID3D12Device* device, Heaps& heaps, GpuScene& gpuScene, ScenePasses& passes, const Movers& movers)
    : gpuScene_(gpuScene),
      passes_(passes),
      movers_(movers),
      triangles_(heaps, gpuScene),
      signature_(gpu::createCommandSignature(device, D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED)) {}

bool Casters::update(const Scene& scene) {
  const Table<Material>& materials = scene.materials();
  const Changes changes = materials.changesSince(cursor_);
  roles_.resize(materials.slotCount());
  bool changed = changes.everything;
  materials.forEach(changes, [&](std::uint32_t slot) {
    const Material& material = materials[slot];
    // An unlit surface takes no part in lighting. It is usually a sky, which would shut out the sun.
    const Role role{materials.handle(slot).generation, !material.transparent() && !material.unlit,
                    material.alphaMode == AlphaMode::mask, material.emissive != glm::vec3(0.0F)};
    const Role old = std::exchange(roles_[slot], role);
    // The objects of a material that came or went are changes of their own.
    changed = changed || (old.generation == role.generation && (old != role || (role.casts && role.masked)));
  });
  return changed;
}

CasterList::Run Casters::runOf(const Scene& scene, const Object& object, const ShadowMap& map,
                               std::uint32_t face) const {
  const Role& role = roles_[object.material.slot];
  CasterList::Run run{.face = face, .materialSlot = object.material.slot};
  if (role.masked) {
    const Mesh& mesh = scene.meshes()[object.mesh.slot];
    // One more than the class, to part it from all that is solid.
    run.batch = {.materialClass = gpuScene_.materials.classOf(object.material.slot) + 1,
                 .hasNormals = !mesh.normals.empty(),
                 .hasColours = !mesh.colours.empty()};
  }
  // A light shines out of a glowing object that holds it: that is its bulb.
  if (role.glows && !map.isCascade() && holds(scene.bounds(object), map.origin)) {
    run.frontsOnly = true;
    run.batch.mirrored = (glm::determinant(glm::dmat3(object.worldFromObject.linear)) < 0.0) !=
                         (glm::determinant(map.faces.at(face).faceFromWorld) < 0.0);
  }
  return run;
}

void Casters::collect(gpu::Context& context, const Scene& scene, const ObjectTree& tree, const ShadowMap& map,
                      const Cells& cells, CasterKind kind, CasterList& list) {
  const auto touched = [&](const Bounds<double>& box) {
    Cells under = map.cellsUnder(box);
    for (std::size_t face = 0; face < under.size(); ++face) under[face] &= cells[face];
    return under;
  };
  std::vector<Item> items;
  std::uint64_t denseTriangles = 0;
  std::uint64_t plainTriangles = 0;
  const auto consider = [&](std::uint32_t slot) {
    const Object& object = scene.objects()[slot];
    if (!roles_[object.material.slot].casts || scene.meshes()[object.mesh.slot].topology != Topology::triangles) return;
    const Cells under = touched(tree.boundsOf(slot));
    for (std::uint32_t face = 0; face < map.faceCount; ++face) {
      if (under[face] == 0) continue;
      const std::uint64_t triangles = gpuScene_.meshes[object.mesh.slot].indices.count / 3;
      const bool dense =
          denseTriangles < CasterTriangles::mostCulled && CasterTriangles::isDense(triangles, tree.boundsOf(slot), map);
      (dense ? denseTriangles : plainTriangles) += triangles;
      items.push_back({orderOf(runOf(scene, object, map, face), object.mesh.slot), slot, dense});
    }
  };
  if (kind == CasterKind::moving) {
    for (const std::uint32_t slot : movers_.slots()) {
      if (scene.objects().alive(slot)) consider(slot);
    }
  } else {
    tree.walk([&](const Bounds<double>& box) { return any(touched(box)); },
              [&](std::uint32_t slot, std::uint32_t /*fork*/) {
                if (kind == CasterKind::all || !movers_.has(slot)) consider(slot);
              });
  }
  gpu::require(plainTriangles <= mostTrianglesDrawn,
               "more than 4 billion triangles cast into one shadow map, which would hang the GPU: turn shadows off");
  std::ranges::sort(items, {}, &Item::order);
  upload(context, scene, map, items, denseTriangles >= CasterTriangles::leastWorthCulling, list);
}

void Casters::upload(gpu::Context& context, const Scene& scene, const ShadowMap& map, std::span<const Item> items,
                     bool cullsTriangles, CasterList& list) {
  list.runs.clear();
  list.objectCount = static_cast<std::uint32_t>(items.size());
  if (items.empty()) return;
  std::vector<Arguments> draws;
  std::vector<CasterTriangles::Job> jobs;
  bool sharesDraw = false;
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    const std::uint64_t difference = i == 0 ? ~std::uint64_t{0} : items[i].order ^ items[i - 1].order;
    if ((difference >> 32U) != 0) {
      const auto face = static_cast<std::uint32_t>(items[i].order >> 61U);
      list.runs.push_back(runOf(scene, scene.objects()[items[i].object], map, face));
      list.runs.back().firstDraw = static_cast<std::uint32_t>(draws.size());
    }
    const GpuMeshes::Placement& mesh = gpuScene_.meshes[static_cast<std::uint32_t>(items[i].order)];
    const auto baseVertex = static_cast<INT>(mesh.vertices.first);
    const bool alone = cullsTriangles && items[i].dense;
    if (alone) {
      constexpr std::uint32_t partIndices = 3 * mostTrianglesInPart;
      for (std::uint32_t first = 0; first < mesh.indices.count; first += partIndices) {
        jobs.push_back({static_cast<std::uint32_t>(draws.size()), items[i].object});
        draws.push_back(
            {std::min(partIndices, mesh.indices.count - first), 1, mesh.indices.first + first, baseVertex, i});
      }
    } else if (sharesDraw && difference == 0) {
      ++draws.back().InstanceCount;
    } else {
      draws.push_back({mesh.indices.count, 1, mesh.indices.first, baseVertex, i});
    }
    sharesDraw = !alone;
    list.runs.back().drawCount = static_cast<std::uint32_t>(draws.size()) - list.runs.back().firstDraw;
  }
  context.reserve(list.objects, sizeof(std::uint32_t) * items.size(), "shadow casters");
  context.reserve(list.draws, sizeof(Arguments) * draws.size(), "the draws of shadow casters");
  std::ranges::transform(items, context.write<std::uint32_t>(list.objects, 0, items.size()).begin(), &Item::object);
  std::ranges::copy(draws, context.write<Arguments>(list.draws, 0, draws.size()).begin());
  context.transition(list.objects, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER);
  context.transition(list.draws, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
  if (!jobs.empty()) triangles_.cull(context, map, list.draws, jobs);
}

void Casters::draw(gpu::Context& context, const ShadowMap& map, CasterList& list) {
  if (list.runs.empty()) return;
  gpuScene_.meshes.bind(context);
  passes_.beginCasting();
  const D3D12_VERTEX_BUFFER_VIEW objects{list.objects.address(), 4 * list.objectCount, 4};
  context.list()->IASetVertexBuffers(objectStream, 1, &objects);
  std::uint32_t face = map.faceCount;
  for (const CasterList::Run& run : list.runs) {
    if (std::exchange(face, run.face) != run.face)
      passes_.castFrom(map.origin, map.clipFromOrigin(face), map.viewport(face));
    Batch batch = run.batch;
    batch.materialClass = gpuScene_.materials.classOf(run.materialSlot);
    passes_.bindCaster(map.isCascade() ? ScenePass::cascade : ScenePass::localShadow, batch, run.frontsOnly);
    gpu::drawIndirect(context, signature_.get(), run.drawCount, list.draws.get(), run.firstDraw * sizeof(Arguments));
  }
}

}  // namespace tessera::render
