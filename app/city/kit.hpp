// Things that are drawn once and placed many times, with their lights.
#pragma once

#include <deque>
#include <tessera/scene.hpp>
#include <utility>
#include <vector>

#include "city/materials.hpp"
#include "city/shape.hpp"

namespace tessera::app::city {

/// One placed copy of a Prefab.
struct Placed {
  std::vector<ObjectHandle> objects;
  std::vector<LightHandle> lights;
};

struct Prefab {
  std::vector<std::pair<MeshHandle, MaterialHandle>> parts;
  std::vector<Light> lights;

  Placed add(Scene& scene, const Place& place) const;
  /// The copy must keep its heading.
  void move(Scene& scene, const Placed& copy, const Place& place) const;
};

/// A Prefab in the making: a shape for each material, and lights.
class Sketch {
 public:
  /// The frame of what is added next.
  void setFrame(const Place& frame) { frame_ = frame; }

  Shape& in(MaterialHandle material, const vec3& colour = vec3(1.0F));
  Shape& in(const Glow& glow) { return in(glow.material); }

  void pointLight(const vec3& position, const vec3& colour, float candela, float rangeMetres);
  void spotLight(const vec3& position, const vec3& direction, float outerRadians, const vec3& colour, float candela,
                 float rangeMetres);

  /// Adds the meshes to the scene, and leaves the sketch spent.
  Prefab finish(Scene& scene);

 private:
  std::deque<std::pair<MaterialHandle, Shape>> shapes_;
  std::vector<Light> lights_;
  Place frame_;
};

/// `count` prefabs, each drawn by `draw(sketch, index)`.
template <class Draw>
std::vector<Prefab> makePrefabs(Scene& scene, int count, Draw draw) {
  std::vector<Prefab> prefabs;
  for (int index = 0; index < count; ++index) {
    Sketch sketch;
    draw(sketch, index);
    prefabs.push_back(sketch.finish(scene));
  }
  return prefabs;
}

}  // namespace tessera::app::city
