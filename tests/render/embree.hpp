// A Scene's triangles in Embree, as an oracle for shadows. It knows opaque and masked materials.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "render/oracle.hpp"

struct RTCSceneTy;

namespace tessera::test {

class Embree {
 public:
  /// The scene must outlive it.
  explicit Embree(const Scene& scene);

  struct Hit {
    glm::dvec3 position;
    glm::dvec3 normal;  ///< Of the triangle, on the ray's side.
  };
  /// What a camera draws: not the back of a one-sided surface.
  [[nodiscard]] std::optional<Hit> seen(const Ray& ray) const { return first(ray, 1e30, true); }
  [[nodiscard]] bool isBlocked(const Ray& ray, double end) const { return first(ray, end, false).has_value(); }

 private:
  [[nodiscard]] std::optional<Hit> first(const Ray& ray, double end, bool cullsBacks) const;

  const Scene& scene_;
  std::shared_ptr<RTCSceneTy> triangles_;
};

}  // namespace tessera::test
