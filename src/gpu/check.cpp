#include "gpu/check.hpp"

#include <array>
#include <cstdio>
#include <string>

namespace tessera::gpu {

void check(HRESULT result, std::string_view action) {
  if (SUCCEEDED(result)) return;
  const auto code = static_cast<std::uint32_t>(result);
  // DXGI_ERROR_DEVICE_REMOVED, _HUNG and _RESET, which vkd3d's headers lack.
  const bool lost = code >= 0x887A0005U && code <= 0x887A0007U;
  std::array<char, 32> other{};
  std::snprintf(other.data(), other.size(), "Direct3D error 0x%08X", code);
  const char* cause = result == E_OUTOFMEMORY ? "out of memory" : lost ? "the device was lost" : other.data();
  throw Error("cannot " + std::string(action) + ": " + cause);
}

}  // namespace tessera::gpu
