// From a file's nodes to a Scene's objects and lights.
#include "files/gltf/import.hpp"

#include <algorithm>

#include "files/gltf/meshes.hpp"
#include "files/gltf/nodes.hpp"

namespace tessera::files {
namespace {

// 1.5 GiB of objects. Nodes, primitives and instances multiply, so a small file can ask for far more.
constexpr std::uint64_t maxObjects = 1U << 24U;

/// Why a node matters to a pose.
struct Role {
  bool animated = false;  // a clip drives its own transform
  bool moves = false;     // a clip drives its transform or an ancestor's
  bool posed = false;     // a pose reads or writes it for some other reason
};

std::uint64_t meshBytes(const Mesh& mesh) {
  return sizeof(Mesh) + sizeof(std::uint32_t) * mesh.indices.size() +
         sizeof(glm::vec2) * (mesh.uv0.size() + mesh.uv1.size()) +
         sizeof(glm::vec3) * (mesh.positions.size() + mesh.normals.size()) +
         sizeof(glm::vec4) * (mesh.tangents.size() + mesh.colours.size());
}

ModelInfo readInfo(const Document& document) {
  ModelInfo info{.generator = std::string(document.root["asset"]["generator"].string("")),
                 .nodes = document.nodes.size(),
                 .images = document.images.size()};
  for (const Json& scene : document.scenes) info.scenes.emplace_back(scene["name"].string(""));
  for (const Json& name : document.root["extensionsUsed"].items()) info.extensions.emplace_back(name.string());
  return info;
}

std::string nameOf(const Json& node, const Json& carried) {
  const std::string_view name = node["name"].string("");
  return std::string(name.empty() ? carried["name"].string("") : name);
}

class Importer {
 public:
  Importer(const std::filesystem::path& file, const GltfOptions& options)
      : document_(file, options),
        tree_(readNodeTree(document_, options.scene)),
        meshes_(document_, options, result_.scene),
        roles_(document_.nodes.size()) {}

  Imported run(const std::function<void(double)>& onProgress) {
    result_.info = readInfo(document_);
    result_.animations = readAnimations(document_);
    noteAnimatedTargets();
    requestMeshes();
    meshes_.decode(onProgress);
    readCameras();
    addNodes();
    result_.warnings.assign(document_.warnings().begin(), document_.warnings().end());
    return std::move(result_);
  }

 private:
  void noteAnimatedTargets() {
    for (const std::vector<Channel>& clip : result_.animations.channels) {
      for (const Channel& channel : clip) {
        if (channel.drivesNode()) {
          Role& role = roles_[channel.target];
          (channel.property == Property::weights ? role.posed : role.animated) = true;
        } else if (animatedLights_.insert(channel.target).second) {
          result_.rig.addAnimatedLight(channel.target, readLight(document_.lights[channel.target]));
        }
      }
    }
  }

  /// Counts the objects too, so that a file with too many is refused before any work is done on them.
  void requestMeshes() {
    std::uint64_t objects = 0;
    for (const std::uint32_t index : tree_.order) {
      const Json& node = document_.nodes[index];
      const Json mesh = node["mesh"];
      if (!tree_.shown[index] || !mesh) continue;
      const bool skinned = skinOf(node) != nullptr;
      const std::size_t primitives = meshes_.request(document_.meshes.index(mesh), skinned).size();
      objects += primitives * std::max<std::size_t>(countInstances(document_, node), 1);
      if (objects > maxObjects)
        node.raise(Error(fmt::format("brings the scene past the limit of {} objects", maxObjects), ErrorKind::limit));
    }
    document_.spend(objects * sizeof(Object), document_.root["nodes"]);
    result_.scene.reserveObjects(objects);
  }

  std::shared_ptr<const Skin> skinOf(const Json& node) {
    const Json reference = node["skin"];
    if (!reference) return nullptr;
    std::shared_ptr<const Skin>& skin = skins_[document_.skins.index(reference)];
    if (!skin) {
      skin = std::make_shared<const Skin>(readSkin(document_, document_.skins[reference]));
      for (const std::uint32_t joint : skin->joints) roles_[joint].posed = true;
    }
    return skin;
  }

  void readCameras() {
    std::set<std::pair<std::uint32_t, std::uint32_t>> uses;  // camera, node
    for (std::uint32_t index = 0; index < document_.nodes.size(); ++index) {
      const Json camera = document_.nodes[index]["camera"];
      if (tree_.shown[index] && camera) uses.emplace(document_.cameras.index(camera), index);
    }
    for (const auto& [camera, node] : uses) {
      const Json& json = document_.cameras[camera];
      cameraOfNode_[node] = static_cast<std::uint32_t>(result_.rig.cameras.size());
      result_.rig.cameras.push_back(
          {nameOf(document_.nodes[node], json), readCamera(json), std::string(json["name"].string(""))});
      document_.spend(2 * json["name"].string("").size(), json);
    }
  }

