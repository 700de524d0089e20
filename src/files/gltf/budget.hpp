#pragma once

#include <atomic>
#include <cstdint>

#include "files/text.hpp"

namespace tessera::files {

/// Counts the bytes that an import decodes, before they are allocated. A small file can name the same
/// data many times over, so this bounds time as well as memory. Any thread may spend.
class Budget {
 public:
  explicit Budget(std::uint64_t limitBytes) : limitBytes_(limitBytes) {}

  /// Throws Error, with the cause alone, past the limit.
  void spend(std::uint64_t bytes) {
    if (bytes > limitBytes_ || spentBytes_.fetch_add(bytes) + bytes > limitBytes_) {
      throw Error(fmt::format("the file decodes to more than the limit of {} MiB", limitBytes_ >> 20U),
                  ErrorKind::limit);
    }
  }

 private:
  std::uint64_t limitBytes_;
  std::atomic<std::uint64_t> spentBytes_{0};
};

}  // namespace tessera::files
