// The meshes' instances, and the top level of the hierarchy over them.
//
// That is several trees, each much smaller than the one before. What is added, or strays from its place in the first,
// joins the last, and a tree that outgrows its size is merged into the one before. So an edit seldom rebuilds much,
// and traffic does not loosen the tree of its town.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "rays/instance_tree.hpp"
#include "rays/mesh_tree.hpp"
#include "rays/placing.hpp"

namespace tessera::rays {

class Instances {
 public:
  static constexpr std::uint32_t treeCount = 4;

  struct Mesh {
    std::shared_ptr<const MeshTree> tree;
    std::uint32_t firstInstance = none;
  };

  struct Instance {
    hlsl::TesseraInstance transform{};
    std::uint32_t mesh = none;
    std::uint32_t surface = 0;
    std::uint32_t previousOfMesh = none;
    std::uint32_t nextOfMesh = none;
    std::uint32_t firstSpot = none;
    Float3 home{};  ///< The low corner of its box, when its tree was built.
    std::uint8_t tree = 0;
    bool edited = false;     ///< It waits for settle().
    bool reshaped = false;   ///< More than its translation has changed.
    bool restless = false;   ///< It has been edited in a tree, so it is not worth opening.
    bool unwritten = false;  ///< It is among unwritten().
  };

  explicit Instances(ParallelFor threads) : threads_(std::move(threads)) {}

  /// A null tree removes the mesh.
  void setMesh(std::uint32_t id, std::shared_ptr<const MeshTree> tree);
  void set(std::uint32_t id, std::uint32_t mesh, std::uint32_t surface, const hlsl::TesseraInstance& transform);
  void remove(std::uint32_t id);

  /// Brings the trees up to date with the edits.
  void settle();

  [[nodiscard]] std::span<const Mesh> meshes() const { return meshes_; }
  [[nodiscard]] std::span<const Instance> all() const { return instances_; }
  [[nodiscard]] const MeshTree& meshOf(const Instance& instance) const { return *meshes_[instance.mesh].tree; }
  [[nodiscard]] const std::array<InstanceTree, treeCount>& trees() const { return trees_; }
  /// From which the trees' boxes are measured.
  [[nodiscard]] const Double3& anchor() const { return anchor_; }
  [[nodiscard]] const ParallelFor& threads() const { return threads_; }

  /// The instances that settle() has seen edited since the last forgetChanges().
  [[nodiscard]] std::span<const std::uint32_t> unwritten() const { return unwritten_; }
  void forgetChanges();

 private:
  void noteEdit(std::uint32_t id, bool reshaped);
  void leaveMesh(std::uint32_t id);
  [[nodiscard]] bool casts(const Instance& instance) const;
  bool staysInTree(Instance& instance);
  void leaveTree(Instance& instance);
  [[nodiscard]] std::uint32_t treeForNewcomers() const;
  void rebuild(std::uint32_t first);
  void chooseAnchor();

  ParallelFor threads_;
  std::vector<Mesh> meshes_;
  std::vector<Instance> instances_;
  std::vector<std::uint32_t> edited_, unwritten_, newcomers_;
  std::array<InstanceTree, treeCount> trees_;
  std::array<std::size_t, treeCount> members_{};
  Double3 anchor_{};
};

}  // namespace tessera::rays
