// Skins and morph targets, on the CPU, so that a mesh's bounds follow its pose exactly.
#pragma once

#include <memory>

#include "files/gltf/geometry.hpp"
#include "files/gltf/placement.hpp"

namespace tessera::files {

struct Deformation {
  MeshHandle mesh;
  const Geometry* rest = nullptr;
  std::vector<double> weights;         ///< Of the morph targets; those left out are zero.
  std::vector<Affine> objectFromRest;  ///< For each joint. Empty without a skin.
};

/// The transform for a skinned object, given where its joints take rest positions in the world.
/// It lies on the mesh, so that floats hold the vertices well, and mirrors if the joints do, so that triangles
/// keep their fronts. `joints` is changed to lead into the object's space.
Affine anchorSkin(const Geometry& rest, std::span<Affine> joints);

/// Poses the meshes, on all cores if there are enough vertices.
void deform(Scene& scene, std::span<const Deformation* const> deformations);

}  // namespace tessera::files
