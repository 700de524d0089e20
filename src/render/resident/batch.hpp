// What objects must have in common to be drawn with one pipeline and one set of root arguments.
#pragma once

#include <cstdint>
#include <tessera/scene.hpp>

namespace tessera::render {

struct Batch {
  std::uint32_t materialClass = 0;  ///< GpuMaterials::classOf
  Topology topology = Topology::triangles;
  bool mirrored = false;  ///< The transform turns front faces clockwise.
  bool hasNormals = false;
  bool hasColours = false;

  friend auto operator<=>(const Batch&, const Batch&) = default;
};

}  // namespace tessera::render
