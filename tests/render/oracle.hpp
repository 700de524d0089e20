// glTF's light and material formulas, written out plainly in doubles. Shares nothing with the shaders.
#pragma once

#include <tessera/camera.hpp>
#include <tessera/scene.hpp>

namespace tessera::test {

struct Ray {
  glm::dvec3 origin;
  glm::dvec3 direction;

  /// Where it meets the plane at this Z.
  [[nodiscard]] glm::dvec3 atZ(double z) const { return origin + direction * ((z - origin.z) / direction.z); }
};

/// Through the centre of a pixel.
Ray rayThrough(const Camera& camera, std::uint32_t x, std::uint32_t y, std::uint32_t width, std::uint32_t height);

struct Incoming {
  glm::dvec3 toLight;
  glm::dvec3 illuminance;
};

/// Linear light as an sRGB level from 0 to 255, unrounded.
double srgbByte(double linear);

/// And back.
double linearFromSrgb(double byte);

/// KHR_lights_punctual.
Incoming incoming(const Light& light, const glm::dvec3& point);

/// What leaves a point under all of the scene's lights, its own emission included: Appendix B and the
/// KHR_materials extensions, from the material's factors. The tangent is the direction nearest to +X.
glm::dvec3 expectedRadiance(const Scene& scene, const Material& material, const glm::dvec3& point,
                            const glm::dvec3& normal, const glm::dvec3& toViewer);

}  // namespace tessera::test
