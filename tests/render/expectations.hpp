// What many tests of shading expect, and the wall that they expect it of.
#pragma once

#include "render/scenes.hpp"

namespace tessera::test {

Camera orthographic(const glm::dvec3& eye, const glm::dvec3& target, float halfHeight, float farDistance);

/// A wall that fills the view, in the plane at `centre.z`.
Scene wall(const Material& material = dielectric(), const glm::dvec3& centre = {});

/// Unlit, so that a picture shows its colour as it is.
Material flatColour(const glm::vec4& colour = glm::vec4(1.0F), AlphaMode mode = AlphaMode::opaque);

/// Shows a quad() exactly, in a square picture.
Camera facingTheQuad();

/// Every pixel of a wall() against the oracle.
void expectTheFormulas(const Scene& scene, const Camera& camera, const RenderSettings& settings);
/// The same for a wall whose textures should amount to these factors and this normal.
void expectTheFormulas(const Scene& scene, const Camera& camera, const RenderSettings& settings,
                       const Material& factors, const glm::dvec3& normal = {0, 0, 1});

/// At every MSAA level. Returns the number of lit pixels.
std::size_t expectTiledEqualsBrute(const Scene& scene, const Camera& camera, std::uint32_t width, std::uint32_t height);

}  // namespace tessera::test
