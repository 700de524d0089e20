#include "render/finish/meter.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "render/lighting/environment/source.hpp"
#include "shaders/blank.hpp"
#include "shaders/meter_variants.hpp"
#include "shaders/sampleLuminance0.hpp"
#include "shaders/sampleLuminance1.hpp"

namespace tessera::render {
namespace {

constexpr std::uint32_t trialSide = 128;
constexpr std::uint32_t sampleSide = 64;
using Luminances = std::array<float, std::size_t{sampleSide} * sampleSide>;

constexpr Overlay erase{shaders::blank, /*throughWalls=*/false};

RenderSettings trialFor(RenderSettings settings) {
  // The same for a preview as for the final picture.
  const auto longer = static_cast<double>(std::max(settings.width, settings.height));
  for (std::uint32_t* side : {&settings.width, &settings.height}) {
    *side = static_cast<std::uint32_t>(std::max(std::lround(*side / longer * trialSide), 1L));
  }
  settings.msaa = 4;
  settings.show = Show::lit;
  settings.inspection = {};
  settings.background = Background::transparent;
  return settings;
}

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

std::optional<float> meterSurfaces(const TrialRender& render, const RenderSettings& trial, float ev100) {
  constexpr float darkStep = 24.0F;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::vector<Reading> readings = readingsOf(render(trial, ev100));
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

// Lamps and glints are left out.
std::optional<float> meanNits(std::span<float> luminances, float exposure) {
  const auto black = std::ranges::partition(luminances, [](float luminance) { return luminance > 0.0F; });
  const std::size_t lit = luminances.size() - black.size();
  if (lit == 0) return std::nullopt;
  const auto counted = static_cast<std::ptrdiff_t>(lit - lit / 25);
  std::nth_element(luminances.begin(), luminances.begin() + counted, black.begin());
  return std::accumulate(luminances.begin(), luminances.begin() + counted, 0.0F) / static_cast<float>(counted) /
         exposure;
}

}  // namespace

constexpr SurfaceProgram meterProgram{"finish/meter.hlsl", meterVariants, LeftRays::traces};

std::optional<float> meterByTrials(const Scene& scene, const RenderSettings& settings, const TrialRender& render) {
  const std::optional<float> environment = meterEnvironment(scene, settings);
  const std::optional<float> surfaces = meterSurfaces(render, trialFor(settings), environment.value_or(0.0F));
  if (!surfaces && !environment) return std::nullopt;
  float ev100 = surfaces.value_or(environment.value_or(0.0F));
  if (surfaces && environment) {
    // Without lights, only things that glow can outshine the environment, and they may look like it.
    const float glowStops = scene.lights().size() == 0 ? 4.0F : 0.0F;
    ev100 = std::max(*environment, *surfaces - glowStops);
  }
  // Rounded as it is printed, so that giving that number back makes the same picture.
  return std::round(std::clamp(ev100, -100.0F, 100.0F) * 100.0F) / 100.0F;
}

FrameMeter::FrameMeter() : readback_(sizeof(Luminances)) {}

void FrameMeter::sample(const Recording& frame, const GpuScene& scene, Shading& shading, const Draws& opaque) {
  if (!frame.settings.inspection.meter || frame.settings.show != Show::lit) return;
  // Exposure does not act on unlit surfaces, so they are made black, which does not count.
  Draws unlit = opaque;
  for (DrawGroup& group : unlit) {
    std::erase_if(group.draws,
                  [&](const Draw& draw) { return (scene.featuresOf(draw.batch) & hlsl::featureUnlit) == 0; });
  }
  shading.drawOverlay(frame, unlit, erase);

  gpu::Context& context = frame.context;
  const bool multisampled = frame.view.samples > 1;
  std::optional<gpu::Kernel>& kernel = kernels_[multisampled ? 1 : 0];
  const gpu::Bytecode code = multisampled ? gpu::Bytecode(shaders::sampleLuminance1) : shaders::sampleLuminance0;
  if (!kernel) kernel.emplace(context.device(), code, 2, 1, "meter a frame");
  context.reserve(luminances_, sizeof(Luminances), "metered luminances");
  context.dispatch(*kernel, context.constants(std::array{frame.settings.width, frame.settings.height, sampleSide}),
                   {gpu::texture(frame.targets.colour), gpu::texture(frame.targets.readableDepth(context))},
                   {gpu::floats(luminances_)}, {sampleSide / 8, sampleSide / 8});
  readback_.record(context, luminances_);
}

void FrameMeter::report(FrameStatistics& statistics) const {
  if (!luminances_) return;
  Luminances found{};
  if (readback_.newest(statistics.frame, found) != statistics.frame) return;
  statistics.findings.surfaceNits = meanNits(found, exposureFactor(statistics.exposureEv100));
}

}  // namespace tessera::render
