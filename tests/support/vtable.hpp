// Stands between a test and one method of all Direct3D objects of a kind. Linux only.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace tessera::test {

/// Returns the function that had the `index`th place in the object's table of methods.
template <class Function>
Function* replaceMethod(void* object, std::size_t index, Function* replacement) {
  Function** const entry = *static_cast<Function***>(object) + index;
  const auto pageSize = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  auto* const bytes = reinterpret_cast<std::byte*>(entry);
  mprotect(bytes - reinterpret_cast<std::uintptr_t>(entry) % pageSize, pageSize, PROT_READ | PROT_WRITE);
  return std::exchange(*entry, replacement);
}

}  // namespace tessera::test
