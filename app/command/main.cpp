#include "command/commands.hpp"
#include "command/process.hpp"
#include "common/terminal.hpp"

int main(int argc, char** argv) {
  using namespace tessera::app;
  const int status = runProgram([&] {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::optional<Options> options = parseCommandLine(arguments);
    if (!options) return;
    switch (options->command) {
      case Command::render:
        return runRender(*options);
      case Command::bench:
        return runBench(*options);
      case Command::info:
        return runInfo(*options);
      case Command::view:
        // A program of its own, so that this one needs no window library.
        becomeProgram("tessera-view", {arguments.begin() + 1, arguments.end()});
    }
  });
  endIfInterrupted();
  return status;
}
