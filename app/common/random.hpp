// Seeded random numbers that are the same with every compiler, which the standard's distributions are not.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <iterator>
#include <numbers>

namespace tessera::app {

inline constexpr float pi = std::numbers::pi_v<float>;

/// SplitMix64. C++ leaves the order of a call's arguments open, so draw at most once in each argument list.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    state_ += 0x9E3779B97F4A7C15U;
    std::uint64_t mixed = (state_ ^ (state_ >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }

  /// From 0 up to, but not including, 1.
  float unit() { return static_cast<float>(bits() >> 40U) * 0x1p-24F; }
  float between(float low, float high) { return low + (high - low) * unit(); }
  bool chance(float probability) { return unit() < probability; }
  int below(int count) { return static_cast<int>(bits() % static_cast<std::uint64_t>(count)); }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[bits() % std::size(items)];
  }

  /// A unit vector; every direction is as likely.
  glm::vec3 direction() {
    const float y = between(-1.0F, 1.0F);
    const float angle = between(0.0F, 2.0F * pi);
    const float radius = std::sqrt(1.0F - y * y);
    return {radius * std::cos(angle), y, radius * std::sin(angle)};
  }

 private:
  std::uint64_t state_;
};

}  // namespace tessera::app
