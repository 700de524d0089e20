// What a Scene accepts. Each call throws Error for data that cannot be drawn.
#pragma once

#include <tessera/scene.hpp>

namespace tessera {

inline void require(bool holds, const char* complaint, ErrorKind kind = ErrorKind::input) {
  if (!holds) [[unlikely]] {
    throw Error(complaint, kind);
  }
}

/// Zero times an infinity or a NaN is a NaN, so one comparison covers all components.
template <glm::length_t size, class Real>
bool allFinite(const glm::vec<size, Real>& value) {
  Real sum = 0;
  for (glm::length_t i = 0; i < size; ++i) sum += value[i] * Real{0};
  return sum == Real{0};
}

/// Checks positions, normals and tangents, gives the last two unit length, and sets the bounds.
/// `indices` must already be in range. They are used to replace normals that have no direction.
void prepareVertices(Mesh& mesh, std::span<const std::uint32_t> indices);
/// Checks all of a mesh, and prepares its vertices.
void prepareMesh(Mesh& mesh);
/// The light, checked, with a unit direction.
Light preparedLight(Light light);
void checkMaterial(const Material& material);
void checkTransform(const Transform& transform);

}  // namespace tessera
