#pragma once

#include <optional>

#include "files/file_io.hpp"

namespace tessera::files {

/// The parts of a .gltf or .glb file. They point into its bytes.
struct Container {
  std::string_view json;  ///< With no byte order mark or padding.
  std::optional<ByteSpan> binary;
};

/// Goes by content, not by the file's name. Throws Error with the cause alone.
Container openContainer(ByteSpan file);

}  // namespace tessera::files
