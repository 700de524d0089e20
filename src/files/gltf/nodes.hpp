// A file's node tree, and the small things that nodes carry.
#pragma once

#include "files/gltf/document.hpp"
#include "files/gltf/rig.hpp"

namespace tessera::files {

struct NodeTree {
  std::vector<std::uint32_t> parents;  ///< noIndex for a root.
  std::vector<std::uint32_t> order;    ///< Every node, parents first.
  std::vector<bool> shown;             ///< Whether a node is in the chosen scene.
};

/// `scene` is as in GltfOptions. A file with no scenes shows all its nodes. Any depth will do.
NodeTree readNodeTree(const Document& document, std::string_view scene);

/// Sets the node's rest, pose and matrix. The matrix of an animated node is taken apart.
void readLocalTransform(const Json& json, bool animated, RigNode& node);

/// How many times the node's mesh is drawn.
std::size_t countInstances(Document& document, const Json& node);
/// Empty without EXT_mesh_gpu_instancing.
std::vector<Affine> readInstances(Document& document, const Json& node);

Skin readSkin(Document& document, const Json& json);
/// Each of these is at the origin.
Light readLight(const Json& json);
Camera readCamera(const Json& json);

}  // namespace tessera::files
