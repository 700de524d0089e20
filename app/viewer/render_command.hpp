#pragma once

#include <string>

#include "common/options.hpp"

namespace tessera::viewer {

/// The `tessera render` command for the picture that these options describe, quoted for this system's shell.
/// Its paths are absolute, and it leaves out what is the default.
std::string renderCommand(const app::Options& options);

}  // namespace tessera::viewer
