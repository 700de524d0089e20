// Builds a mesh from simple solids.
#pragma once

#include <functional>
#include <glm/geometric.hpp>
#include <tessera/scene.hpp>

namespace tessera::app::city {

using glm::vec2;
using glm::vec3;

inline constexpr vec3 up{0.0F, 1.0F, 0.0F};

/// A turn about the vertical, then a move.
struct Place {
  vec3 position{0.0F};
  float yawRadians = 0.0F;

  [[nodiscard]] glm::mat3 rotation() const;
  [[nodiscard]] vec3 operator*(const vec3& point) const { return rotation() * point + position; }
  [[nodiscard]] Place operator*(const Place& inner) const {
    return {*this * inner.position, yawRadians + inner.yawRadians};
  }
};

/// Texture coordinates are in metres, but for panel() and surface().
class Shape {
 public:
  /// The frame and the vertex colour of what is added next.
  void setPen(const Place& place, const vec3& colour);

  /// A parallelogram that faces along across × upward.
  Shape& quad(const vec3& corner, const vec3& across, const vec3& upward);
  /// The same, showing a square of the texture upright.
  Shape& panel(const vec3& corner, const vec3& across, const vec3& upward, const vec2& uvTopLeft, float uvSize);
  /// Four corners of a flat face, counter-clockwise.
  Shape& face(const vec3& a, const vec3& b, const vec3& c, const vec3& d);
  /// Between any two opposite corners.
  Shape& box(const vec3& corner, const vec3& opposite);
  /// An open tube.
  Shape& rod(const vec3& from, const vec3& to, float radius, int sides = 4);
  /// A closed cylinder or cone.
  Shape& drum(const vec3& from, const vec3& to, float fromRadius, float toRadius, int sides);
  /// An ellipsoid at a roundness of 1, and ever more like a box towards 0.
  Shape& blob(const vec3& centre, const vec3& radii, float roundness, int rings);

  struct Point {
    vec3 position;
    vec3 normal;
  };
  /// A smooth patch over the unit square, facing along d(position)/du × d(position)/dv.
  Shape& surface(int columns, int rows, const std::function<Point(float u, float v)>& pointAt);

  Mesh take() { return std::move(mesh_); }

 private:
  void addVertex(const Point& point, const vec3& tangent, const vec2& uv);
  /// Two triangles for each cell of the grid of vertices that was added last.
  void connect(int columns, int rows);
  Shape& tube(const vec3& from, const vec3& to, float fromRadius, float toRadius, int sides);

  Mesh mesh_;
  glm::mat3 rotation_{1.0F};
  vec3 position_{0.0F};
  vec3 colour_{1.0F};
};

}  // namespace tessera::app::city
