#include "files/gltf/geometry.hpp"

#include <algorithm>
#include <numeric>

#include "files/gltf/draco.hpp"
#include "files/gltf/tangents.hpp"

namespace tessera::files {
namespace {

using Indices = std::vector<std::uint32_t>;

enum class Mode { points, lines, lineLoop, lineStrip, triangles, triangleStrip, triangleFan };

Mode readMode(const Json& json) {
  const std::uint64_t mode = json.whole(static_cast<std::uint64_t>(Mode::triangles));
  if (mode > static_cast<std::uint64_t>(Mode::triangleFan)) json.fail("{} is not a primitive mode", mode);
  return static_cast<Mode>(mode);
}

/// Strips, loops and fans become lists. An incomplete last primitive is dropped.
Indices asList(Indices run, Mode mode) {
  const std::size_t count = run.size();
  Indices list;
  switch (mode) {
    case Mode::points:
      return run;
    case Mode::lines:
    case Mode::triangles:
      run.resize(count - count % (mode == Mode::lines ? 2 : 3));
      return run;
    case Mode::lineLoop:
    case Mode::lineStrip:
      for (std::size_t i = 0; i + 1 < count; ++i) list.insert(list.end(), {run[i], run[i + 1]});
      if (mode == Mode::lineLoop && count > 1) list.insert(list.end(), {run.back(), run.front()});
      break;
    case Mode::triangleStrip:
      for (std::size_t i = 0; i + 2 < count; ++i) {
        list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
      }
      break;
    case Mode::triangleFan:
      for (std::size_t i = 0; i + 2 < count; ++i) list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
      break;
  }
  return list;
}

/// Returns the vertices that `indices` uses, in order, and renumbers it to match. Many primitives may each
/// use a little of one huge accessor, so the cost must follow the indices.
Indices keepUsedVertices(Indices& indices, std::size_t vertexCount) {
  Indices used;
  if (vertexCount > 8 * indices.size()) {
    used = indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices) {
      index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return used;
  }
  Indices renumbered(vertexCount, 0);
  for (const std::uint32_t index : indices) renumbered[index] = 1;
  for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
    if (renumbered[vertex] == 0) continue;
    renumbered[vertex] = static_cast<std::uint32_t>(used.size());
    used.push_back(vertex);
  }
  for (std::uint32_t& index : indices) index = renumbered[index];
  return used;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, const Json& primitive) : document_(document), primitive_(primitive) {}

  Geometry read(const VertexNeeds& needs) {
    if (!primitive_["attributes"]["POSITION"]) return {};
    readIndices();
    Mesh& mesh = geometry_.mesh;
    if (mesh.indices.empty()) return {};
    vertices_ = keepUsedVertices(mesh.indices, vertexCount_);

    // Tangents that come without normals were made for some other surface, and glTF says to ignore them.
    if (attribute("NORMAL")) mesh.tangents = gather<glm::vec4>(attribute("TANGENT"));
    tangentsSupplied_ = !mesh.tangents.empty();
    if (needs.tangentUvSet && !tangentsSupplied_ && mesh.topology == Topology::triangles) {
      makeTangents(*needs.tangentUvSet);
    }
    mesh.positions = gather<glm::vec3>(attribute("POSITION"), NonFinite::refuse);
    mesh.normals = gather<glm::vec3>(attribute("NORMAL"));
    mesh.uv0 = gather<glm::vec2>(attribute("TEXCOORD", needs.uvSets[0]));
    mesh.uv1 = gather<glm::vec2>(attribute("TEXCOORD", needs.uvSets[1]));
    readColours();
    readTargets();
    readInfluences();
    return std::move(geometry_);
  }

 private:
  void readIndices() {
    Mesh& mesh = geometry_.mesh;
    if (primitive_.extension("KHR_draco_mesh_compression")) {
      draco_ = decodeDraco(document_, primitive_);
      vertexCount_ = draco_.vertexCount;
      mesh.indices = std::move(draco_.triangles);
      return;
    }
    vertexCount_ = attribute("POSITION")->count;
    Indices run;
    if (const Json indices = primitive_["indices"]) {
      run = openAccessor(document_, indices).indices(vertexCount_);
    } else {
      document_.spend(vertexCount_ * sizeof(std::uint32_t), primitive_);
      run.resize(vertexCount_);
      std::iota(run.begin(), run.end(), 0U);
    }
    const Mode mode = readMode(primitive_["mode"]);
    if (mode > Mode::triangles) document_.spend(2 * run.size() * sizeof(std::uint32_t), primitive_);
    mesh.topology = mode >= Mode::triangles ? Topology::triangles
                    : mode >= Mode::lines   ? Topology::lines
                                            : Topology::points;
    mesh.indices = asList(std::move(run), mode);
  }

  /// An accessor that has an element for each vertex, if `reference` is there.
  std::optional<Accessor> perVertex(const Json& reference) {
    if (!reference) return std::nullopt;
    const Accessor accessor = openAccessor(document_, reference);
    if (accessor.count < vertexCount_) reference.fail("has {} elements for {} vertices", accessor.count, vertexCount_);
    return accessor;
  }

