#pragma once

#include <cstddef>
#include <vector>

#include "city/kit.hpp"

namespace tessera::app::city {

/// Cars and buses, with their headlights and tail lights, that drive along the inner streets.
class Traffic {
 public:
  Traffic() = default;
  /// Adds them where they are at time 0.
  Traffic(Scene& scene, const Materials& materials);

  void pose(Scene& scene, double seconds) const;

 private:
  /// A vehicle drives along its lane's -Z, and starts again when it has reached the end.
  struct Vehicle {
    std::size_t model = 0;
    Place lane;
    float laneLength = 0.0F;
    float startDistance = 0.0F;
    Placed copy;

    [[nodiscard]] Place placeAt(double seconds) const;
  };

  std::vector<Prefab> models_;
  std::vector<Vehicle> vehicles_;
};

}  // namespace tessera::app::city
