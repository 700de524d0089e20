// Where nodes are. All of it is in doubles, since files place things thousands of kilometres from the origin.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <tessera/scene.hpp>

namespace tessera::files {

struct Affine {
  glm::dmat3 linear{1.0};
  glm::dvec3 translation{0.0};

  glm::dvec3 operator*(const glm::dvec3& point) const { return linear * point + translation; }
  Affine operator*(const Affine& inner) const { return {linear * inner.linear, *this * inner.translation}; }
  friend bool operator==(const Affine&, const Affine&) = default;

  /// From the 16 numbers of a glTF matrix.
  template <class Real>
  static Affine fromColumns(const Real* m) {
    return {{m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  }
  [[nodiscard]] Transform transform() const { return {glm::mat3(linear), translation}; }
};

struct Trs {
  glm::dvec3 translation{0.0};
  glm::dvec4 rotation{0.0, 0.0, 0.0, 1.0};  ///< x, y, z, w, of any length. Zero counts as no rotation.
  glm::dvec3 scale{1.0};

  [[nodiscard]] glm::dmat3 rotationMatrix() const {
    return glm::mat3_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
  }
  [[nodiscard]] Affine affine() const {
    const glm::dmat3 turned = rotationMatrix();
    return {{turned[0] * scale.x, turned[1] * scale.y, turned[2] * scale.z}, translation};
  }
};

}  // namespace tessera::files
