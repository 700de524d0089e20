// A scene that is edited at random, for tests that run many frames.
#pragma once

#include "render/scenes.hpp"

namespace tessera::test {

/// Objects, lights, materials, textures and meshes come, change and go. Their numbers stay bounded.
class Churn {
 public:
  /// With `unbounded`, the picture is the same, but each mesh's box is so large that no frustum can cull it.
  explicit Churn(std::uint64_t seed, bool unbounded = false);

  /// A few edits, and a step or a cut of the camera.
  void advance();

  Random random;
  Scene scene;
  Camera camera;

 private:
  struct Owned {
    ObjectHandle object;
    MeshHandle mesh;
    MaterialHandle material;
  };

  MeshHandle addMesh(Mesh mesh);
  Material randomMaterial();
  Transform randomPlace();
  void editObject();
  void editOwned();
  void editLight();

  float halfBox_;
  std::vector<MeshHandle> meshes_;
  std::vector<MaterialHandle> materials_;
  std::vector<ObjectHandle> objects_;
  std::vector<Owned> owned_;  // each with a mesh and a material of its own
  std::vector<LightHandle> lights_;
  glm::dvec3 target_{0.0};
};

/// The value of an environment variable that lengthens a test, or else `usual`.
std::uint32_t framesFrom(const char* variable, std::uint32_t usual);

}  // namespace tessera::test
