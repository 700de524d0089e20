// What is left of a file's node tree after import: the nodes that a pose needs, and what hangs on them.
#pragma once

#include <unordered_map>

#include "files/gltf/animation.hpp"
#include "files/gltf/deform.hpp"

namespace tessera::files {

inline constexpr std::uint32_t noIndex = ~0U;

struct Skin {
  std::vector<std::uint32_t> joints;  ///< Nodes of the file.
  std::vector<Affine> jointFromRest;
};

/// A primitive that has a Mesh of its own, because its node skins or morphs it.
struct DeformedPrimitive {
  std::shared_ptr<const Geometry> rest;
  Deformation last;
  std::shared_ptr<const Skin> skin;  ///< With one, the joints place `object`, and the node does not.
  ObjectHandle object;
};

struct RigNode {
  std::uint32_t index = 0;         ///< In the file.
  std::uint32_t parent = noIndex;  ///< In the file, if the parent can move.
  Affine worldFromParent;
  Affine worldFromNode;
  Trs rest;
  Trs pose;
  std::optional<Affine> matrix;  ///< In place of `pose`, on a node that is not animated itself.
  std::vector<double> restWeights;
  std::vector<double> weights;

  std::vector<Affine> instances;      ///< Empty without instancing.
  std::vector<ObjectHandle> objects;  ///< For each primitive, one for each instance.
  std::vector<DeformedPrimitive> deformed;
  LightHandle light;
  std::uint32_t lightIndex = noIndex;  ///< In the file.
  std::uint32_t camera = noIndex;      ///< In Rig::cameras.

  void updateWorld() { worldFromNode = worldFromParent * (matrix ? *matrix : pose.affine()); }
  /// Of the nth entry of `objects`.
  [[nodiscard]] Transform objectTransform(std::size_t nth) const;
  /// Each takes its position and direction from the node, whose scale it ignores.
  void place(Light& target) const;
  void place(Camera& target) const;
};

class Rig {
 public:
  /// A parent that can move must come before its children, and every joint must be added before play().
  void add(RigNode node);
  /// For a light of the file that some clip drives.
  void addAnimatedLight(std::uint32_t index, const Light& rest) { lights_[index] = {rest, rest}; }

  /// From the next pose on, these channels drive their targets, and all else is at rest.
  void play(std::vector<Channel> channels);
  [[nodiscard]] double playingSeconds() const;
  /// Touches only what the channels move, and of that only what changed.
  void pose(double seconds, Scene& scene);

  std::vector<NamedCamera> cameras;

 private:
  struct AnimatedLight {
    Light rest;
    Light posed;
  };

  RigNode& node(std::uint32_t index) { return nodes_[places_[index]]; }
  void drive(const Channel& channel, double seconds);
  void poseNode(RigNode& posed, Scene& scene);
  void poseLight(const RigNode& node, Scene& scene) const;
  /// Returns whether the vertices must be computed again.
  bool poseDeformed(const RigNode& owner, DeformedPrimitive& primitive, Scene& scene);

  std::vector<RigNode> nodes_;
  std::vector<std::uint32_t> places_;  // in nodes_, by index in the file
  std::unordered_map<std::uint32_t, AnimatedLight> lights_;
  std::vector<Channel> channels_;
  std::vector<RigNode*> active_;  // what the channels affect, parents first
  bool poseEverything_ = true;
};

}  // namespace tessera::files
