// What an interactive viewer can ask of a frame besides its picture. The answers come with that frame's
// statistics, so nothing waits for them.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <tessera/camera.hpp>
#include <vector>

namespace tessera {

struct Inspection {
  /// Asks what lies at this pixel, counted from the top left. One outside the image finds nothing.
  std::optional<glm::uvec2> pixel;
  /// Asks how bright the lit surfaces are, for an exposure that adapts. For Show::lit.
  bool meter = false;
  /// Draws only the objects that this camera's culling keeps, to show what culling does.
  std::optional<Camera> cullingCamera;
};

/// The nearest opaque surface at a pixel, and the lights that are evaluated for it.
struct PixelFindings {
  static constexpr std::uint32_t maxListed = 256;

  glm::uvec2 pixel{};
  glm::dvec3 position{};  ///< In world space.
  std::uint32_t lightCount = 0;
  /// In Scene::lights(): the lights that the pixel evaluates. At most `maxListed`.
  std::vector<std::uint32_t> lightSlots;
};

struct Findings {
  std::optional<PixelFindings> surface;  ///< None for the sky.
  /// The mean luminance of a sample of the pixels, without the sky, unlit surfaces, black and the brightest 4%.
  std::optional<float> surfaceNits;
};

}  // namespace tessera
