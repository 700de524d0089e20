#include "files/gltf/meshes.hpp"

#include <algorithm>

#include "scene/parallel.hpp"

namespace tessera::files {

MeshLibrary::MeshLibrary(Document& document, const GltfOptions& options, Scene& scene)
    : document_(document), options_(options), scene_(scene), images_(document), meshes_(document.meshes.size()) {}

std::size_t MeshLibrary::requestMaterial(const Json& reference) {
  const std::size_t index = reference ? document_.materials.index(reference) : document_.materials.size();
  if (materials_.contains(index)) return index;
  const Json json = reference ? document_.materials[index] : reference;
  document_.spend(sizeof(Material), json);
  ImportedMaterial imported = readMaterial(document_, images_, json);
  const std::vector<std::string>& wanted = options_.materialsWithTangents;
  if (!imported.needs.tangentUvSet && std::ranges::find(wanted, imported.material.name) != wanted.end()) {
    imported.needs.tangentUvSet = imported.needs.uvSets[0];
  }
  materials_.emplace(index, MaterialEntry{json, std::move(imported)});
  return index;
}

/// Primitives that name the same accessors are one geometry, whatever their meshes and materials.
std::size_t MeshLibrary::requestGeometry(const Json& primitive, const VertexNeeds& needs) {
  std::string content = primitive.extension("KHR_draco_mesh_compression").text();
  for (const char* key : {"attributes", "indices", "mode", "targets"}) content += ';' + primitive[key].text();
  const auto [entry, isNew] = geometryByContent_.try_emplace({std::move(content), needs}, geometries_.size());
  if (isNew) geometries_.push_back({primitive, needs});
  return entry->second;
}

const std::vector<MeshLibrary::Primitive>& MeshLibrary::request(std::uint32_t mesh, bool skinned) {
  std::optional<std::vector<Primitive>>& primitives = meshes_[mesh];
  if (!primitives) {
    primitives.emplace();
    for (const Json& json : document_.meshes[mesh]["primitives"].items()) {
      const std::size_t material = requestMaterial(json["material"]);
      primitives->push_back({requestGeometry(json, materials_.at(material).imported.needs), material});
    }
  }
  if (skinned) {
    for (const Primitive& primitive : *primitives) geometries_[primitive.geometry].skinned = true;
  }
  return *primitives;
}

void MeshLibrary::decode(const std::function<void(double)>& onProgress) {
  const std::size_t jobs = images_.size() + geometries_.size();
  std::atomic<std::size_t> done = 0;
  // Images take longest, so they go first.
  parallelFor(jobs, [&](std::size_t job) {
    if (job < images_.size()) {
      images_.decode(job);
    } else {
      GeometryEntry& entry = geometries_[job - images_.size()];
      entry.geometry = std::make_shared<Geometry>(readGeometry(document_, entry.primitive, entry.needs));
    }
    if (onProgress) onProgress(static_cast<double>(++done) / static_cast<double>(jobs));
  });
  for (auto& indexed : materials_) {
    MaterialEntry& entry = indexed.second;
    entry.handle = entry.json.blame([&] { return scene_.addMaterial(std::move(entry.imported.material)); });
  }
}

MaterialHandle MeshLibrary::material(const Primitive& primitive) const {
  return materials_.at(primitive.material).handle;
}

std::shared_ptr<const Geometry> MeshLibrary::deformable(const Primitive& primitive, bool skinned) const {
  const std::shared_ptr<Geometry>& geometry = geometries_[primitive.geometry].geometry;
  return !geometry->targets.empty() || (skinned && !geometry->influences.empty()) ? geometry : nullptr;
}

MeshHandle MeshLibrary::sharedMesh(const Primitive& primitive) {
  GeometryEntry& entry = geometries_[primitive.geometry];
  Mesh& mesh = entry.geometry->mesh;
  if (!entry.shared && !mesh.indices.empty()) {
    entry.shared = scene_.addMesh(deformable(primitive, entry.skinned) ? Mesh(mesh) : std::move(mesh));
  }
  return entry.shared;
}

}  // namespace tessera::files
