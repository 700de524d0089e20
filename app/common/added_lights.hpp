// --add-lights: seeded point and spot lights that circle through a scene.
#pragma once

#include <cstdint>
#include <tessera/scene.hpp>
#include <vector>

namespace tessera::app {

class AddedLights {
 public:
  AddedLights() = default;
  /// Spreads `count` lights through the scene's bounds, where they are at time 0. Their range is such that
  /// about 8 reach the average surface point, or most of them if there are too few for that.
  AddedLights(Scene& scene, std::uint32_t count);

  /// The result depends on `seconds` alone.
  void pose(Scene& scene, double seconds) const;

  /// Lights that are added next take the same slots in the same order, and so are summed in the same order.
  void remove(Scene& scene) {
    for (; !lights_.empty(); lights_.pop_back()) scene.removeLight(lights_.back());
  }

 private:
  /// A light is at its centre + cos(angle) * across + sin(angle) * along.
  struct Circle {
    glm::vec3 across;
    glm::vec3 along;
  };

  glm::dvec3 middle_{0.0}, spacing_{0.0};  // of the grid that the centres lie on
  std::vector<Circle> circles_;
  std::vector<LightHandle> lights_;
};

}  // namespace tessera::app
