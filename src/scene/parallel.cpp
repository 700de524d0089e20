#include "scene/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace tessera {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next{0};
  std::mutex failureMutex;
  std::size_t firstFailed = count;
  std::exception_ptr failure;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failureMutex);
        if (index < firstFailed) failure = std::current_exception();
        firstFailed = std::min(firstFailed, index);
      }
    }
  };

  const std::size_t threadCount = count < 2 ? 1 : std::min<std::size_t>(count, std::thread::hardware_concurrency());
  std::vector<std::jthread> threads;
  try {
    while (threads.size() + 1 < threadCount) threads.emplace_back(work);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work
  }
  work();
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tessera
