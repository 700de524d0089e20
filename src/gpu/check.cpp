#include "gpu/check.hpp"

#include <array>
#include <cstdio>
#include <string>

namespace tessera::gpu {

void check(HRESULT result, std::string_view action) {
  if (SUCCEEDED(result)) return;
  const auto code = static_cast<std::uint32_t>(result);
  // DXGI_ERROR_DEVICE_REMOVED, _HUNG, _RESET and DXGI_ERROR_DRIVER_INTERNAL_ERROR, which vkd3d's headers lack.
  const bool lost = (code >= 0x887A0005U && code <= 0x887A0007U) || code == 0x887A0020U;
  std::array<char, 32> other{};
  std::snprintf(other.data(), other.size(), "Direct3D error 0x%08X", code);
  const auto fail = [&](const char* cause, ErrorKind kind) {
    throw Error("cannot " + std::string(action) + ": " + cause, kind);
  };
  if (result == E_OUTOFMEMORY) fail("out of memory", ErrorKind::outOfMemory);
  if (lost) fail("the device was lost", ErrorKind::deviceLost);
  // The driver declines something that Tessera takes to be allowed.
  fail(other.data(), ErrorKind::limit);
}

}  // namespace tessera::gpu
