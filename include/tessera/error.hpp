// How Tessera reports trouble: failures are thrown, everything else goes to a callback.
// The library never prints.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tessera {

/// What a caller can do about an Error.
enum class ErrorKind {
  input,        ///< A file, a shader or a scene's data is faulty, or cannot be read or written.
  misuse,       ///< A call broke its contract. The program is at fault.
  limit,        ///< The request is sound, but more than Tessera or this machine can do. A smaller one may work.
  outOfMemory,  ///< Of the GPU, or while reading a file. Elsewhere the heap throws std::bad_alloc.
  deviceLost,   ///< The GPU or its driver has failed. Make a new Device.
};

/// `what()` is one line that names the cause.
class Error : public std::runtime_error {
 public:
  /// `setting` is a literal.
  explicit Error(const std::string& message, ErrorKind kind = ErrorKind::input, std::string_view setting = {})
      : std::runtime_error(message), kind_(kind), setting_(setting) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  /// The setting that would admit what was refused, such as "RenderSettings::watchdog". Usually empty.
  [[nodiscard]] std::string_view setting() const { return setting_; }
  /// The same error in other words, as with a file's name before them.
  [[nodiscard]] Error reworded(const std::string& message) const { return Error(message, kind_, setting_); }

 private:
  ErrorKind kind_;
  std::string_view setting_;
};

enum class Severity {
  debug,    ///< Remarks of the Direct3D runtime; of use only when chasing a fault.
  warning,  ///< The result may not be what the user expects.
};

/// Receives one line of text at a time. May be empty.
using MessageCallback = std::function<void(Severity, std::string_view)>;

}  // namespace tessera
