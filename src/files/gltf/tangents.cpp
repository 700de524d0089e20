#include "files/gltf/tangents.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>
#include <unordered_map>

namespace tessera::files {
namespace {

constexpr std::uint32_t none = ~0U;

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 uv;
};

/// In doubles, so that neither millimetres nor kilometres leave the range.
glm::vec3 unitOrZero(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0.0 ? vector / length : vector;
}

glm::dvec3 edge(const glm::vec3& from, const glm::vec3& to) {
  return glm::dvec3(to) - glm::dvec3(from);
}

std::uint32_t nextCorner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// The mesh with equal vertices made one, so that the result does not depend on how it was indexed.
struct Welded {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> corners;

  const Vertex& operator[](std::uint32_t corner) const { return vertices[corners[corner]]; }
};

Welded weld(std::span<const glm::vec3> positions, std::span<const glm::vec3> normals, std::span<const glm::vec2> uvs,
            std::span<const std::uint32_t> triangles) {
  const bool flat = normals.empty();
  Welded mesh;
  mesh.vertices.resize(flat ? triangles.size() : positions.size());
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    const auto corner = [&](std::size_t k) { return positions[triangles[i / 3 * 3 + k]]; };
    const glm::dvec3 normal =
        flat ? glm::cross(edge(corner(0), corner(1)), edge(corner(0), corner(2))) : glm::dvec3(normals[i]);
    const std::size_t source = flat ? triangles[i] : i;
    // Vertices are compared by their bytes, and adding zero turns -0 into 0.
    mesh.vertices[i] = {positions[source] + 0.0F, unitOrZero(normal) + 0.0F, uvs[source] + 0.0F};
  }
  std::vector<std::uint32_t> sources(triangles.begin(), triangles.end());
  if (flat) std::iota(sources.begin(), sources.end(), 0U);
  mesh.corners.resize(sources.size());
  meshopt_generateShadowIndexBuffer(mesh.corners.data(), sources.data(), sources.size(), mesh.vertices.data(),
                                    mesh.vertices.size(), sizeof(Vertex), sizeof(Vertex));
  return mesh;
}

/// For each triangle, the direction in which u grows, and the bitangent's sign. All zero if it has none.
std::vector<glm::vec4> faceTangents(const Welded& mesh) {
  std::vector<glm::vec4> faces(mesh.corners.size() / 3, glm::vec4(0.0F));
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const Vertex& a = mesh[3 * face];
    const Vertex& b = mesh[3 * face + 1];
    const Vertex& c = mesh[3 * face + 2];
    const glm::dvec2 uvB = glm::dvec2(b.uv) - glm::dvec2(a.uv);
    const glm::dvec2 uvC = glm::dvec2(c.uv) - glm::dvec2(a.uv);
    const double uvArea = uvB.x * uvC.y - uvB.y * uvC.x;
    if (uvArea == 0.0 || a.position == b.position || b.position == c.position || c.position == a.position) continue;
    const glm::dvec3 alongU = (edge(a.position, b.position) * uvC.y - edge(a.position, c.position) * uvB.y) * uvArea;
    // glTF's v runs down the image, and a normal map's green points up.
    faces[face] = {unitOrZero(alongU), uvArea < 0.0 ? 1.0F : -1.0F};
  }
  return faces;
}

