// What is rendered: a flat set of meshes, materials, objects and lights, in metres, with +Y up.
// It holds no Direct3D object. Edit it between frames; a Renderer uploads only what changed.
//
// Every call that takes a handle throws Error for one that is stale or another scene's, and every call that takes
// data throws Error for data that cannot be drawn. A call that throws changes nothing.
// Any number of threads may read a scene while none edits it.
#pragma once

#include <cmath>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>
#include <tessera/material.hpp>
#include <tessera/table.hpp>
#include <vector>

namespace tessera {

/// An axis-aligned box; empty by default.
template <class Real>
struct Bounds {
  glm::vec<3, Real> low{std::numeric_limits<Real>::infinity()};
  glm::vec<3, Real> high{-std::numeric_limits<Real>::infinity()};

  [[nodiscard]] bool empty() const { return low.x > high.x; }
};

enum class Topology : std::uint8_t { triangles, lines, points };

/// Indexed primitives; a triangle's front is counter-clockwise.
/// Each attribute but `positions` is empty or as long as `positions`.
struct Mesh {
  Topology topology = Topology::triangles;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;   ///< Without them triangles are flat, and lines and points unlit.
  std::vector<glm::vec4> tangents;  ///< w is the bitangent's sign. Normal maps and anisotropy need them.
  std::vector<glm::vec2> uv0;
  std::vector<glm::vec2> uv1;
  std::vector<glm::vec4> colours;  ///< Linear, 0 to 1.
  std::vector<std::uint32_t> indices;
  Bounds<float> bounds;  ///< Set by the Scene, from the positions.

  /// 0 for lines and points.
  [[nodiscard]] std::size_t triangleCount() const { return topology == Topology::triangles ? indices.size() / 3 : 0; }
};

/// world = linear * point + translation. The translation keeps its precision far from the origin.
struct Transform {
  glm::mat3 linear{1.0F};
  glm::dvec3 translation{0.0};
};

using MeshHandle = Handle<Mesh>;
using MaterialHandle = Handle<Material>;

struct Object {
  MeshHandle mesh;
  MaterialHandle material;
  Transform worldFromObject;
  std::uint64_t serial = 0;  ///< Counts the scene's addObject calls.
  bool castsShadows = true;
};

enum class LightType : std::uint8_t { point, spot, directional };

/// A light of KHR_lights_punctual.
struct Light {
  LightType type = LightType::point;
  glm::dvec3 position{0.0};
  glm::vec3 direction{0.0F, 0.0F, -1.0F};  ///< The way it shines. The Scene normalizes it.
  glm::vec3 colour{1.0F};                  ///< Linear.
  float intensity = 1.0F;                  ///< Candela, or lux for a directional light.
  float rangeMetres = std::numeric_limits<float>::infinity();
  float innerConeRadians = 0.0F;
  float outerConeRadians = 0.78539816F;  ///< At most π/2.
  bool castsShadows = true;

  friend bool operator==(const Light&, const Light&) = default;
};

using ObjectHandle = Handle<Object>;
using LightHandle = Handle<Light>;

class Scene {
 public:
  /// Gives normals and tangents unit length, and replaces those that are zero. A mesh may be empty.
  MeshHandle addMesh(Mesh mesh);
  /// Replaces the vertices that a pose changes, and the bounds. Each vector keeps its length.
  void deformMesh(MeshHandle mesh, std::vector<glm::vec3> positions, std::vector<glm::vec3> normals,
                  std::vector<glm::vec4> tangents);
  /// Throws Error while an object uses it.
  void removeMesh(MeshHandle mesh);

  MaterialHandle addMaterial(Material material);
  void setMaterial(MaterialHandle handle, Material material);
  /// Throws Error while an object uses it.
  void removeMaterial(MaterialHandle material);

  /// Makes room for this many objects in all, which spares a large scene the copies of growing.
  void reserveObjects(std::size_t count);
  ObjectHandle addObject(MeshHandle mesh, MaterialHandle material, const Transform& worldFromObject = {});
  void moveObject(ObjectHandle object, const Transform& worldFromObject);
  /// An object that casts none still receives them.
  void setCastsShadows(ObjectHandle object, bool casts) { objects_.edit(object).castsShadows = casts; }
  void removeObject(ObjectHandle object);

  LightHandle addLight(const Light& light);
  void setLight(LightHandle handle, const Light& light);
  /// Several times cheaper than setLight, here and in the Renderer.
  void moveLight(LightHandle light, const glm::dvec3& position) {
    if (!std::isfinite(position.x + position.y + position.z)) throw Error("a light's position is not finite");
    lights_.edit(light).position = position;
  }
  void removeLight(LightHandle light);

  [[nodiscard]] const Table<Mesh>& meshes() const { return meshes_; }
  [[nodiscard]] const Table<Material>& materials() const { return materials_; }
  [[nodiscard]] const Table<Object>& objects() const { return objects_; }
  [[nodiscard]] const Table<Light>& lights() const { return lights_; }
  /// Counts all changes to lights but moves.
  [[nodiscard]] std::uint64_t lightEdits() const { return lightEdits_; }

  /// Of all objects.
  [[nodiscard]] std::uint64_t triangleCount() const { return triangleCount_.value; }

  /// The box around an object's transformed mesh box.
  [[nodiscard]] Bounds<double> bounds(const Object& object) const;
  /// The box around all objects. Takes time in step with their number.
  [[nodiscard]] Bounds<double> bounds() const;

 private:
  // Goes with the objects when a scene is moved.
  struct Count {
    Count() = default;
    Count(Count&& other) noexcept : value(std::exchange(other.value, 0)) {}
    Count& operator=(Count&& other) noexcept {
      value = std::exchange(other.value, 0);
      return *this;
    }
    std::uint64_t value = 0;
  };

  Table<Mesh> meshes_;
  Table<Material> materials_;
  Table<Object> objects_;
  Table<Light> lights_;
  std::vector<std::uint32_t> meshUsers_;
  std::vector<std::uint32_t> materialUsers_;
  std::uint64_t objectsAdded_ = 0;
  std::uint64_t lightEdits_ = 0;
  Count triangleCount_;
};

}  // namespace tessera
