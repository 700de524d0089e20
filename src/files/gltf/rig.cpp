#include "files/gltf/rig.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <unordered_set>

namespace tessera::files {
namespace {

/// The rotation that keeps the direction of Z, and then of Y. None if the scale flattens either.
std::optional<glm::dmat3> withoutScale(const glm::dmat3& linear) {
  const glm::dvec3 right = glm::cross(linear[1], linear[2]);
  if (!std::isnormal(glm::length(right)) || !std::isnormal(glm::length(linear[2]))) return std::nullopt;
  const glm::dvec3 x = glm::normalize(right);
  const glm::dvec3 z = glm::normalize(linear[2]);
  return glm::dmat3(x, glm::cross(z, x), z);
}

glm::dmat3 worldRotation(const RigNode& node) {
  if (const std::optional<glm::dmat3> rotation = withoutScale(node.worldFromNode.linear)) return *rotation;
  return withoutScale(node.worldFromParent.linear).value_or(glm::dmat3(1.0)) * node.pose.rotationMatrix();
}

void moveIfChanged(Scene& scene, ObjectHandle object, const Transform& transform) {
  if (!scene.objects().contains(object)) return;
  const Transform& current = scene.objects()[object].worldFromObject;
  if (current.linear != transform.linear || current.translation != transform.translation) {
    scene.moveObject(object, transform);
  }
}

/// A spline may overshoot its keys, so values are held to their ranges.
void driveLight(const Channel& channel, double seconds, Light& light) {
  glm::dvec3 sampled(0.0);
  channel.sample(seconds, {glm::value_ptr(sampled), 3});
  const glm::vec3 value = glm::max(sampled, 0.0);
  const float angle = std::min(value.x, std::numbers::pi_v<float> / 2.0F);
  if (channel.property == Property::colour) light.colour = value;
  if (channel.property == Property::intensity) light.intensity = value.x;
  if (channel.property == Property::range) light.rangeMetres = std::max(value.x, 1e-6F);
  if (channel.property == Property::innerCone) light.innerConeRadians = angle;
  if (channel.property == Property::outerCone) light.outerConeRadians = angle;
}

}  // namespace

Transform RigNode::objectTransform(std::size_t nth) const {
  return (instances.empty() ? worldFromNode : worldFromNode * instances[nth % instances.size()]).transform();
}

void RigNode::place(Light& target) const {
  target.position = worldFromNode.translation;
  target.direction = -worldRotation(*this)[2];
}

void RigNode::place(Camera& target) const {
  target.position = worldFromNode.translation;
  target.orientation = glm::quat(glm::quat_cast(worldRotation(*this)));
}

void Rig::add(RigNode node) {
  if (node.index >= places_.size()) places_.resize(std::size_t{node.index} + 1, noIndex);
  places_[node.index] = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back(std::move(node));
}

double Rig::playingSeconds() const {
  double seconds = 0.0;
  for (const Channel& channel : channels_) seconds = std::max<double>(seconds, channel.times->back());
  return seconds;
}

void Rig::play(std::vector<Channel> channels) {
  channels_ = std::move(channels);
  std::vector<bool> moves(places_.size());
  std::vector<bool> morphs(places_.size());
  std::unordered_set<std::uint32_t> drivenLights;
  for (const Channel& channel : channels_) {
    if (channel.drivesNode()) {
      (channel.property == Property::weights ? morphs : moves)[channel.target] = true;
    } else {
      drivenLights.insert(channel.target);
    }
  }
  for (auto& [index, light] : lights_) light.posed = light.rest;
  for (RigNode& node : nodes_) {
    node.pose = node.rest;
    node.weights = node.restWeights;
    if (node.parent != noIndex && moves[node.parent]) moves[node.index] = true;
  }

  const auto jointsMove = [&](const DeformedPrimitive& primitive) {
    return primitive.skin &&
           std::ranges::any_of(primitive.skin->joints, [&](std::uint32_t j) -> bool { return moves[j]; });
  };
  active_.clear();
  for (RigNode& node : nodes_) {
    if (moves[node.index] || morphs[node.index] || drivenLights.contains(node.lightIndex) ||
        std::ranges::any_of(node.deformed, jointsMove)) {
      active_.push_back(&node);
    }
  }
  poseEverything_ = true;
}

void Rig::drive(const Channel& channel, double seconds) {
  if (!channel.drivesNode()) {
    driveLight(channel, seconds, lights_.at(channel.target).posed);
    return;
  }
  RigNode& target = node(channel.target);
  if (channel.property == Property::translation) channel.sample(seconds, {glm::value_ptr(target.pose.translation), 3});
  if (channel.property == Property::rotation) channel.sample(seconds, {glm::value_ptr(target.pose.rotation), 4});
  if (channel.property == Property::scale) channel.sample(seconds, {glm::value_ptr(target.pose.scale), 3});
  if (channel.property == Property::weights) channel.sample(seconds, target.weights);
}

void Rig::poseLight(const RigNode& node, Scene& scene) const {
  if (!scene.lights().contains(node.light)) return;
  const Light& current = scene.lights()[node.light];
  const auto animated = lights_.find(node.lightIndex);
  Light light = animated != lights_.end() ? animated->second.posed : current;
  light.innerConeRadians = std::min(light.innerConeRadians, light.outerConeRadians);
  node.place(light);
  if (light != current) scene.setLight(node.light, light);
}

void Rig::poseNode(RigNode& posed, Scene& scene) {
  if (posed.parent != noIndex) posed.worldFromParent = node(posed.parent).worldFromNode;
  posed.updateWorld();
  for (std::size_t nth = 0; nth < posed.objects.size(); ++nth) {
    moveIfChanged(scene, posed.objects[nth], posed.objectTransform(nth));
  }
  poseLight(posed, scene);
  if (posed.camera != noIndex) posed.place(cameras[posed.camera].camera);
}

bool Rig::poseDeformed(const RigNode& owner, DeformedPrimitive& primitive, Scene& scene) {
  std::vector<Affine> joints;
  if (primitive.skin) {
    for (std::size_t joint = 0; joint <= primitive.rest->highestJoint; ++joint) {
      joints.push_back(node(primitive.skin->joints[joint]).worldFromNode * primitive.skin->jointFromRest[joint]);
    }
    moveIfChanged(scene, primitive.object, anchorSkin(*primitive.rest, joints).transform());
  }
  const bool changed = joints != primitive.last.objectFromRest || owner.weights != primitive.last.weights;
  primitive.last.objectFromRest = std::move(joints);
  primitive.last.weights = owner.weights;
  return changed;
}

void Rig::pose(double seconds, Scene& scene) {
  // If this throws, the next pose must not trust what this one left.
  const bool everything = std::exchange(poseEverything_, true);
  std::vector<RigNode*> all;
  for (std::size_t i = 0; everything && i < nodes_.size(); ++i) all.push_back(&nodes_[i]);
  const std::vector<RigNode*>& affected = everything ? all : active_;

  for (const Channel& channel : channels_) drive(channel, seconds);
  for (RigNode* posed : affected) poseNode(*posed, scene);
  std::vector<const Deformation*> deformations;
  for (RigNode* owner : affected) {
    for (DeformedPrimitive& primitive : owner->deformed) {
      if (!scene.meshes().contains(primitive.last.mesh)) continue;
      if (poseDeformed(*owner, primitive, scene) || everything) deformations.push_back(&primitive.last);
    }
  }
  deform(scene, deformations);
  poseEverything_ = false;
}

}  // namespace tessera::files
