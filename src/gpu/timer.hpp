// GPU time for each part of a frame, read frames later.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/context.hpp"
#include "gpu/readback.hpp"

namespace tessera::gpu {

class Timer {
 public:
  struct Lap {
    std::string_view name;
    double milliseconds = 0.0;
  };

  Timer(ID3D12Device* device, ID3D12CommandQueue* queue);

  void start(Context& context);
  /// Gives `name`, a literal, to all that was recorded since the last call. Laps of one name add up.
  void lap(Context& context, std::string_view name);
  void stop(Context& context);

  /// The laps of a frame that has completed, and is one of the last three.
  [[nodiscard]] std::vector<Lap> laps(std::uint64_t frame) const;

 private:
  static constexpr std::uint32_t capacity = 64;
  static constexpr std::uint32_t frames = 3;

  void stamp(Context& context);

  Ref<ID3D12QueryHeap> queries_;
  Readback readback_{capacity * sizeof(std::uint64_t)};
  std::array<std::vector<std::string_view>, frames> names_;
  double millisecondsPerTick_ = 0.0;
};

}  // namespace tessera::gpu
