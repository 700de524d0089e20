#include "render/exposure.hpp"

#include <algorithm>
#include <vector>

#include "render/environment/source.hpp"

namespace tessera::render {
namespace {

struct Reading {
  float luminance;
  float albedo;
};

// Of the pixels that count and are not black, by rising luminance.
std::vector<Reading> readingsOf(const HdrImage& image) {
  std::vector<Reading> readings;
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
    const float alpha = image.rgba[i + 3];
    if (alpha > 0.1F && image.rgba[i] > 0.0F) readings.push_back({image.rgba[i] / alpha, image.rgba[i + 1] / alpha});
  }
  std::ranges::sort(readings, {}, &Reading::luminance);
  return readings;
}

// How many times too bright they are. Like an incident meter it judges the light and not the surfaces, so that
// white stays white and dark stays dark. Lamps and glints are left out, and all else should stay below white.
float excess(const std::vector<Reading>& readings) {
  constexpr double darkestAlbedo = 0.08;
  constexpr double meanOfWhite = 0.65;
  const std::size_t counted = readings.size() - readings.size() / 25;
  double luminance = 0.0;
  double albedo = 0.0;
  for (std::size_t i = 0; i < counted; ++i) {
    luminance += readings[i].luminance / static_cast<double>(counted);
    albedo += readings[i].albedo / static_cast<double>(counted);
  }
  const double wanted = meanOfWhite * std::clamp(albedo, darkestAlbedo, 1.0);
  return std::max(static_cast<float>(luminance / wanted), readings[counted - 1].luminance / 0.95F);
}

std::optional<float> meterSurfaces(const TrialRender& render, float ev100) {
  constexpr float darkStep = 24.0F;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::vector<Reading> readings = readingsOf(render(ev100));
    if (readings.empty()) {
      // Black even when far brighter: there is nothing to meter.
      if (attempt > 0) return std::nullopt;
      ev100 -= darkStep;
      continue;
    }
    const float stops = std::log2(excess(readings));
    ev100 += stops;
    // Otherwise the trial was near an end of the half floats.
    if (stops > -8.0F && stops < 13.0F) break;
  }
  return ev100;
}

// At which a white surface on the lit side is just white.
std::optional<float> meterEnvironment(const Scene& scene, const RenderSettings& settings) {
  const Environment kind = environmentOf(scene, settings);
  if (kind == Environment::none) return std::nullopt;
  const float white = (kind == Environment::image ? brightnessOf(*settings.environmentImage) : Brightness{}).white;
  if (white <= 0.0F) return std::nullopt;
  return std::log2(white * exposureFactor(0.0F));
}

}  // namespace

float meter(const Scene& scene, const RenderSettings& settings, const TrialRender& render) {
  const std::optional<float> environment = meterEnvironment(scene, settings);
  const std::optional<float> surfaces = meterSurfaces(render, environment.value_or(0.0F));
  float ev100 = surfaces.value_or(environment.value_or(0.0F));
  if (surfaces && environment) {
    // Without lights, only things that glow can outshine the environment, and they may look like it.
    const float glowStops = scene.lights().size() == 0 ? 4.0F : 0.0F;
    ev100 = std::max(*environment, *surfaces - glowStops);
  }
  // Rounded as it is printed, so that giving that number back makes the same picture.
  return std::round(std::clamp(ev100, -100.0F, 100.0F) * 100.0F) / 100.0F;
}

}  // namespace tessera::render
