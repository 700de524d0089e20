#include "common/terminal.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <new>

namespace tessera::app {
namespace {

void printLine(std::string_view label, std::string_view text) {
  std::fputs(fmt::format("tessera: {}{}\n", label, printable(text)).c_str(), stderr);
}

}  // namespace

std::string explained(const std::exception& error) {
  const auto* const own = dynamic_cast<const Error*>(&error);
  const std::string_view setting = own != nullptr ? own->setting() : "";
  return std::string(error.what()) + (setting == "GltfOptions::assetRoot" ? " (--asset-root DIR)"
                                      : setting == "RenderSettings::watchdog"
                                          ? " (--watchdog off renders it all the same)"
                                          : "");
}

void printMessage(Severity severity, std::string_view text) {
  printLine(severity == Severity::warning ? "warning: " : "debug: ", text);
}

int runProgram(const std::function<void()>& program) {
#ifndef _WIN32
  // Mesa's layer that reorders the adapters prints errors where there is no desktop, and we choose for ourselves.
  setenv("NODEVICE_SELECT", "1", 0);
#endif
  try {
    program();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    printLine("", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    std::fputs("tessera: out of memory\n", stderr);
  } catch (const std::exception& error) {
    printLine("", explained(error));
  }
  return 1;
}

}  // namespace tessera::app
