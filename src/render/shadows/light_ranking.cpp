#include "render/shadows/light_ranking.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "render/gpu_lights.hpp"
#include "render/shadows/shadow_layout.h"

namespace tessera::render {
namespace {

// The last four places fade.
constexpr std::size_t lastFullPlace = hlsl::mostLocalShadows - 5;
constexpr std::size_t clusterSize = 512;

// The lights with the highest positive scores, best first.
class Leaders {
 public:
  struct Entry {
    double score;
    std::uint32_t slot;
  };

  Leaders(std::size_t places, double leastScore) : places_(places), bar_(leastScore) {}

  /// Nothing that scores less can enter.
  [[nodiscard]] double bar() const { return bar_; }
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  void offer(double score, std::uint32_t slot) {
    if (score < bar_ || score <= 0.0) return;
    const auto beaten = [&](const Entry& other) {
      return score != other.score ? score > other.score : slot < other.slot;
    };
    entries_.insert(std::ranges::find_if(entries_, beaten), {score, slot});
    if (entries_.size() > places_) entries_.pop_back();
    if (entries_.size() == places_) bar_ = entries_.back().score;
  }

 private:
  std::size_t places_;
  double bar_;
  std::vector<Entry> entries_;
};

// A light scores its illuminance at the camera, times the share of the view that its range could cover, times
// terms for its cone and for leaving the frustum. All are continuous, so no light jumps in rank.
class Scorer {
 public:
  Scorer(const FrameView& view, float cutoffLux) : eye_(view.camera.position), cutoffLux_(cutoffLux) {
    const glm::dmat4 rows = glm::transpose(glm::dmat4(view.clipFromEye));
    planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[3] - rows[2]};
    for (glm::dvec4& plane : planes_) plane /= glm::length(glm::dvec3(plane));
    if (view.camera.projection == Projection::orthographic) {
      ignoredAxis_ = 0.999 * glm::dvec3(view.forward);
      leastSquared_ = static_cast<double>(view.camera.halfHeight) * view.camera.halfHeight;
    }
  }

  /// An orthographic camera is as near to all depths, and prefers the middle of its picture.
  [[nodiscard]] double distanceSquared(const glm::dvec3& position) const {
    const glm::dvec3 offset = position - eye_;
    const double along = glm::dot(offset, ignoredAxis_);
    return glm::dot(offset, offset) - along * along + leastSquared_;
  }

  /// Whether a light of this brightness and range is sure to score less than `bar`.
  static bool fallsShort(double brightness, double range, double distanceSquared, double bar) {
    const double rangeSquared = std::min(range * range, 1e60);
    return 1.001 * brightness * rangeSquared < bar * distanceSquared * (rangeSquared + distanceSquared);
  }

  /// The squared distance beyond which that is so.
  static double horizonSquared(double brightness, double range, double bar) {
    if (bar <= 0.0 || range <= 0.0) return std::numeric_limits<double>::infinity();
    const double unranged = 1.001 * brightness / bar;
    return 2.0 * unranged / (1.0 + std::sqrt(1.0 + 4.0 * unranged / (range * range)));
  }

  /// From 0 for a sphere outside the frustum to 1 for one whose centre is inside.
  [[nodiscard]] double inView(const glm::dvec3& centre, double radius) const {
    double inside = 0.0;
    for (const glm::dvec4& plane : planes_) inside = std::min(inside, glm::dot(plane, glm::dvec4(centre - eye_, 1.0)));
    // Cubed, or a light beside the camera would leap through the ranks as soon as it touched the frustum.
    const double share = std::max(1.0 + inside / radius, 0.0);
    return share * share * share;
  }

  [[nodiscard]] double score(const Light& light) const {
    const float packedRange = rangeOf(light, cutoffLux_);
    if (packedRange == 0.0F || light.type == LightType::directional) return 0.0;
    const double range = packedRange == hlsl::noRange ? 1e30 : packedRange;
    double share = inView(light.position, range);
    if (share > 0.0 && light.type == LightType::spot) {
      const double radius = 0.5 * range / std::max(std::cos(light.outerConeRadians), 0.5F);
      if (packedRange > 0.0F)
        share = std::min(share, inView(light.position + radius * glm::dvec3(light.direction), radius));
      share *= std::sin(0.5F * light.outerConeRadians);
    }
    const double squared = distanceSquared(light.position);
    return share * brightnessOf(light) / (squared * (1.0 + squared / (range * range)));
  }

 private:
  glm::dvec3 eye_;
  float cutoffLux_;
  std::array<glm::dvec4, 5> planes_{};
  glm::dvec3 ignoredAxis_{0.0};
  double leastSquared_ = 1e-12;
};

// Lights fade between the scores of the last full place and of the first without one. A light that takes
// another's place has the same score at that moment, so neither pops. Where scores nearly tie, the fade starts higher.
std::vector<ChosenLight> fadeByRank(std::span<const Leaders::Entry> leaders) {
  std::vector<ChosenLight> chosen;
  const bool contested = leaders.size() > hlsl::mostLocalShadows;
  const double none = contested ? leaders.back().score : 0.0;
  const double full = contested ? std::clamp(leaders[lastFullPlace].score, 1.25 * none, 2.0 * none) : 0.0;
  for (const auto& [score, slot] : leaders) {
    if (score > none)
      chosen.push_back({slot, score >= full ? 1.0F : static_cast<float>((score - none) / (full - none))});
  }
  return chosen;
}

}  // namespace

