// How Tessera reports trouble: failures are thrown, everything else goes to a callback.
// The library never prints.
#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace tessera {

/// Bad input, misuse of a call, or a device fault. `what()` is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Severity {
  debug,    ///< Remarks of the Direct3D runtime; of use only when chasing a fault.
  warning,  ///< The result may not be what the user expects.
};

/// Receives one line of text at a time. May be empty.
using MessageCallback = std::function<void(Severity, std::string_view)>;

}  // namespace tessera
