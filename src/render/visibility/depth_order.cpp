#include "render/visibility/depth_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

namespace tessera::render {
namespace {

// The bands widen with distance, each by the same factor.
constexpr std::uint32_t bandsInOctave = 6;
constexpr std::uint32_t octaves = 8;
constexpr std::uint32_t lastBand = bandsInOctave * octaves;

}  // namespace

double farthestExtent(const Bounds<double>& box, const FrameView& view) {
  const glm::dvec3 forward = view.forward;
  return glm::dot(forward,
                  glm::mix(box.low, box.high, glm::greaterThan(forward, glm::dvec3(0))) - view.camera.position);
}

std::span<const std::uint32_t> DepthOrder::sort(std::span<const std::uint32_t> slots, const DrawOrder& order,
                                                const ObjectTree& tree, const FrameView& view) {
  distances_.resize(slots.size());
  keys_.resize(slots.size());
  sorted_.resize(slots.size());
  if (slots.empty()) return {};
  std::ranges::transform(slots, distances_.begin(),
                         [&](std::uint32_t slot) { return farthestExtent(tree.boundsOf(slot), view); });
  const auto [nearest, farthest] = std::ranges::minmax(distances_);
  const double scale = farthest > nearest ? ((1U << octaves) - 1) / (farthest - nearest) : 0.0;

  std::array<std::uint32_t, 2 * (lastBand + 1)> next{};
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const float band = bandsInOctave * std::log2(static_cast<float>(1 + (distances_[i] - nearest) * scale));
    keys_[i] = 2 * std::min(static_cast<std::uint32_t>(band), lastBand) + (order.bucketOf(slots[i]).masked ? 1 : 0);
    ++next[keys_[i]];
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  for (std::size_t i = 0; i < slots.size(); ++i) sorted_[next[keys_[i]]++] = slots[i];
  return sorted_;
}

}  // namespace tessera::render
