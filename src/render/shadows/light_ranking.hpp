// Chooses the lights that cast shadows. The choice depends on this frame's camera and lights alone:
// what is kept between frames only finds it sooner.
#pragma once

#include <span>
#include <tessera/scene.hpp>
#include <vector>

#include "render/frame_view.hpp"

namespace tessera::render {

struct ChosenLight {
  std::uint32_t slot = 0;
  float strength = 1.0F;  ///< Of its shadows. Falls to 0 as the light is about to lose its place.
};

class LightRanking {
 public:
  void update(const Scene& scene, const FrameView& view, float cutoffLux);

  /// Points and spots, and directional lights, each in the order of their slots.
  [[nodiscard]] std::span<const ChosenLight> locals() const { return locals_; }
  [[nodiscard]] std::span<const ChosenLight> suns() const { return suns_; }

 private:
  /// Neighbouring lights that had stopped changing, and bounds on what any of them can score.
  struct Cluster {
    glm::dvec3 centre;
    double radius, brightest, longestRange;
    std::span<const std::uint32_t> slots;
  };
  struct Point {
    glm::vec3 position;
    std::uint32_t slot;
  };

  void follow(const Scene& scene);
  void buildClusters(const Table<Light>& lights);
  void split(const Table<Light>& lights, std::span<Point> points);

  ChangeCursor cursor_;
  std::uint64_t edits_ = 0;
  double brightest_ = 0.0, longestRange_ = 0.0;  // no point or spot has more
  std::vector<Cluster> clusters_;
  std::vector<std::uint32_t> clustered_;
  std::vector<std::uint32_t> loose_;  // changed since the clusters were made, or directional
  std::vector<std::uint8_t> isLoose_;
  std::uint64_t idleVisits_ = 0;
  std::vector<std::uint32_t> lastLeaders_;
  std::vector<ChosenLight> locals_, suns_;
};

}  // namespace tessera::render