/// Corners share a tangent if they are at one vertex, and edges lead from one's triangle to the other's
/// with no change of handedness. Returns the first corner of each one's group.
std::vector<std::uint32_t> groupCorners(const Welded& mesh, std::span<const glm::vec4> faces) {
  std::vector<std::uint32_t> groups(mesh.corners.size());
  std::iota(groups.begin(), groups.end(), 0U);
  const auto find = [&](std::uint32_t corner) {
    while (groups[corner] != corner) corner = groups[corner] = groups[groups[corner]];
    return corner;
  };
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    const auto [first, second] = std::minmax({find(a), find(b)});
    groups[second] = first;
  };

  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;  // both ends, and the corner that it leaves
  edges.reserve(groups.size());
  for (std::uint32_t corner = 0; corner < groups.size(); ++corner) {
    const auto [low, high] = std::minmax(mesh.corners[corner], mesh.corners[nextCorner(corner)]);
    if (faces[corner / 3].w != 0.0F) edges.emplace_back(std::uint64_t{low} << 32U | high, corner);
  }
  std::ranges::sort(edges);
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const std::uint32_t a = edges[i - 1].second;
    const std::uint32_t b = edges[i].second;
    const bool neighbours = edges[i - 1].first == edges[i].first && mesh.corners[a] != mesh.corners[b];
    if (!neighbours || faces[a / 3].w != faces[b / 3].w) continue;
    join(a, nextCorner(b));
    join(b, nextCorner(a));
  }
  for (std::uint32_t corner = 0; corner < groups.size(); ++corner) groups[corner] = find(corner);
  return groups;
}

/// The face's tangent in the plane of the corner's normal, weighted by the corner's angle in that plane.
glm::vec3 cornerTangent(const Welded& mesh, std::uint32_t corner, const glm::vec3& faceTangent) {
  const Vertex& vertex = mesh[corner];
  const glm::dvec3 normal(vertex.normal);
  const auto flattened = [&](const glm::dvec3& v) { return unitOrZero(v - normal * glm::dot(normal, v)); };
  const glm::vec3 toNext = flattened(edge(vertex.position, mesh[nextCorner(corner)].position));
  const glm::vec3 toPrevious = flattened(edge(vertex.position, mesh[nextCorner(nextCorner(corner))].position));
  return flattened(faceTangent) * std::acos(std::clamp(glm::dot(toNext, toPrevious), -1.0F, 1.0F));
}

}  // namespace

GeneratedTangents generateTangents(std::span<const glm::vec3> positions, std::span<const glm::vec3> normals,
                                   std::span<const glm::vec2> uvs, std::span<std::uint32_t> triangles) {
  const Welded mesh = weld(positions, normals, uvs, triangles);
  const std::vector<glm::vec4> faces = faceTangents(mesh);
  const std::vector<std::uint32_t> groups = groupCorners(mesh, faces);

  std::vector<glm::vec3> sums(groups.size(), glm::vec3(0.0F));
  std::vector<std::uint32_t> anyGroupAt(mesh.vertices.size(), none);
  for (std::uint32_t corner = 0; corner < groups.size(); ++corner) {
    if (faces[corner / 3].w == 0.0F) continue;
    sums[groups[corner]] += cornerTangent(mesh, corner, faces[corner / 3]);
    anyGroupAt[mesh.corners[corner]] = groups[corner];
  }

  GeneratedTangents result{std::vector(positions.size(), glm::vec4(0.0F)), std::vector(positions.size(), 0U)};
  std::iota(result.sourceVertices.begin(), result.sourceVertices.end(), 0U);
  std::vector<std::uint32_t> firstGroup(positions.size(), none);
  std::unordered_map<std::uint64_t, std::uint32_t> copies;  // by vertex and group
  for (std::uint32_t corner = 0; corner < groups.size(); ++corner) {
    // A triangle with no tangent of its own borrows a neighbour's.
    const std::uint32_t group = faces[corner / 3].w != 0.0F ? groups[corner] : anyGroupAt[mesh.corners[corner]];
    if (group == none) continue;
    const glm::vec4 tangent(sums[group], faces[group / 3].w);
    const std::uint32_t vertex = triangles[corner];
    if (firstGroup[vertex] == none) {
      firstGroup[vertex] = group;
      result.tangents[vertex] = tangent;
    } else if (firstGroup[vertex] != group) {
      const auto [copy, isNew] =
          copies.try_emplace(std::uint64_t{vertex} << 32U | group, static_cast<std::uint32_t>(result.tangents.size()));
      if (isNew) {
        result.tangents.push_back(tangent);
        result.sourceVertices.push_back(vertex);
      }
      triangles[corner] = copy->second;
    }
  }
  return result;
}

}  // namespace tessera::files