void LightRanking::update(const Scene& scene, const FrameView& view, float cutoffLux) {
  follow(scene);
  const Table<Light>& lights = scene.lights();
  const Scorer scorer(view, cutoffLux);
  // If last frame's leaders fill the places, no light below the least of them can have one.
  double bar = lastLeaders_.size() > hlsl::mostLocalShadows ? std::numeric_limits<double>::infinity() : 0.0;
  for (const std::uint32_t slot : lastLeaders_)
    bar = lights.alive(slot) ? std::min(bar, scorer.score(lights[slot])) : 0.0;

  Leaders locals(hlsl::mostLocalShadows + 1, 0.999 * bar);
  Leaders suns(hlsl::mostSunShadows, 0.0);
  const auto offer = [&](std::uint32_t slot) {
    const Light& light = lights[slot];
    if (light.type == LightType::directional) {
      suns.offer(brightnessOf(light), slot);
    } else if (!Scorer::fallsShort(brightnessOf(light), light.rangeMetres, scorer.distanceSquared(light.position),
                                   locals.bar()) &&
               lights.alive(slot)) {
      locals.offer(scorer.score(light), slot);
    }
  };
  // Most lights are turned away by their distance alone.
  const double horizon = Scorer::horizonSquared(brightest_, longestRange_, locals.bar());
  for (const std::uint32_t slot : loose_) {
    const Light& light = lights[slot];
    if (scorer.distanceSquared(light.position) <= horizon || light.type == LightType::directional) offer(slot);
  }
  for (const Cluster& cluster : clusters_) {
    const double nearest = std::max(std::sqrt(scorer.distanceSquared(cluster.centre)) - cluster.radius, 0.0);
    if (Scorer::fallsShort(cluster.brightest, cluster.longestRange, nearest * nearest, locals.bar()) ||
        scorer.inView(cluster.centre, cluster.radius + cluster.longestRange) == 0.0) {
      continue;
    }
    for (const std::uint32_t slot : cluster.slots) {
      if (isLoose_[slot] == 0) offer(slot);
    }
  }

  lastLeaders_.clear();
  for (const Leaders::Entry& leader : locals.entries()) lastLeaders_.push_back(leader.slot);
  locals_ = fadeByRank(locals.entries());
  suns_.clear();
  for (const Leaders::Entry& leader : suns.entries()) suns_.push_back({leader.slot});
  for (auto* chosen : {&locals_, &suns_}) std::ranges::sort(*chosen, {}, &ChosenLight::slot);
}

void LightRanking::follow(const Scene& scene) {
  const Table<Light>& lights = scene.lights();
  const Changes changes = lights.changesSince(cursor_);
  if (changes.everything) {
    clusters_.clear();
    loose_.clear();
    isLoose_.clear();
    lastLeaders_.clear();
    idleVisits_ = 0;
    brightest_ = longestRange_ = 0.0;
  }
  if (std::exchange(edits_, scene.lightEdits()) != scene.lightEdits() || changes.everything) {
    lights.forEach(changes, [&](std::uint32_t slot) {
      if (!lights.alive(slot) || lights[slot].type == LightType::directional) return;
      brightest_ = std::max<double>(brightest_, brightnessOf(lights[slot]));
      longestRange_ = std::max<double>(longestRange_, lights[slot].rangeMetres);
    });
  }
  isLoose_.resize(lights.slotCount());
  if (loose_.size() < lights.slotCount()) {
    lights.forEach(changes, [&](std::uint32_t slot) {
      if (std::exchange(isLoose_[slot], 1) == 0) loose_.push_back(slot);
    });
  }
  // Clusters are made once visits to lights that did not change have cost a good part of what making them does.
  if (loose_.size() > changes.slots.size() + 2 * clusterSize) idleVisits_ += loose_.size() - changes.slots.size();
  if (idleVisits_ > std::uint64_t{8} * lights.slotCount()) buildClusters(lights);
}

void LightRanking::buildClusters(const Table<Light>& lights) {
  idleVisits_ = 0;
  loose_.clear();
  clusters_.clear();
  clustered_.clear();
  std::vector<Point> points;
  points.reserve(lights.size());
  for (std::uint32_t slot = 0; slot < lights.slotCount(); ++slot) {
    isLoose_[slot] = lights[slot].type == LightType::directional ? 1 : 0;
    if (isLoose_[slot] != 0) {
      loose_.push_back(slot);
    } else if (lights.alive(slot)) {
      points.push_back({lights[slot].position, slot});
    }
  }
  // The clusters point into it.
  clustered_.reserve(points.size());
  if (!points.empty()) split(lights, points);
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the points.
void LightRanking::split(const Table<Light>& lights, std::span<Point> points) {
  Bounds<float> box;
  for (const Point& point : points) box = {glm::min(box.low, point.position), glm::max(box.high, point.position)};
  if (points.size() > clusterSize) {
    const glm::vec3 size = box.high - box.low;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::span<Point> lower = points.first(points.size() / 2);
    std::ranges::nth_element(points, lower.end(), {}, [axis](const Point& point) { return point.position[axis]; });
    split(lights, lower);
    split(lights, points.subspan(lower.size()));
    return;
  }
  Cluster cluster{0.5 * (glm::dvec3(box.low) + glm::dvec3(box.high)), 1e-15, 0.0, 0.0, {}};
  for (const Point& point : points) {
    const Light& light = lights[point.slot];
    cluster.radius = std::max(cluster.radius, 1.001 * glm::distance(cluster.centre, light.position));
    cluster.brightest = std::max<double>(cluster.brightest, brightnessOf(light));
    cluster.longestRange = std::max<double>(cluster.longestRange, light.rangeMetres);
    clustered_.push_back(point.slot);
  }
  cluster.slots = std::span(clustered_).last(points.size());
  clusters_.push_back(cluster);
}

}  // namespace tessera::render
