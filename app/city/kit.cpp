#include "city/kit.hpp"

#include <algorithm>

namespace tessera::app::city {

Placed Prefab::add(Scene& scene, const Place& place) const {
  Placed copy;
  const glm::mat3 rotation = place.rotation();
  for (const auto& [mesh, material] : parts) {
    copy.objects.push_back(scene.addObject(mesh, material, {rotation, place.position}));
  }
  for (Light light : lights) {
    light.position = rotation * vec3(light.position) + place.position;
    light.direction = rotation * light.direction;
    copy.lights.push_back(scene.addLight(light));
  }
  return copy;
}

void Prefab::move(Scene& scene, const Placed& copy, const Place& place) const {
  const glm::mat3 rotation = place.rotation();
  for (const ObjectHandle object : copy.objects) scene.moveObject(object, {rotation, place.position});
  for (std::size_t i = 0; i < lights.size(); ++i) {
    scene.moveLight(copy.lights[i], rotation * vec3(lights[i].position) + place.position);
  }
}

Shape& Sketch::in(MaterialHandle material, const vec3& colour) {
  const auto found = std::ranges::find(shapes_, material, [](const auto& entry) { return entry.first; });
  Shape& shape = found != shapes_.end() ? found->second : shapes_.emplace_back(material, Shape{}).second;
  shape.setPen(frame_, colour);
  return shape;
}

void Sketch::pointLight(const vec3& position, const vec3& colour, float candela, float rangeMetres) {
  lights_.push_back(
      {.position = frame_ * position, .colour = colour, .intensity = candela, .rangeMetres = rangeMetres});
}

void Sketch::spotLight(const vec3& position, const vec3& direction, float outerRadians, const vec3& colour,
                       float candela, float rangeMetres) {
  pointLight(position, colour, candela, rangeMetres);
  Light& light = lights_.back();
  light.type = LightType::spot;
  light.direction = frame_.rotation() * direction;
  light.innerConeRadians = 0.5F * outerRadians;
  light.outerConeRadians = outerRadians;
}

Prefab Sketch::finish(Scene& scene) {
  Prefab prefab{.lights = std::move(lights_)};
  for (auto& [material, shape] : shapes_) prefab.parts.emplace_back(scene.addMesh(shape.take()), material);
  return prefab;
}

}  // namespace tessera::app::city
