#include "command/process.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "common/terminal.hpp"

#ifdef _WIN32
// clang-format off
#include <windows.h>
#include <io.h>
#include <process.h>
#include <psapi.h>
// clang-format on
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace tessera::app {
namespace {

std::atomic<int> deferredSignal = 0;

void deferSignal(int signal) {
  deferredSignal = signal;
  std::signal(signal, SIG_DFL);
}

std::vector<char*> argumentVector(std::vector<std::string>& arguments) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  return pointers;
}

Error cannotRun(const std::filesystem::path& program) {
  const int cause = errno;
  const std::string advice = cause == ENOENT ? " (it was not built, or not installed with tessera)" : "";
  return Error{printablePath(program) + ": " + std::generic_category().message(cause) + advice};
}

}  // namespace

void deferInterrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    // A background job is told to ignore SIGINT, and must go on doing so.
    if (std::signal(signal, deferSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

bool interrupted() {
  return deferredSignal != 0;
}

void endIfInterrupted() {
  if (interrupted()) std::raise(deferredSignal);
}

#ifdef _WIN32

namespace {

/// As the C runtime splits a command line: backslashes are literal, except in a run that ends at a quote.
std::string quotedArgument(std::string_view argument) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : argument) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

}  // namespace

std::uint64_t peakResidentBytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PeakWorkingSetSize;
}

bool standardErrorIsTerminal() {
  return _isatty(2) != 0;
}

bool mayWriteIn(const std::filesystem::path& folder) {
  return _waccess(folder.c_str(), 2) == 0;
}

void becomeProgram(const std::string& name, std::vector<std::string> arguments) {
  std::wstring self(32768, L'\0');
  self.resize(GetModuleFileNameW(nullptr, self.data(), static_cast<DWORD>(self.size())));
  const std::filesystem::path program = std::filesystem::path(self).replace_filename(name + ".exe");
  arguments.insert(arguments.begin(), name);
  for (std::string& argument : arguments) argument = quotedArgument(argument);  // _spawnv only joins them with spaces
  const intptr_t status = _spawnv(_P_WAIT, program.string().c_str(), argumentVector(arguments).data());
  if (status == -1) throw cannotRun(program);
  std::exit(static_cast<int>(status));
}

#else

std::uint64_t peakResidentBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

bool standardErrorIsTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

bool mayWriteIn(const std::filesystem::path& folder) {
  return access(folder.c_str(), W_OK | X_OK) == 0;
}

void becomeProgram(const std::string& name, std::vector<std::string> arguments) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
  arguments.insert(arguments.begin(), program.string());
  const std::vector<char*> pointers = argumentVector(arguments);
  execv(program.c_str(), pointers.data());
  throw cannotRun(program);
}

#endif

}  // namespace tessera::app
