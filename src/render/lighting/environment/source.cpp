#include "render/lighting/environment/source.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "gpu/check.hpp"

namespace tessera::render {

using std::numbers::pi;

Environment environmentOf(const Scene& scene, const RenderSettings& settings) {
  if (settings.environment == Environment::image) {
    const HdrImage* image = settings.environmentImage.get();
    gpu::require(image != nullptr, "the environment is to be an image, but none is given");
    gpu::require(std::min(image->width, image->height) >= 1 && std::max(image->width, image->height) <= maxImageSize,
                 "the environment's width and height must be from 1 to 16,384",
                 image->rgba.empty() ? ErrorKind::input : ErrorKind::limit);
    gpu::require(image->rgba.size() == std::size_t{4} * image->width * image->height,
                 "the environment's pixels do not match its size", ErrorKind::input);
  }
  if (settings.environment != Environment::automatic) return settings.environment;
  return scene.lights().size() == 0 ? Environment::studio : Environment::none;
}

Brightness brightnessOf(const HdrImage& image) {
  std::vector<glm::dvec2> bearings;
  for (std::uint32_t x = 0; x < image.width; ++x) {
    const double azimuth = 2 * pi * (x + 0.5) / image.width;
    bearings.emplace_back(std::cos(azimuth), std::sin(azimuth));
  }
  float peak = 0.0F;
  double mean = 0.0;
  glm::dvec3 lean(0.0);
  const float* value = image.rgba.data();
  for (std::uint32_t y = 0; y < image.height; ++y) {
    const double top = std::cos(pi * y / image.height);
    const double bottom = std::cos(pi * (y + 1) / image.height);
    const double height = (top + bottom) / 2;
    const double radius = std::sqrt(1 - height * height);
    for (const glm::dvec2& bearing : bearings) {
      double luminance = 0.0;
      for (const double weight : {0.2126, 0.7152, 0.0722}) {
        const float channel = *value++;
        if (!std::isfinite(channel) || channel <= 0.0F) continue;
        peak = std::max(peak, channel);
        luminance += weight * channel;
      }
      ++value;
      const double share = luminance * (top - bottom) / (2.0 * image.width);
      mean += share;
      lean += share * glm::dvec3(radius * bearing, height);
    }
  }
  // Facing a sun it would be mean + 3 * lean, but few surfaces do, and exposing for those would blacken the sky.
  return {peak, static_cast<float>(std::min<double>(mean + 1.2 * glm::length(lean), peak))};
}

}  // namespace tessera::render
