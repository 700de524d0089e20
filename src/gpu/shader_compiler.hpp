// HLSL to bytecode: for the build's own shaders, and at run time for custom materials.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tessera::gpu {

struct ShaderSource {
  std::string name;  ///< As messages give it.
  std::string text;
};

/// Finds what `#include "name"` means in the file called `includer`.
using IncludeFinder = std::function<std::optional<ShaderSource>(const std::string& name, const std::string& includer)>;

struct ShaderRequest {
  ShaderSource source;
  std::string stage;  ///< vs, ps or cs.
  std::string entry;
  std::vector<std::string> defines;  ///< Each NAME=VALUE.
  IncludeFinder findInclude;
  /// No driver may fuse or reorder its arithmetic, so two shaders that share a formula agree on it to the last bit.
  bool strict = false;
  bool warningsAreErrors = false;  ///< DXC only.
};

/// Throws Error with the compiler's messages, a line each, or else what `findInclude` threw.
std::vector<std::uint8_t> compileShader(const ShaderRequest& request);

/// Nothing if it is no readable, regular file. A UTF-8 byte order mark is dropped.
/// Throws Error for one of more than 16 MiB.
std::optional<ShaderSource> readShaderSource(const std::filesystem::path& file);

}  // namespace tessera::gpu
