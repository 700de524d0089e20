// The built-in scene: a city at night after rain, generated from a fixed seed.
#pragma once

#include <span>
#include <tessera/gltf.hpp>
#include <tessera/scene.hpp>
#include <vector>

#include "city/traffic.hpp"

namespace tessera::app {

class City {
 public:
  /// Stands at time 0.
  City();

  [[nodiscard]] Scene& scene() { return scene_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] std::span<const NamedCamera> cameras() const { return cameras_; }

  /// Drives the vehicles. The result depends on `seconds` alone.
  void pose(double seconds) { traffic_.pose(scene_, seconds); }

 private:
  Scene scene_;
  city::Traffic traffic_;
  std::vector<NamedCamera> cameras_;
};

}  // namespace tessera::app
