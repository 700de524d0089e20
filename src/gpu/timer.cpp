#include "gpu/timer.hpp"

#include <algorithm>

#include "gpu/check.hpp"

namespace tessera::gpu {

Timer::Timer(ID3D12Device* device, ID3D12CommandQueue* queue) {
  const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, capacity * frames};
  check(device->CreateQueryHeap(&desc, IID_PPV_ARGS(queries_.put())), "create timestamp queries");
  UINT64 frequency = 0;
  check(queue->GetTimestampFrequency(&frequency), "time the GPU");
  millisecondsPerTick_ = 1e3 / static_cast<double>(frequency);
}

void Timer::start(Context& context) {
  names_[context.clock().current % frames].clear();
  stamp(context);
}

void Timer::lap(Context& context, std::string_view name) {
  auto& names = names_[context.clock().current % frames];
  require(names.size() + 1 < capacity, "too many timed parts in a frame");
  names.push_back(name);
  stamp(context);
}

void Timer::stamp(Context& context) {
  const auto slot = static_cast<UINT>(context.clock().current % frames);
  context.list()->EndQuery(queries_.get(), D3D12_QUERY_TYPE_TIMESTAMP,
                           slot * capacity + static_cast<UINT>(names_[slot].size()));
}

void Timer::stop(Context& context) {
  const auto slot = static_cast<UINT>(context.clock().current % frames);
  context.list()->ResolveQueryData(queries_.get(), D3D12_QUERY_TYPE_TIMESTAMP, slot * capacity,
                                   static_cast<UINT>(names_[slot].size()) + 1, readback_.target(context).get(), 0);
}

std::vector<Timer::Lap> Timer::laps(std::uint64_t frame) const {
  std::array<std::uint64_t, capacity> ticks{};
  std::vector<Lap> laps;
  if (readback_.newest(frame, ticks) != frame) return laps;
  const auto& names = names_[frame % frames];
  for (std::size_t i = 0; i < names.size(); ++i) {
    auto lap = std::ranges::find(laps, names[i], &Lap::name);
    if (lap == laps.end()) lap = laps.insert(lap, {names[i]});
    lap->milliseconds += static_cast<double>(std::max(ticks[i + 1], ticks[i]) - ticks[i]) * millisecondsPerTick_;
  }
  return laps;
}

}  // namespace tessera::gpu
