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

double linearFromSrgb(double byte) {
  return byte <= 0.04045 * 255 ? byte / 255 / 12.92 : std::pow((byte / 255 + 0.055) / 1.055, 2.4);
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

namespace {

double schlick(double cosine) {
  return std::pow(1 - std::abs(cosine), 5);
}

// All vectors from here on are in the surface's frame, with the normal along Z.
double ggx(const glm::dvec2& alpha, const glm::dvec3& view, const glm::dvec3& light) {
  const glm::dvec3 half = glm::normalize(view + light);
  if (half.z <= 0) return 0.0;
  const double ellipse = std::pow(half.x / alpha.x, 2) + std::pow(half.y / alpha.y, 2) + half.z * half.z;
  const auto lambda = [&](const glm::dvec3& w) {
    return (std::sqrt(1 + (std::pow(alpha.x * w.x, 2) + std::pow(alpha.y * w.y, 2)) / (w.z * w.z)) - 1) / 2;
  };
  return 1 / (pi * alpha.x * alpha.y * ellipse * ellipse) / (1 + lambda(view) + lambda(light)) /
         std::abs(4 * view.z * light.z);
}

double sheen(double roughness, const glm::dvec3& view, const glm::dvec3& light) {
  const double alpha = roughness * roughness;
  const auto fit = [t = std::pow(1 - alpha, 2)](double x) {
    return std::lerp(21.5473, 25.3245, t) /
               (1 + std::lerp(3.82987, 3.32435, t) * std::pow(x, std::lerp(0.19823, 0.16801, t))) +
           std::lerp(-1.97760, -1.27393, t) * x + std::lerp(-4.32054, -4.85967, t);
  };
  const auto lambda = [&](double x) { return std::exp(x < 0.5 ? fit(x) : 2 * fit(0.5) - fit(1 - x)); };
  const double sine = glm::length(glm::dvec2(glm::normalize(view + light)));
  return (2 + 1 / alpha) * std::pow(sine, 1 / alpha) / (2 * pi) /
         ((1 + lambda(view.z) + lambda(light.z)) * 4 * view.z * light.z);
}

double sheenAlbedo(double roughness, const glm::dvec3& view) {
  constexpr int steps = 32;
  double sum = 0.0;
  for (int row = 0; row < steps; ++row) {
    for (int column = 0; column < steps; ++column) {
      const double z = (row + 0.5) / steps;
      const double azimuth = 2 * pi * column / steps;
      const glm::dvec3 light(std::sqrt(1 - z * z) * glm::dvec2(std::cos(azimuth), std::sin(azimuth)), z);
      sum += sheen(roughness, view, light) * z * 2 * pi / (steps * steps);
    }
  }
  return sum;
}

double largest(const glm::dvec3& v) {
  return std::max({v.x, v.y, v.z});
}

// Appendix B with KHR_materials_ior, specular, anisotropy, transmission and volume.
glm::dvec3 baseLayer(const Material& material, const glm::dvec3& view, const glm::dvec3& light) {
  const glm::dvec3 mirrored(light.x, light.y, std::abs(light.z));
  const double grazing = schlick(glm::dot(view, glm::normalize(view + mirrored)));
  const glm::dvec3 base(material.baseColour);
  const glm::dvec3 f0 =
      glm::min(std::pow((material.ior - 1.0) / (material.ior + 1.0), 2) * glm::dvec3(material.specularColour), 1.0);
  const glm::dvec3 fresnel = (f0 + (1.0 - f0) * grazing) * static_cast<double>(material.specular);
  const glm::dvec3 entering = base * (1 - largest(fresnel));
  const double alpha = std::pow(material.roughness, 2);
  if (light.z < 0) {
    const glm::dvec3 volume =
        glm::pow(glm::dvec3(material.attenuationColour), glm::dvec3(material.thickness / material.attenuationDistance));
    const double lobe = ggx(glm::dvec2(alpha * std::min(2.0 * material.ior - 2, 1.0)), view, mirrored);
    return entering * volume * (lobe * material.transmission * (1.0 - material.metallic));
  }
  const double specular = ggx({std::lerp(alpha, 1.0, std::pow(material.anisotropy, 2)), alpha}, view, light);
  const glm::dvec3 dielectric = entering * (1.0 - material.transmission) / pi + fresnel * specular;
  return glm::mix(dielectric, specular * (base + (1.0 - base) * grazing), static_cast<double>(material.metallic));
}

}  // namespace

glm::dvec3 expectedRadiance(const Scene& scene, const Material& material, const glm::dvec3& point,
                            const glm::dvec3& normal, const glm::dvec3& toViewer) {
  const double turn = material.anisotropyRotationRadians;
  const glm::dvec3 bitangent = glm::normalize(glm::cross(normal, {std::cos(turn), std::sin(turn), 1e-9}));
  const glm::dmat3 local = glm::transpose(glm::dmat3(glm::cross(bitangent, normal), bitangent, normal));
  const glm::dvec3 view = local * toViewer;
  const glm::dvec3 sheenColour(material.sheenColour);
  const bool hasSheen = largest(sheenColour) > 0;
  const double belowSheen = hasSheen ? 1 - largest(sheenColour) * sheenAlbedo(material.sheenRoughness, view) : 1.0;
  const double coat = material.clearcoat * (0.04 + 0.96 * schlick(view.z));

  glm::dvec3 sum = glm::dvec3(material.emissive) * (1 - coat);
  for (std::uint32_t slot = 0; slot < scene.lights().slotCount(); ++slot) {
    if (!scene.lights().alive(slot)) continue;
    const auto [toLight, illuminance] = incoming(scene.lights()[slot], point);
    const glm::dvec3 light = local * toLight;
    if (largest(illuminance) == 0 || (light.z <= 0 && material.transmission == 0)) continue;
    glm::dvec3 bsdf = baseLayer(material, view, light) * belowSheen;
    if (light.z > 0 && hasSheen) bsdf += sheenColour * sheen(material.sheenRoughness, view, light);
    bsdf *= 1 - coat;
    if (light.z > 0 && coat > 0) bsdf += coat * ggx(glm::dvec2(std::pow(material.clearcoatRoughness, 2)), view, light);
    sum += bsdf * illuminance * std::abs(light.z);
  }
  return sum;
}

}  // namespace tessera::test
