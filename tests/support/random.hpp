// Seeded numbers that are the same with every standard library.
#pragma once

#include <cstdint>

namespace tessera::test {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed * 2 + 1) {}

  /// From 0 to `count` - 1.
  std::uint32_t below(std::uint32_t count) { return next() % count; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(next() >> 8U) * 0x1p-24F; }
  bool chance(float probability) { return between(0, 1) < probability; }

 private:
  // The upper half of Knuth's 64-bit linear congruential generator.
  std::uint32_t next() {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<std::uint32_t>(state_ >> 32U);
  }

  std::uint64_t state_;
};

}  // namespace tessera::test
