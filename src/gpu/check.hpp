// Turns failed Direct3D calls and misuse into Error.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tessera/d3d12.hpp>
#include <tessera/error.hpp>

namespace tessera::gpu {

/// Throws "cannot <action>: <cause>" for a failure.
void check(HRESULT result, std::string_view action);

/// Throws `message` unless the caller kept to the contract.
inline void require(bool kept, const char* message, ErrorKind kind = ErrorKind::misuse) {
  if (!kept) throw Error(message, kind);
}

/// What a public class keeps behind a pointer. Throws Error if it has been moved from.
template <class State>
State& held(const std::unique_ptr<State>& state) {
  require(state != nullptr, "the object has been moved from");
  return *state;
}

template <class Integer>
constexpr Integer divideUp(Integer value, std::type_identity_t<Integer> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer alignUp(Integer value, std::type_identity_t<Integer> alignment) {
  return divideUp(value, alignment) * alignment;
}

}  // namespace tessera::gpu
