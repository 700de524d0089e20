#include "render/exposure.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tessera::render {
namespace {

// Of the pixels that count and are not black, rising.
std::vector<float> luminances(const HdrImage& image) {
  std::vector<float> values;
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
    const float alpha = image.rgba[i + 3];
    const float luminance = 0.2126F * image.rgba[i] + 0.7152F * image.rgba[i + 1] + 0.0722F * image.rgba[i + 2];
    if (alpha > 0.1F && luminance > 0.0F) values.push_back(luminance / alpha);
  }
  std::ranges::sort(values);
  return values;
}

// How many times too bright they are. Lamps and glints are left out, the rest should average a little
// above mid grey, and all but those should stay below white.
float excess(const std::vector<float>& values) {
  const auto counted = static_cast<std::ptrdiff_t>(values.size() - values.size() / 25);
  const double mean = std::accumulate(values.begin(), values.begin() + counted, 0.0) / static_cast<double>(counted);
  return std::max(static_cast<float>(mean) / 0.22F, values[counted - 1] / 0.9F);
}

}  // namespace

float meter(const std::function<HdrImage(float ev100)>& render) {
  constexpr float darkStep = 24.0F;
  float ev100 = 0.0F;
  for (int attempt = 0; attempt < 6; ++attempt) {
    const std::vector<float> values = luminances(render(ev100));
    if (values.empty()) {
      // Black even when far brighter: there is nothing to meter.
      if (attempt > 0) return 0.0F;
      ev100 -= darkStep;
      continue;
    }
    const float stops = std::log2(excess(values));
    ev100 += stops;
    // Otherwise the trial was near an end of the half floats.
    if (stops > -8.0F && stops < 13.0F) break;
  }
  // Rounded as it is printed, so that giving that number back makes the same picture.
  return std::round(ev100 * 100.0F) / 100.0F;
}

}  // namespace tessera::render
