#pragma once

#include <map>

#include "files/gltf/materials.hpp"

namespace tessera::files {

/// The meshes that a scene uses, with their materials and images. Request them all, then decode, then use them.
class MeshLibrary {
 public:
  struct Primitive {
    std::size_t geometry;
    std::size_t material;
  };

  MeshLibrary(Document& document, const GltfOptions& options, Scene& scene);

  /// Notes what the mesh needs, and returns its primitives.
  const std::vector<Primitive>& request(std::uint32_t mesh, bool skinned);
  /// Decodes all geometry and images, on all cores, and adds the materials to the Scene.
  void decode(const std::function<void(double)>& onProgress);

  [[nodiscard]] const std::vector<Primitive>& primitives(std::uint32_t mesh) const { return *meshes_[mesh]; }
  [[nodiscard]] MaterialHandle material(const Primitive& primitive) const;
  /// The rest pose, if a node with or without a skin would deform the primitive.
  [[nodiscard]] std::shared_ptr<const Geometry> deformable(const Primitive& primitive, bool skinned) const;
  /// The Mesh of all nodes that do not deform the primitive. Empty if there is nothing to draw.
  MeshHandle sharedMesh(const Primitive& primitive);

 private:
  struct GeometryEntry {
    Json primitive;
    VertexNeeds needs;
    bool skinned = false;
    std::shared_ptr<Geometry> geometry;
    MeshHandle shared;
  };
  struct MaterialEntry {
    Json json;
    ImportedMaterial imported;
    MaterialHandle handle;
  };

  std::size_t requestMaterial(const Json& reference);
  std::size_t requestGeometry(const Json& primitive, const VertexNeeds& needs);

  Document& document_;
  const GltfOptions& options_;
  Scene& scene_;
  ImageQueue images_;
  std::vector<std::optional<std::vector<Primitive>>> meshes_;
  std::vector<GeometryEntry> geometries_;
  std::map<std::pair<std::string, VertexNeeds>, std::size_t> geometryByContent_;
  std::map<std::size_t, MaterialEntry> materials_;  // by index in the file; the default comes last
};

}  // namespace tessera::files
