// The files that a command will write.
#pragma once

#include <cstdint>
#include <filesystem>

#include "common/options.hpp"

namespace tessera::app {

/// The output's name for a frame. With --frames, the last run of # in it becomes the number, padded with zeros.
std::filesystem::path frameFile(const Options& options, std::uint32_t frame);

/// Throws if an output cannot be written or would replace an input, so that no slow work is lost.
void checkOutputs(const Options& options);

/// The same options, under which loading fails if the scene reads a file that the command would write.
Options guardingOutputs(Options options);

}  // namespace tessera::app
