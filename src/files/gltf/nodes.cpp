#include "files/gltf/nodes.hpp"

#include <algorithm>
#include <charconv>
#include <numbers>

#include "files/gltf/accessor.hpp"

namespace tessera::files {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

std::optional<Json> chooseScene(const Document& document, std::string_view wanted) {
  const JsonList& scenes = document.scenes;
  if (wanted.empty()) {
    if (scenes.size() == 0) return std::nullopt;
    return document.root["scene"] ? scenes[document.root["scene"]] : scenes[0];
  }
  std::string choices;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const std::string_view name = scenes[i]["name"].string("");
    if (name == wanted) return scenes[i];
    if (i < 10) choices += fmt::format("{} {} {}", i == 0 ? ":" : ",", i, quote(name));
  }
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(wanted.data(), wanted.data() + wanted.size(), index);
  if (error == std::errc() && end == wanted.data() + wanted.size() && index < scenes.size()) return scenes[index];
  fail("there is no scene {}; the file has {}{}", quote(wanted), scenes.size(), choices);
}

std::vector<std::uint32_t> readParents(const JsonList& nodes) {
  std::vector<std::uint32_t> parents(nodes.size(), noIndex);
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    for (const Json& reference : nodes[index]["children"].items()) {
      const std::uint32_t child = nodes.index(reference);
      if (parents[child] != noIndex && parents[child] != index) {
        reference.fail("node {} is already a child of node {}; nodes must form a tree, with no cycle", child,
                       parents[child]);
      }
      parents[child] = index;
    }
  }
  return parents;
}

/// The file's order, except that each node comes after its ancestors.
std::vector<std::uint32_t> parentsFirst(const JsonList& nodes, const std::vector<std::uint32_t>& parents) {
  std::vector<std::uint32_t> order;
  order.reserve(parents.size());
  std::vector<std::uint32_t> reachedFrom(parents.size(), noIndex);
  for (std::uint32_t start = 0; start < parents.size(); ++start) {
    const auto ordered = static_cast<std::ptrdiff_t>(order.size());
    std::uint32_t node = start;
    for (; node != noIndex && reachedFrom[node] == noIndex; node = parents[node]) {
      reachedFrom[node] = start;
      order.push_back(node);
    }
    if (node != noIndex && reachedFrom[node] == start) nodes[node].fail("is its own ancestor: the nodes form a cycle");
    std::reverse(order.begin() + ordered, order.end());
  }
  return order;
}

Trs takeApart(const Affine& matrix) {
  const glm::dmat3& linear = matrix.linear;
  Trs trs{.translation = matrix.translation,
          .scale = {glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])}};
  const double determinant = glm::determinant(linear);
  if (determinant == 0.0) return trs;
  if (determinant < 0.0) trs.scale.x = -trs.scale.x;
  const glm::dquat q =
      glm::quat_cast(glm::dmat3(linear[0] / trs.scale.x, linear[1] / trs.scale.y, linear[2] / trs.scale.z));
  trs.rotation = {q.x, q.y, q.z, q.w};
  return trs;
}

Json instanceAttributes(const Json& node) {
  return node.extension("EXT_mesh_gpu_instancing")["attributes"];
}

/// Sets one member of each instance, if the attribute is there.
template <glm::length_t size>
void readInstanceAttribute(Document& document, const Json& reference, glm::vec<size, double> Trs::* member,
                           std::vector<Trs>& instances) {
  if (!reference) return;
  const Accessor accessor = openAccessor(document, reference);
  accessor.requireWidth(size, size);
  if (accessor.count != instances.size()) {
    reference.fail("has {} elements for {} instances", accessor.count, instances.size());
  }
  const std::vector<float> values = accessor.floats();
  for (std::size_t i = 0; i < instances.size(); ++i) {
    for (glm::length_t k = 0; k < size; ++k) (instances[i].*member)[k] = values[i * size + k];
  }
}

float nonNegative(const Json& json, float fallback) {
  const float value = json.real(fallback);
  if (value < 0.0F) json.fail("{} is negative", value);
  return value;
}

void readCone(const Json& spot, Light& light) {
  const float outer = nonNegative(spot["outerConeAngle"], light.outerConeRadians);
  // Leaves room for a right angle that was rounded up.
  if (outer > 1.6F) spot["outerConeAngle"].fail("{} radians is wider than the limit of pi/2", outer);
  light.outerConeRadians = std::min(outer, std::numbers::pi_v<float> / 2.0F);
  light.innerConeRadians = std::clamp(spot["innerConeAngle"].real(0.0F), 0.0F, light.outerConeRadians);
}

}  // namespace

