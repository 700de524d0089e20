// What the tests of shadows share: a card that casts, lights over it, and a measure of the shadow.
#pragma once

#include <limits>
#include <numbers>
#include <vector>

#include "render/scenes.hpp"

namespace tessera::test {

inline constexpr float unlimited = std::numeric_limits<float>::infinity();
inline constexpr float halfTurn = std::numbers::pi_v<float>;

/// A floor in the plane Z = 0, and a card of 1x1 units, 3 above it. The camera is between them, and looks down.
struct CardScene {
  explicit CardScene(const Material& cardMaterial = dielectric(), double metresPerUnit = 1.0,
                     const glm::dvec3& at = {});

  [[nodiscard]] glm::dvec3 place(const glm::dvec3& units) const { return origin + unit * units; }

  double unit;
  glm::dvec3 origin;
  Camera camera;
  Scene scene;
  MaterialHandle floor, material;
  ObjectHandle card;
};

/// A sun, a point with a range and one without, a narrow spot and a wide one.
std::vector<Light> lightsOver(const CardScene& stage);
Light spot(const glm::dvec3& position, const glm::vec3& direction, float outerRadians, float range);
/// Alpha-masked: of a quad(), it keeps the half where X is negative.
Material halfCutAway();
Material blended(float alpha);
Material glass(const glm::vec3& colour, float transmission);

RenderSettings withShadows(std::uint32_t side = 96, std::uint32_t msaa = 1);
/// For each pixel, the share of its light that shadows leave; NaN where it has none.
std::vector<float> litShares(const Scene& scene, const Camera& camera, RenderSettings settings);
std::size_t countBetween(const std::vector<float>& shares, float low, float high);

/// How many pixels of a ball of radius 1 at the origin lack some light. It leaves out the very outline, where a ray
/// starts within its own radius of the facets behind it.
std::size_t dimmedOnBall(const std::vector<float>& shares, const Camera& camera);

}  // namespace tessera::test
