#include "render/visibility/mode_choice.hpp"

#include <algorithm>
#include <utility>

namespace tessera::render {
namespace {

// Something may have come to hide the rest, which only an indirect frame can tell.
constexpr std::uint32_t framesBeforeTrial = 64;
// With more, bringing the CPU's hierarchy up to date would stall the frame that turned to `off`.
constexpr std::uint64_t mostObjectsForOff = 16384;

}  // namespace

// Rough ratios, from profiles of Mesa's CPU driver and of an H100.
ModeChoice::ModeChoice(AdapterKind adapter)
    : costs_(adapter == AdapterKind::cpu ? Costs{4000, 0.02, 0.35, 0.02, 1, 0}
                                         : Costs{120000, 0.002, 0.02, 0.005, 50, 0.15}) {}

double ModeChoice::costOfCulling(const DrawCounts& counts) const {
  return costs_.cullingFrame + costs_.cullingSample * samples_ +
         costs_.cullingTriangle * static_cast<double>(counts.trianglesTested);
}

double ModeChoice::costOfOff(const DrawCounts& counts) const {
  return costOfTriangles(counts.trianglesInFrustum) +
         costs_.objectOnCpu * static_cast<double>(counts.objectsInFrustum) +
         costs_.drawnSample * samples_ * counts.screensHidden;
}

double ModeChoice::costOfTriangles(std::uint64_t triangles) const {
  return std::max(static_cast<double>(triangles) - costs_.freeTrianglesPerSample * samples_, 0.0);
}

Occlusion ModeChoice::choose(std::uint64_t objects, std::uint64_t triangles, std::uint64_t samples, bool changed) {
  if (changed || framesSinceChange_ != 0) ++framesSinceChange_;
  if (std::exchange(samples_, static_cast<double>(samples)) != static_cast<double>(samples)) {
    // If any view of the scene could need `indirect`, start with it, so that its pipelines exist.
    const DrawCounts worst{objects, 0, triangles, 0, static_cast<double>(objects) - 1};
    worthwhile_ = costOfOff(worst) > costOfCulling(worst);
    costWhenJudged_ = 0;
  }
  return worthwhile_ || objects > mostObjectsForOff ? Occlusion::indirect : Occlusion::off;
}

bool ModeChoice::allowsOff(const DrawCounts& counts) {
  const double cost = costOfOff(counts);
  if (!costWhenJudged_) costWhenJudged_ = cost;
  worthwhile_ =
      cost > costOfCulling(counts) && (cost > 1.25 * *costWhenJudged_ || framesSinceChange_ > framesBeforeTrial);
  return !worthwhile_;
}

void ModeChoice::learn(const DrawCounts& counts) {
  worthwhile_ = costOfOff(counts) - costOfTriangles(counts.trianglesDrawn) > costOfCulling(counts);
  costWhenJudged_.reset();
  framesSinceChange_ = 0;
}

}  // namespace tessera::render