NodeTree readNodeTree(const Document& document, std::string_view scene) {
  const std::optional<Json> chosen = chooseScene(document, scene);
  NodeTree tree{.parents = readParents(document.nodes), .shown = std::vector<bool>(document.nodes.size(), !chosen)};
  tree.order = parentsFirst(document.nodes, tree.parents);
  if (!chosen) return tree;
  for (const Json& root : (*chosen)["nodes"].items()) tree.shown[document.nodes.index(root)] = true;
  for (const std::uint32_t node : tree.order) {
    if (tree.parents[node] != noIndex && tree.shown[tree.parents[node]]) tree.shown[node] = true;
  }
  return tree;
}

void readLocalTransform(const Json& json, bool animated, RigNode& node) {
  Trs& rest = node.rest;
  rest = {json["translation"].vector(rest.translation), json["rotation"].vector(rest.rotation),
          json["scale"].vector(rest.scale)};
  // Some exporters write an identity matrix beside the parts.
  if (std::array<double, 16> columns{}; json["matrix"].numbers(columns)) {
    const Affine matrix = Affine::fromColumns(columns.data());
    if (matrix != Affine{} && animated) rest = takeApart(matrix);
    if (matrix != Affine{} && !animated) node.matrix = matrix;
  }
  node.pose = rest;
}

std::size_t countInstances(Document& document, const Json& node) {
  const Json attributes = instanceAttributes(node);
  for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
    if (attributes[name]) return openAccessor(document, attributes[name]).count;
  }
  return 1;
}

std::vector<Affine> readInstances(Document& document, const Json& node) {
  const Json attributes = instanceAttributes(node);
  if (!attributes) return {};
  const std::size_t count = countInstances(document, node);
  document.spend(count * (sizeof(Trs) + sizeof(Affine)), attributes);
  std::vector<Trs> parts(count);
  readInstanceAttribute(document, attributes["TRANSLATION"], &Trs::translation, parts);
  readInstanceAttribute(document, attributes["ROTATION"], &Trs::rotation, parts);
  readInstanceAttribute(document, attributes["SCALE"], &Trs::scale, parts);
  std::vector<Affine> instances(count);
  std::ranges::transform(parts, instances.begin(), &Trs::affine);
  return instances;
}

Skin readSkin(Document& document, const Json& json) {
  Skin skin;
  for (const Json& joint : json["joints"].items()) skin.joints.push_back(document.nodes.index(joint));
  skin.jointFromRest.resize(skin.joints.size());
  if (const Json reference = json["inverseBindMatrices"]) {
    const Accessor accessor = openAccessor(document, reference);
    accessor.requireWidth(16, 16);
    if (accessor.count < skin.joints.size()) {
      reference.fail("has {} matrices for {} joints", accessor.count, skin.joints.size());
    }
    const std::vector<float> values = accessor.floats();
    for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.jointFromRest[i] = Affine::fromColumns(&values[16 * i]);
  }
  return skin;
}

Light readLight(const Json& json) {
  Light light;
  const std::string_view type = json["type"].string();
  if (type == "spot") {
    light.type = LightType::spot;
    readCone(json["spot"], light);
  } else if (type == "directional") {
    light.type = LightType::directional;
  } else if (type != "point") {
    json["type"].fail("{} is not point, spot or directional", quote(type));
  }
  light.colour = glm::max(json["color"].vector(light.colour), 0.0F);
  light.intensity = nonNegative(json["intensity"], light.intensity);
  // Exporters whose engines take a range of zero to mean none write it so.
  const auto range = static_cast<float>(json["range"].number(0.0));
  if (range < 0.0F) json["range"].fail("{} is negative", range);
  if (range > 0.0F && light.type != LightType::directional) light.rangeMetres = range;
  return light;
}

Camera readCamera(const Json& json) {
  Camera camera;
  // Exporters write 0 and worse where they have no aspect ratio.
  const auto usable = [](double aspect) { return aspect > 1e-3 && aspect < 1e3 ? static_cast<float>(aspect) : 0.0F; };
  const std::string_view type = json["type"].string();
  if (type == "perspective") {
    const Json lens = json["perspective"];
    camera.yFovRadians = lens["yfov"].real();
    camera.nearDistance = lens["znear"].real();
    camera.farDistance = static_cast<float>(lens["zfar"].number(infinity));
    camera.aspect = usable(lens["aspectRatio"].number(0.0));
  } else if (type == "orthographic") {
    const Json lens = json["orthographic"];
    camera.projection = Projection::orthographic;
    camera.halfHeight = std::abs(lens["ymag"].real());
    camera.nearDistance = lens["znear"].real();
    camera.farDistance = lens["zfar"].real();
    camera.aspect = usable(std::abs(lens["xmag"].number(0.0)) / camera.halfHeight);
  } else {
    json["type"].fail("{} is not perspective or orthographic", quote(type));
  }
  json.blame([&] { validate(camera); });
  return camera;
}

}  // namespace tessera::files
