#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

namespace tessera::files {

/// One entry for each vertex of the mesh as it is after splitting.
struct GeneratedTangents {
  std::vector<glm::vec4> tangents;  ///< Not of unit length, and zero where the UVs give no direction.
  std::vector<std::uint32_t> sourceVertices;
};

/// Tangents by Mikkelsen's method ("Simulation of Wrinkled Surfaces Revisited", 2008), which normal maps are
/// baked against. A vertex that needs several, as on a mirror seam, is split, and `triangles` is rewritten to
/// match, in the same order. Without `normals` each triangle is flat.
GeneratedTangents generateTangents(std::span<const glm::vec3> positions, std::span<const glm::vec3> normals,
                                   std::span<const glm::vec2> uvs, std::span<std::uint32_t> triangles);

}  // namespace tessera::files
