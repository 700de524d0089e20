// A glTF primitive as a Mesh, and what skins and morph targets need to deform it.
#pragma once

#include <array>
#include <optional>
#include <tessera/scene.hpp>

namespace tessera::files {

class Document;
class Json;

/// What a material asks of the vertices that it is drawn with.
struct VertexNeeds {
  std::array<std::uint64_t, 2> uvSets{0, 1};  ///< The file's TEXCOORD sets that become uv0 and uv1.
  std::optional<std::uint64_t> tangentUvSet;  ///< If it needs tangents, the file's set to make them from.

  friend auto operator<=>(const VertexNeeds&, const VertexNeeds&) = default;
};

/// Offsets for each vertex. Any of them may be empty.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec3> tangents;
};

struct Influence {
  std::uint32_t joint = 0;
  float weight = 0.0F;
};

struct Geometry {
  Mesh mesh;  ///< At rest. Empty if there is nothing to draw.
  std::vector<MorphTarget> targets;
  /// The same number for each vertex, heaviest first, with weights that sum to 1. Empty without joints.
  std::vector<Influence> influences;
  std::uint32_t highestJoint = 0;
};

/// Keeps the order of the triangles, and only the vertices that they use. Any thread may call it.
Geometry readGeometry(Document& document, const Json& primitive, const VertexNeeds& needs);

}  // namespace tessera::files
