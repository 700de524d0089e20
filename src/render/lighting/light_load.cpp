#include "render/lighting/light_load.hpp"

#include "gpu/check.hpp"
#include "render/resident/sampling.hpp"

namespace tessera::render {
namespace {

// With no more on a pixel, it matters little how many are hidden.
constexpr double fewLights = 16.0;
constexpr int probeCount = 24;
constexpr std::uint32_t mostSampledLights = 2048;
constexpr double lightsForEachRay = 16.0;
constexpr double leastRays = 128.0;
constexpr double mostRays = 4096.0;

using Point = std::array<double, 3>;

// Points just before the surfaces that some pixels show.
std::vector<glm::dvec3> findProbes(SceneCasters& scene, const FrameView& view) {
  const Viewport& viewport = view.passView.viewport;
  std::vector<glm::dvec3> probes;
  for (int i = 0; i < probeCount; ++i) {
    // A lattice, in which no two share a row or a column.
    const glm::dvec2 pixel((i * 7 % probeCount + 0.5) * viewport.width / probeCount,
                           (i + 0.5) * viewport.height / probeCount);
    const glm::dvec4 nearest = glm::dmat4(view.eyeFromPixel) * glm::dvec4(pixel, 1.0, 1.0);
    const glm::dvec3 offset = glm::dvec3(nearest) / nearest.w;
    const glm::dvec3 from = view.camera.position + offset;
    const glm::dvec3 along = view.camera.projection == Projection::perspective ? offset : glm::dvec3(view.forward);
    const double end = (view.camera.farDistance - view.camera.nearDistance) / glm::dot(along, glm::dvec3(view.forward));
    const std::optional<double> hit = scene.casters.firstHit(std::bit_cast<Point>(from), std::bit_cast<Point>(along),
                                                             std::min(end, 1e30), Casters::Hits::visible);
    // What casts nothing is not in the hierarchy, so the eye stands in for it.
    if (hit || scene.mayMissReceivers()) probes.push_back(from + 0.9999 * hit.value_or(0.0) * along);
  }
  return probes;
}

struct Reach {
  const Light* light;
  std::uint32_t probes;  // a bit for each
};

bool sees(Casters& casters, const glm::dvec3& point, const Light& light) {
  const bool sun = light.type == LightType::directional;
  const glm::dvec3 along = sun ? -glm::dvec3(light.direction) : light.position - point;
  return !light.castsShadows || !casters.firstHit(std::bit_cast<Point>(point), std::bit_cast<Point>(along),
                                                  sun ? 1e30 : 0.9999, Casters::Hits::opaque);
}

}  // namespace

LightLoad estimateLightLoad(const Scene& scene, SceneCasters& casters, const FrameView& view, float cutoffLux) {
  const std::vector<glm::dvec3> probes = findProbes(casters, view);
  const std::uint32_t stride = gpu::divideUp(scene.lights().slotCount(), mostSampledLights);
  std::vector<Reach> sample;
  forSample(scene.lights(), stride, [&](const Light& light) {
    const double range = rangeOf(light, cutoffLux);
    std::uint32_t reached = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) reached |= reaches(light, range, probes[i]) ? 1U << i : 0;
    if (reached != 0) sample.push_back({&light, reached});
  });
  // No light or two, picked by chance, may decide.
  for (int dropped = 0; dropped < 2 && stride > 1 && !sample.empty(); ++dropped) {
    sample.erase(std::ranges::max_element(sample, {}, [](const Reach& reach) { return std::popcount(reach.probes); }));
  }

  const double weight = static_cast<double>(stride) / probeCount;
  LightLoad load;
  for (const Reach& reach : sample) {
    load.reaching += weight * std::popcount(reach.probes);
    load.casting += reach.light->castsShadows ? weight * std::popcount(reach.probes) : 0.0;
  }
  load.seen = load.reaching;
  if (load.reaching <= fewLights) return load;

  const double pairs = load.reaching / weight;
  const auto oneIn = static_cast<std::uint32_t>(
      std::max(pairs / std::clamp(load.reaching / lightsForEachRay, leastRays, mostRays), 1.0));
  std::minstd_rand random;
  double traced = 0.0;
  double seen = 0.0;
  for (const Reach& reach : sample) {
    for (std::uint32_t left = reach.probes; left != 0; left &= left - 1) {
      if (random() % oneIn != 0) continue;
      ++traced;
      seen += sees(casters.casters, probes[std::countr_zero(left)], *reach.light) ? 1 : 0;
    }
  }
  load.seen *= (seen + 1) / (traced + 1);
  return load;
}

}  // namespace tessera::render
