#include "city/city.hpp"

#include <glm/trigonometric.hpp>

#include "city/parts.hpp"
#include "city/plan.hpp"

namespace tessera::app {
namespace {

using namespace city;

/// A painted wall around the city, as on a stage, and the faint light of the night sky.
void addSky(Scene& scene, const Materials& materials) {
  constexpr vec3 centre(0.0F, -1.0F, -0.55F * blockRows * pitch);
  Sketch sketch;
  sketch.in(materials.sky).surface(48, 1, [&](float u, float v) {
    const vec3 outward(std::sin(-2 * pi * u), 0.0F, std::cos(2 * pi * u));
    return Shape::Point{centre + 330.0F * outward + 380.0F * v * up, -outward};
  });
  sketch.finish(scene).add(scene, {});

  const auto addDirectional = [&](const vec3& direction, const vec3& colour, float lux) {
    scene.addLight({.type = LightType::directional, .direction = direction, .colour = colour, .intensity = lux});
  };
  addDirectional({-0.55F, -0.75F, -0.35F}, {0.4F, 0.55F, 1.0F}, 1.1F);  // the moon
  addDirectional({0.7F, -0.7F, -0.2F}, {0.55F, 0.42F, 1.0F}, 0.5F);     // the clouds
}

NamedCamera cameraNamed(const char* name, const glm::dvec3& eye, const glm::dvec3& target, float fovDegrees) {
  NamedCamera named{.name = name, .camera = lookAt(eye, target, glm::radians(fovDegrees))};
  named.camera.nearDistance = 0.1F;
  return named;
}

}  // namespace

City::City() {
  const Materials materials(scene_);
  addSky(scene_, materials);
  addStreets(scene_, materials);
  addBuildings(scene_, materials);
  addShops(scene_, materials);
  traffic_ = Traffic(scene_, materials);
  cameras_ = {cameraNamed("street", {-1.5, 3.3, -57.0}, {1.5, 9.0, -120.0}, 49.0F),
              cameraNamed("roofs", {-20.0, 62.0, -20.0}, {10.0, 15.0, -160.0}, 50.0F)};
}

}  // namespace tessera::app
