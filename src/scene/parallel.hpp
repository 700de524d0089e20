#pragma once

#include <cstddef>
#include <functional>

namespace tessera {

/// Calls `job(0)` to `job(count - 1)` on all cores, and waits for them. If any throw, this throws what
/// the first of them in order did, so a bad file always gets the same message.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace tessera
