// The commands. Each prints its result on standard output, and throws Error or UsageError.
#pragma once

#include "common/options.hpp"

namespace tessera::app {

void runRender(const Options& options);
void runBench(const Options& options);
void runInfo(const Options& options);

}  // namespace tessera::app
