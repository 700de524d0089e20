#include "common/added_lights.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

#include "common/random.hpp"
#include "common/surface_samples.hpp"

namespace tessera::app {
namespace {

constexpr double lightsOnAPoint = 8.0;
constexpr std::uint32_t spotEvery = 4;
constexpr float spotGain = 3.0F;
constexpr float spotInnerRadians = 0.45F;
constexpr float spotOuterRadians = 0.75F;
constexpr double circleRadiusInMargins = 0.8;
constexpr std::size_t probeCount = 4096;

// Lights share this many angular speeds and circles, so that a frame needs few sines and reads little memory.
constexpr std::size_t speedCount = 32;
constexpr std::size_t circleCount = 256;

// Warm colours stand twice, so that the sum of several is a warm white and not a grey.
constexpr std::array<glm::vec3, 8> palette = {{{1.00F, 0.45F, 0.12F},
                                               {1.00F, 0.72F, 0.35F},
                                               {1.00F, 0.20F, 0.16F},
                                               {0.90F, 0.18F, 0.70F},
                                               {0.32F, 0.28F, 1.00F},
                                               {0.12F, 0.62F, 1.00F},
                                               {0.16F, 0.95F, 0.55F},
                                               {1.00F, 0.80F, 0.30F}}};

/// The scene's box, or a box of a metre where that has no size.
Bounds<double> sceneBox(const Scene& scene) {
  const Bounds<double> box = scene.bounds();
  if (!box.empty() && box.low != box.high) return box;
  const glm::dvec3 centre = box.empty() ? glm::dvec3(0.0) : box.low;
  return {centre - 0.5, centre + 0.5};
}

/// How far beyond the scene's box the circles' centres go: in front of a flat scene, and outside a solid one.
double marginFor(const Bounds<double>& box, double range) {
  return std::min(0.5 * range, 0.3 * glm::distance(box.low, box.high));
}

/// Lights have an even density in their box, so the number that reach a surface point follows from the
/// share of the ball around it that lies in the box. That takes the same time for any number of lights.
double fitRange(const Scene& scene, const Bounds<double>& box, std::uint32_t count, Random& random) {
  std::vector<glm::dvec3> points = sampleSurfaces(scene, probeCount, random);
  if (points.empty()) points.assign(probeCount, 0.5 * (box.low + box.high));
  std::vector<glm::dvec3> toLight;   // in ranges
  std::vector<glm::dvec3> toCentre;  // from there, in margins
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float distance = std::cbrt(random.unit());
    toLight.emplace_back(distance * random.direction());
    toCentre.push_back(circleRadiusInMargins * glm::dvec3(random.direction()));
  }

  const double spotCoverage = 0.5 * (1.0 - std::cos(double{spotOuterRadians}));
  const double shining = count * (spotEvery - 1 + spotCoverage) / spotEvery;
  const auto reaching = [&](double range) {
    const double margin = marginFor(box, range);
    const Bounds<double> lights{box.low - margin, box.high + margin};
    double inside = 0.0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const glm::dvec3 centre = points[i] + range * toLight[i] + margin * toCentre[i];
      if (glm::clamp(centre, lights.low, lights.high) == centre) inside += 1.0;
    }
    const glm::dvec3 rangesPerSide = range / (lights.high - lights.low);
    const double ballOverBox = 4.0 / 3.0 * pi * rangesPerSide.x * rangesPerSide.y * rangesPerSide.z;
    return shining * ballOverBox * inside / static_cast<double>(points.size());
  };

  const double wanted = std::min(lightsOnAPoint, 0.95 * shining);
  double tooShort = 0.0;
  double longEnough = 1.5 * glm::distance(box.low, box.high);
  for (int step = 0; step < 32; ++step) {
    const double middle = 0.5 * (tooShort + longEnough);
    (reaching(middle) < wanted ? tooShort : longEnough) = middle;
  }
  return longEnough;
}

// Roberts's additive sequence, which fills a cube without clumps or gaps. This one spans the 32-bit integers.
glm::dvec3 evenPoint(std::uint32_t index) {
  constexpr glm::uvec3 step(glm::dvec3(0.8191725133961645, 0.6710436067037893, 0.5497004779019703) * 0x1p32);
  return glm::ivec3((index + 1) * step);
}

}  // namespace

AddedLights::AddedLights(Scene& scene, std::uint32_t count) {
  if (count == 0) return;
  Random random(1);
  const Bounds<double> box = sceneBox(scene);
  const auto range = static_cast<float>(fitRange(scene, box, count, random));
  const double margin = marginFor(box, range);

  middle_ = 0.5 * (box.low + box.high);
  spacing_ = (box.high - box.low + 2.0 * margin) * 0x1p-32;
  circles_.resize(circleCount);
  for (Circle& circle : circles_) {
    circle.across = static_cast<float>(circleRadiusInMargins * margin) * random.direction();
    circle.along = glm::cross(circle.across, random.direction());
  }

  lights_.reserve(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    // Illuminance goes as intensity ÷ range², so the picture is as bright at every scale.
    Light light{.position = evenPoint(index) * spacing_ + (middle_ + glm::dvec3(circles_[index % circleCount].across)),
                .colour = random.pick(palette),
                .intensity = std::min(range * range, std::numeric_limits<float>::max() / (2 * spotGain)),
                .rangeMetres = range};
    if (index % spotEvery == spotEvery - 1) {
      light.type = LightType::spot;
      light.direction = random.direction() - glm::vec3(0.0F, 0.5F, 0.0F);
      light.intensity *= spotGain;
      light.innerConeRadians = spotInnerRadians;
      light.outerConeRadians = spotOuterRadians;
    }
    lights_.push_back(scene.addLight(light));
  }
}

void AddedLights::pose(Scene& scene, double seconds) const {
  std::array<glm::vec2, speedCount> turns{};
  for (std::size_t i = 0; i < speedCount; ++i) {
    const double radians = seconds * (0.5 + static_cast<double>(i) / speedCount);
    turns[i] = {std::cos(radians), std::sin(radians)};
  }
  std::array<glm::dvec3, circleCount> offsets{};
  for (std::size_t i = 0; i < circles_.size(); ++i) {
    const glm::vec2 turn = turns[i % speedCount];
    offsets[i] = middle_ + glm::dvec3(turn.x * circles_[i].across + turn.y * circles_[i].along);
  }
  const glm::dvec3 spacing = spacing_;
  for (std::uint32_t i = 0; const LightHandle light : lights_) {
    scene.moveLight(light, evenPoint(i) * spacing + offsets[i % circleCount]);
    ++i;
  }
}

}  // namespace tessera::app
