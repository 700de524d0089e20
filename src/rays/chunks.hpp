// Shares a loop out among the host's threads.
#pragma once

#include <algorithm>
#include <tessera/casters.hpp>

namespace tessera::rays {

inline void forEachJob(const ParallelFor& threads, std::size_t count, const std::function<void(std::size_t)>& job) {
  if (threads && count > 1) return threads(count, job);
  for (std::size_t index = 0; index < count; ++index) job(index);
}

/// Calls `visit(first, end)` for runs of the indices below `count` that are long enough to be worth a thread.
template <class Visit>
void forEachRun(const ParallelFor& threads, std::size_t count, const Visit& visit) {
  constexpr std::size_t run = 16384;
  forEachJob(threads, (count + run - 1) / run,
             [&](std::size_t job) { visit(job * run, std::min(count, (job + 1) * run)); });
}

template <class Visit>
void forEachIndex(const ParallelFor& threads, std::size_t count, const Visit& visit) {
  forEachRun(threads, count, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) visit(index);
  });
}

}  // namespace tessera::rays
