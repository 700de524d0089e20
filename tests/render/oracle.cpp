#include "render/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace tessera::test {

using std::numbers::pi;

Ray rayThrough(const Camera& camera, std::uint32_t x, std::uint32_t y, std::uint32_t width, std::uint32_t height) {
  const glm::dquat turn(camera.orientation);
  const glm::dvec3 offset((2.0 * x + 1 - width) / height, (height - 1.0 - 2.0 * y) / height, 0.0);
  const glm::dvec3 ahead(0, 0, -1);
  if (camera.projection == Projection::orthographic) {
    return {camera.position + turn * (offset * static_cast<double>(camera.halfHeight)), turn * ahead};
  }
  return {camera.position, glm::normalize(turn * (offset * std::tan(camera.yFovRadians / 2.0) + ahead))};
}

double srgbByte(double linear) {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(std::min(linear, 1.0), 1 / 2.4) - 0.055);
}

Incoming incoming(const Light& light, const glm::dvec3& point) {
  const glm::dvec3 colour(light.colour * light.intensity);
  const glm::dvec3 backwards(-light.direction);
  if (light.type == LightType::directional) return {backwards, colour};
  const double distance = glm::distance(light.position, point);
  const glm::dvec3 toLight = (light.position - point) / distance;
  double attenuation = std::clamp(1 - std::pow(distance / light.rangeMetres, 4), 0.0, 1.0) / (distance * distance);
  if (light.type == LightType::spot) {
    const double cosOuter = std::cos(static_cast<double>(light.outerConeRadians));
    const double scale = 1 / std::max(0.001, std::cos(static_cast<double>(light.innerConeRadians)) - cosOuter);
    attenuation *= std::pow(std::clamp(glm::dot(backwards, toLight) * scale - cosOuter * scale, 0.0, 1.0), 2);
  }
  return {toLight, colour * attenuation};
}

glm::dvec3 brdf(const Material& material, const glm::dvec3& normal, const glm::dvec3& toViewer,
                const glm::dvec3& toLight) {
  const glm::dvec3 half = glm::normalize(toViewer + toLight);
  const double nl = std::abs(glm::dot(normal, toLight));
  const double nv = std::abs(glm::dot(normal, toViewer));
  const double nh = glm::dot(normal, half);
  const double a2 = std::pow(material.roughness, 4.0);
  const double distribution = nh > 0 ? a2 / (pi * std::pow(nh * nh * (a2 - 1) + 1, 2)) : 0.0;
  const double visibility = 0.5 / (nv * std::sqrt(a2 + (1 - a2) * nl * nl) + nl * std::sqrt(a2 + (1 - a2) * nv * nv));
  const glm::dvec3 specular(distribution * visibility);
  const double schlick = std::pow(1 - std::abs(glm::dot(toViewer, half)), 5);
  const glm::dvec3 base(material.baseColour);
  const glm::dvec3 dielectric = glm::mix(base / pi, specular, 0.04 + 0.96 * schlick);
  const glm::dvec3 metal = specular * (base + (1.0 - base) * schlick);
  return glm::mix(dielectric, metal, static_cast<double>(material.metallic));
}

glm::dvec3 expectedRadiance(const Scene& scene, const Material& material, const glm::dvec3& point,
                            const glm::dvec3& normal, const glm::dvec3& toViewer) {
  glm::dvec3 sum(material.emissive);
  for (std::uint32_t slot = 0; slot < scene.lights().slotCount(); ++slot) {
    if (!scene.lights().alive(slot)) continue;
    const auto [toLight, illuminance] = incoming(scene.lights()[slot], point);
    const double cosine = glm::dot(normal, toLight);
    if (cosine > 0) sum += brdf(material, normal, toViewer, toLight) * illuminance * cosine;
  }
  return sum;
}

}  // namespace tessera::test
