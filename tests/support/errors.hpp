// What a call throws.
#pragma once

#include <optional>
#include <string>
#include <tessera/error.hpp>

namespace tessera::test {

template <class Work>
std::optional<Error> thrownBy(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

/// Empty if it throws nothing.
template <class Work>
std::string errorOf(Work work) {
  const std::optional<Error> error = thrownBy(work);
  return error ? error->what() : "";
}

template <class Work>
std::optional<ErrorKind> kindOf(Work work) {
  return thrownBy(work).transform([](const Error& error) { return error.kind(); });
}

}  // namespace tessera::test
