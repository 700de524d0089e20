// Turns failed Direct3D calls and misuse into Error.
#pragma once

#include <cstdint>
#include <string_view>
#include <tessera/d3d12.hpp>
#include <tessera/error.hpp>

namespace tessera::gpu {

/// Throws "cannot <action>: <cause>" for a failure.
void check(HRESULT result, std::string_view action);

/// Throws `message` unless the caller kept to the contract.
inline void require(bool kept, const char* message) {
  if (!kept) throw Error(message);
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