  std::optional<Accessor> attribute(const char* name) {
    const auto compressed = draco_.attributes.find(name);
    return compressed != draco_.attributes.end() ? compressed->second : perVertex(primitive_["attributes"][name]);
  }

  std::optional<Accessor> attribute(const char* name, std::uint64_t set) {
    return attribute(fmt::format("{}_{}", name, set).c_str());
  }

  /// Exporters write NaN for the normals, tangents and UVs of degenerate triangles, so by default it is forgiven.
  template <class Vector>
  std::vector<Vector> gather(const std::optional<Accessor>& accessor, NonFinite nonFinite = NonFinite::zero) {
    return accessor ? accessor->gather<Vector>(vertices_, nonFinite) : std::vector<Vector>();
  }

  void makeTangents(std::uint64_t uvSet) {
    Mesh& mesh = geometry_.mesh;
    document_.spend(mesh.indices.size() * sizeof(glm::vec4), primitive_);
    std::vector<glm::vec2> uvs = gather<glm::vec2>(attribute("TEXCOORD", uvSet));
    uvs.resize(vertices_.size(), glm::vec2(0.0F));
    GeneratedTangents generated = generateTangents(gather<glm::vec3>(attribute("POSITION"), NonFinite::refuse),
                                                   gather<glm::vec3>(attribute("NORMAL")), uvs, mesh.indices);
    for (std::uint32_t& vertex : generated.sourceVertices) vertex = vertices_[vertex];
    vertices_ = std::move(generated.sourceVertices);
    mesh.tangents = std::move(generated.tangents);
  }

  void readColours() {
    std::optional<Accessor> colours = attribute("COLOR_0");
    if (colours) colours->normalized = true;  // some exporters forget to say so
    geometry_.mesh.colours = gather<glm::vec4>(colours);
    for (glm::vec4& colour : geometry_.mesh.colours) colour = glm::clamp(colour, 0.0F, 1.0F);
  }

  void readTargets() {
    for (const Json& json : primitive_["targets"].items()) {
      MorphTarget& target = geometry_.targets.emplace_back();
      target.positions = gather<glm::vec3>(perVertex(json["POSITION"]), NonFinite::refuse);
      if (!geometry_.mesh.normals.empty()) target.normals = gather<glm::vec3>(perVertex(json["NORMAL"]));
      if (tangentsSupplied_) target.tangents = gather<glm::vec3>(perVertex(json["TANGENT"]));
      if (json["TEXCOORD_0"] || json["TEXCOORD_1"] || json["COLOR_0"]) {
        document_.warn("morph targets for texture coordinates and colours are not supported, and are ignored");
      }
    }
  }

  void readInfluences() {
    std::size_t sets = 0;
    while (attribute("JOINTS", sets) && attribute("WEIGHTS", sets)) {
      if (++sets > 64) primitive_["attributes"].fail("has more than the limit of 256 joints for a vertex");
    }
    if (sets == 0) return;
    const std::size_t each = 4 * sets;
    document_.spend(vertices_.size() * each * sizeof(Influence), primitive_);
    geometry_.influences.resize(vertices_.size() * each);
    for (std::size_t set = 0; set < sets; ++set) readInfluenceSet(set, each);

    for (std::size_t first = 0; first < geometry_.influences.size(); first += each) {
      const std::span influences = std::span(geometry_.influences).subspan(first, each);
      std::ranges::sort(influences, std::greater(), &Influence::weight);
      if (influences[0].weight == 0.0F) influences[0].weight = 1.0F;
      double sum = 0.0;
      for (const Influence& influence : influences) sum += influence.weight;
      for (Influence& influence : influences) {
        influence.weight = static_cast<float>(influence.weight / sum);
        geometry_.highestJoint = std::max(geometry_.highestJoint, influence.joint);
      }
    }
  }

  void readInfluenceSet(std::size_t set, std::size_t each) {
    Accessor jointAccessor = *attribute("JOINTS", set);
    const Accessor weightAccessor = *attribute("WEIGHTS", set);
    jointAccessor.normalized = false;
    jointAccessor.requireWidth(4, 4);
    weightAccessor.requireWidth(4, 4);
    const std::vector<glm::vec4> joints = gather<glm::vec4>(jointAccessor);
    const std::vector<glm::vec4> weights = gather<glm::vec4>(weightAccessor);
    for (std::size_t vertex = 0; vertex < joints.size(); ++vertex) {
      for (int k = 0; k < 4; ++k) {
        if (weights[vertex][k] <= 0.0F) continue;  // its joint may be any number
        const float joint = joints[vertex][k];
        if (joint < 0.0F || joint > 0x1p24F) jointAccessor.json.fail("the joint {} is out of range", joint);
        geometry_.influences[vertex * each + 4 * set + k] = {static_cast<std::uint32_t>(joint), weights[vertex][k]};
      }
    }
  }

  Document& document_;
  Json primitive_;
  DracoMesh draco_;
  std::size_t vertexCount_ = 0;  // in the file
  Indices vertices_;             // for each of ours, the file's
  bool tangentsSupplied_ = false;
  Geometry geometry_;
};

}  // namespace

Geometry readGeometry(Document& document, const Json& primitive, const VertexNeeds& needs) {
  return PrimitiveReader(document, primitive).read(needs);
}

}  // namespace tessera::files