  /// A node that no pose needs is forgotten as soon as its objects are placed.
  void addNodes() {
    std::vector<Affine> worldFromNode(document_.nodes.size());
    for (const std::uint32_t index : tree_.order) {
      const Json& json = document_.nodes[index];
      const std::uint32_t parent = tree_.parents[index];
      Role& role = roles_[index];
      RigNode node{.index = index};
      if (parent != noIndex) node.worldFromParent = worldFromNode[parent];
      if (parent != noIndex && roles_[parent].moves) node.parent = parent;
      role.moves = role.animated || node.parent != noIndex;
      readLocalTransform(json, role.animated, node);
      node.updateWorld();
      worldFromNode[index] = node.worldFromNode;

      if (tree_.shown[index]) {
        addObjects(json, node);
        addLight(json, node);
        addCamera(json, node);
      }
      if (role.moves || role.posed || !node.deformed.empty() || animatedLights_.contains(node.lightIndex)) {
        result_.rig.add(std::move(node));
      }
    }
  }

  void addObjects(const Json& json, RigNode& node) {
    const Json reference = json["mesh"];
    if (!reference) return;
    const std::uint32_t mesh = document_.meshes.index(reference);
    const std::shared_ptr<const Skin> skin = skinOf(json);
    const std::size_t copies = countInstances(document_, json);
    if (copies == 0) return;
    node.instances = readInstances(document_, json);

    Scene& scene = result_.scene;
    for (const MeshLibrary::Primitive& primitive : meshes_.primitives(mesh)) {
      const MaterialHandle material = meshes_.material(primitive);
      const std::shared_ptr<const Geometry> rest = meshes_.deformable(primitive, skin != nullptr);
      const MeshHandle handle = rest ? addDeformed(json, rest, node) : meshes_.sharedMesh(primitive);
      if (!handle) continue;
      if (rest && skin && !rest->influences.empty()) {
        if (rest->highestJoint >= skin->joints.size()) {
          json["skin"].fail("has {} joints, but the mesh uses joint {}", skin->joints.size(), rest->highestJoint);
        }
        document_.spend(skin->joints.size() * sizeof(Affine), json);
        node.deformed.back().skin = skin;
        node.deformed.back().object = scene.addObject(handle, material);
        continue;
      }
      for (std::size_t copy = 0; copy < copies; ++copy) {
        const ObjectHandle object =
            json.blame([&] { return scene.addObject(handle, material, node.objectTransform(copy)); });
        if (roles_[node.index].moves) node.objects.push_back(object);
      }
    }
    readWeights(json, document_.meshes[mesh], node);
  }

  MeshHandle addDeformed(const Json& json, const std::shared_ptr<const Geometry>& rest, RigNode& node) {
    document_.spend(2 * meshBytes(rest->mesh), json);  // a pose makes a second copy
    const MeshHandle handle = result_.scene.addMesh(rest->mesh);
    node.deformed.push_back({.rest = rest, .last = {.mesh = handle, .rest = rest.get()}});
    return handle;
  }

  void readWeights(const Json& json, const Json& mesh, RigNode& node) {
    std::size_t targets = 0;
    for (const DeformedPrimitive& primitive : node.deformed)
      targets = std::max(targets, primitive.rest->targets.size());
    if (targets == 0) return;
    std::vector<Json> weights = json["weights"].items();
    if (weights.empty()) weights = mesh["weights"].items();
    document_.spend((weights.size() + targets * (2 + node.deformed.size())) * sizeof(double), json);
    for (const Json& weight : weights) node.restWeights.push_back(weight.real());
    node.restWeights.resize(targets);
  }

  void addLight(const Json& json, RigNode& node) {
    const Json reference = json.extension("KHR_lights_punctual")["light"];
    if (!reference) return;
    node.lightIndex = document_.lights.index(reference);
    const Json& lightJson = document_.lights[node.lightIndex];
    Light light = readLight(lightJson);
    node.place(light);
    node.light = json.blame([&] { return result_.scene.addLight(light); });
    document_.spend(result_.lightNames.emplace_back(nameOf(json, lightJson)).size(), json);
  }

  void addCamera(const Json& json, RigNode& node) {
    const auto found = cameraOfNode_.find(node.index);
    if (found == cameraOfNode_.end()) return;
    node.camera = found->second;
    Camera& camera = result_.rig.cameras[node.camera].camera;
    node.place(camera);
    json.blame([&] { validate(camera); });
  }

  Document document_;
  NodeTree tree_;
  Imported result_;
  MeshLibrary meshes_;
  std::vector<Role> roles_;
  std::set<std::uint32_t> animatedLights_;
  std::map<std::uint32_t, std::shared_ptr<const Skin>> skins_;
  std::map<std::uint32_t, std::uint32_t> cameraOfNode_;
};

}  // namespace

Imported importGltf(const std::filesystem::path& file, const GltfOptions& options) {
  return Importer(file, options).run(options.onProgress);
}

}  // namespace tessera::files
