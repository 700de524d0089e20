#pragma once

#include <map>

#include "files/gltf/accessor.hpp"

namespace tessera::files {

/// A primitive's vertex attributes, by their glTF names.
using Attributes = std::map<std::string_view, Accessor>;

struct DracoMesh {
  std::vector<std::uint32_t> triangles;
  std::size_t vertexCount = 0;
  Attributes attributes;
  std::vector<Bytes> storage;  ///< What the attributes point into.
};

/// Decodes a primitive that has KHR_draco_mesh_compression. Where its accessors disagree with the stream
/// on counts and types, the stream wins.
DracoMesh decodeDraco(Document& document, const Json& primitive);

}  // namespace tessera::files
