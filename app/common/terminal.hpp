// What the programs say on standard error, and their exit statuses.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tessera/error.hpp>
#include <tessera/text.hpp>

namespace tessera::app {

/// A wrong command line.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What to say of an exception: its message, and the option that would admit what it refused.
std::string explained(const std::exception& error);

/// Prints a warning or a remark on standard error. It is a MessageCallback, and any thread may call it.
void printMessage(Severity severity, std::string_view text);

/// Runs a program and gives its exit status: 0, 2 after a UsageError, or 1 after any other exception.
/// An exception is printed as one line. Call it from main(), before any thread starts.
int runProgram(const std::function<void()>& program);

}  // namespace tessera::app
