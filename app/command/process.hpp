// What the command needs of the operating system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tessera::app {

/// From now on SIGINT and SIGTERM only set interrupted(). A second one ends the process at once.
void deferInterrupts();
bool interrupted();
/// Ends the process by the signal that was deferred, if any, so that a calling shell stops too.
void endIfInterrupted();

std::uint64_t peakResidentBytes();
bool standardErrorIsTerminal();
bool mayWriteIn(const std::filesystem::path& folder);

/// Runs a program from this one's folder in its place. Throws Error if there is none.
[[noreturn]] void becomeProgram(const std::string& name, std::vector<std::string> arguments);

}  // namespace tessera::app
