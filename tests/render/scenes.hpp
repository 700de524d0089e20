// Small scenes for tests of the Renderer, and ways to compare what it makes of them.
#pragma once

#include <gtest/gtest.h>

#include <glm/vec3.hpp>
#include <tessera/renderer.hpp>

#include "support/gpu_host.hpp"
#include "support/random.hpp"

namespace tessera::test {

/// From -1 to 1 in X and Y, facing +Z, with tangents, and UVs that start at the top left.
Mesh quad();
/// From -1 to 1.
Mesh cube();
/// Of radius 1, with 4 * rings * rings triangles.
Mesh sphere(std::uint32_t rings = 12);

Transform placed(const glm::dvec3& position, const glm::vec3& scale = glm::vec3(1.0F), float radians = 0.0F,
                 const glm::vec3& axis = {0.0F, 1.0F, 0.0F});

Material dielectric(const glm::vec3& colour = glm::vec3(0.8F), float roughness = 0.6F);
Texture textureOf(std::uint32_t width, std::uint32_t height, std::vector<std::uint8_t> rgba);

Light pointLight(const glm::dvec3& position, float rangeMetres, float candela = 1.0F);
Light sun(const glm::vec3& direction, float lux = 1.0F);

glm::vec3 randomPoint(Random& random, float halfSize);
glm::vec3 randomDirection(Random& random);
/// Points and spots of all widths, within `halfSize` of the origin.
void addRandomLights(Scene& scene, Random& random, int count, float halfSize, float rangeMetres);
/// Cubes, spheres and thin panels of several materials, some mirrored.
void addRandomObjects(Scene& scene, Random& random, int count, float halfSize);

/// No environment, shadows or occlusion culling, and a fixed exposure.
RenderSettings plainSettings(std::uint32_t width, std::uint32_t height, std::uint32_t msaa = 1);

/// One for all tests that do not care about first frames: each new one compiles its pipelines again.
Renderer& sharedRenderer();
HdrImage radiance(const Scene& scene, const Camera& camera, const RenderSettings& settings);

glm::vec3 colourAt(const HdrImage& image, std::uint32_t x, std::uint32_t y);
/// The number of pixels that are not black.
std::size_t litPixels(const HdrImage& image);

/// Bit for bit; a failure says how many pixels differ, and shows the first.
testing::AssertionResult samePicture(const HdrImage& actual, const HdrImage& expected);
/// Each channel within `tolerance` of the expected one's size.
testing::AssertionResult closeTo(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 0.01);

}  // namespace tessera::test
